"""The scores of our own systems: as recorded, or with some of their settings changed."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints
from urllib.parse import quote

import pandas as pd
from tqdm import tqdm

from emocause.errors import EmocauseError
from study.cdmrc import scored
from study.cdmrc.configurations import Configuration
from study.cdmrc.corpora import check_split
from study.cdmrc.profiles import Profile, as_begun
from study.cdmrc.reports import catalogue
from study.cdmrc.runs import TrainingRun, load_run
from study.harness.records import ROOT, make_record, runs_folder
from study.plan import all_jobs
from study.researchers.benchmarks import split_numbers
from study.researchers.scoreboard import score_frame

_FIXED = {"seed", "language"}  # by the split's number, and by the benchmark


def recorded_scores(benchmark: str) -> pd.DataFrame:
    """The scores of each system that has a record on every split. It needs no corpus."""
    split_numbers(benchmark)
    scores = catalogue.recorded_scores(benchmark)
    scores.insert(0, "benchmark", benchmark)
    return scores


def run_configuration(
    benchmark: str,
    configuration: str = "one-pass",
    *,
    splits: Iterable[int] | None = None,
    folder: str | os.PathLike[str] = ROOT / "explored" / "runs",
    **changes: Any,
) -> pd.DataFrame:
    """Train and score on each split, with changes such as `alpha=0.3`.

    A run that is recorded, in the repository or in `folder`, is read instead of trained again.
    """
    every = split_numbers(benchmark)
    numbers = list(every if splits is None else splits)
    if not numbers:
        raise EmocauseError("splits is empty; leave it out to run them all")
    for split in numbers:
        check_split(benchmark, split)
    known = _known_runs(benchmark)
    named = {job.configuration.name: job.configuration for job in known}
    if configuration not in named:
        raise EmocauseError(
            f"{benchmark} has no configuration {configuration!r}; choose from {', '.join(named)}"
        )
    _check_changes(named[configuration], changes)
    variant = named[configuration].changed(configuration, **changes)
    words = [f"{name}={value}" for name, value in sorted(changes.items())]
    own_folder = Path(folder).expanduser() / quote(",".join(words) or "unchanged", safe="=,")

    # The same run may be recorded under another name.
    committed = [job for job in known if job.path(runs_folder()).exists()]
    recorded = {(job.configuration.changed(configuration), job.split): job for job in committed}
    scores = {}
    for split in tqdm(numbers, "splits", leave=False):
        job = as_begun(TrainingRun(variant, benchmark, split), own_folder)
        if twin := recorded.get((variant, split)):
            run = load_run(twin)
        else:
            if not job.path(own_folder).exists():
                job.prepare()
                make_record(job, own_folder)
            run = load_run(job, own_folder)
        scores[split] = scored.score(run.predictions["test"], run.decoder)
    return score_frame(benchmark, ", ".join([configuration, *words]), scores)


def _known_runs(benchmark: str) -> list[TrainingRun]:
    """Not the trials, screening runs and audits, which treat their test parts in other ways."""
    return [
        as_begun(job, runs_folder())
        for profile in get_args(Profile)
        for job in all_jobs(profile)
        if isinstance(job, TrainingRun)
        and (job.benchmark, job.configuration.parts) == (benchmark, "usual")
    ]


def _check_changes(configuration: Configuration, changes: Mapping[str, Any]) -> None:
    groups = configuration.model, configuration.training, configuration.decoder
    kinds = {
        name: kind
        for group in groups
        for name, kind in get_type_hints(type(group)).items()
        if name in vars(group).keys() - _FIXED
    }
    for setting, value in changes.items():
        if setting not in kinds:
            raise EmocauseError(f"there is no setting {setting!r}; choose from {', '.join(kinds)}")
        if not _fits(value, kinds[setting]):
            raise EmocauseError(f"{setting} must be {_described(kinds[setting])}, not {value!r}")


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if options := get_args(kind):
        return any(_fits(value, each) for each in options)
    return isinstance(value, int | float if kind is float else kind)


def _described(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(map(repr, get_args(kind)))
    return " or ".join(map(_described, get_args(kind))) or str(kind.__name__)
