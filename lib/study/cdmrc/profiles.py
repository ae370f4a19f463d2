"""The two profiles: our one-pass reader for a laptop, and the paper's cross reader for GPUs."""

from pathlib import Path
from typing import Literal, get_args

from emocause.errors import EmocauseError
from study.cdmrc import configurations
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.runs import TrainingRun, on_every_split
from study.harness.records import ROOT, Job, runs_folder

Profile = Literal["laptop", "paper"]
RETRAINED = ROOT / "retrained"


def benchmark_runs(benchmark: str, profile: Profile = "laptop") -> list[TrainingRun]:
    configuration = configurations.paper if profile == "paper" else configurations.one_pass
    return on_every_split(configuration(BENCHMARKS[benchmark].language), benchmark)


def folder_of(job: Job, profile: Profile) -> Path:
    """Where a job's record is read. Those of the paper profile are not committed."""
    if profile not in get_args(Profile):
        raise EmocauseError(f"the profile must be laptop or paper, not {profile!r}")
    if profile == "laptop":
        return runs_folder()
    if not job.path(folder := RETRAINED / "runs").exists():
        raise EmocauseError(
            f"{folder} has no record of {job.name}; run ./run_all.sh --retrain --profile paper"
        )
    return folder
