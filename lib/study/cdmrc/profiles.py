"""The two profiles: our one-pass reader for a laptop, and the paper's cross reader for GPUs."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar, get_args

from emocause.errors import EmocauseError
from study.cdmrc import configurations
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.runs import TrainingRun, on_every_split
from study.harness.records import COMMITTED_RUNS, ROOT, Job, folder_with, read_record, runs_folder

Profile = Literal["laptop", "paper"]
RETRAINED = ROOT / "retrained"
AnyJob = TypeVar("AnyJob", bound=Job)


def benchmark_runs(benchmark: str, profile: Profile = "laptop") -> list[TrainingRun]:
    configuration = configurations.paper if profile == "paper" else configurations.one_pass
    return on_every_split(configuration(BENCHMARKS[benchmark].language), benchmark)


def folder_of(job: Job, profile: Profile) -> Path:
    """Where a job's record is read. Those of the paper profile are not committed."""
    if profile not in get_args(Profile):
        raise EmocauseError(f"the profile must be laptop or paper, not {profile!r}")
    if profile == "laptop":
        return folder_with(job)
    folder = RETRAINED / "runs" if runs_folder() == COMMITTED_RUNS else runs_folder()
    if not job.path(folder).exists():
        raise EmocauseError(
            f"{folder} has no record of {job.name}; make the records with ./run_all.sh --retrain "
            "--profile paper, or name their folder in EMOCAUSE_RUNS"
        )
    return folder


def as_begun(job: AnyJob, folder: Path) -> AnyJob:
    """The paper profile's segments once alternated. A folder begun so is read and filled so."""
    first = next(folder.glob("paper/*.json.gz"), None)
    if not (first and isinstance(job, TrainingRun) and job.name.startswith("paper")):
        return job
    if read_record(first).job["configuration"]["model"].get("segments") == "all A":
        return job
    former = job.configuration.changed(job.configuration.name, segments="alternating")
    return replace(job, configuration=former)
