"""Every system that has a record on each split of a benchmark."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import pandas as pd

from emocause.errors import EmocauseError
from study.cdmrc.baselines.rules import RuleRuns
from study.cdmrc.corpora import ALL_BENCHMARKS
from study.cdmrc.reports.systems import System, by_split, of_rule, of_runs
from study.cdmrc.runs import TrainingRun
from study.plan import all_jobs

_LEAKING = "audit-whole-folds"  # its test fold chose its epoch


def _loaders(benchmark: str) -> dict[str, Callable[[], System]]:
    rules: dict[str, Callable[[], System]] = {}
    runs: dict[str, dict[int, TrainingRun]] = defaultdict(dict)
    for job in all_jobs():
        if isinstance(job, RuleRuns) and job.benchmark == benchmark:
            rules[job.rule] = partial(of_rule, job)
        elif isinstance(job, TrainingRun) and job.benchmark == benchmark:
            runs[job.name.split("/")[0]][job.split] = job
    return rules | {
        name: partial(of_runs, [jobs[split] for split in sorted(jobs)])
        for name, jobs in runs.items()
        if len(jobs) == ALL_BENCHMARKS[benchmark].splits and name != _LEAKING
    }


def recorded_system(name: str, benchmark: str) -> System:
    """By the name of its records, decoded as its configuration says."""
    loaders = _loaders(benchmark)
    if name not in loaders:
        raise EmocauseError(f"{benchmark} has no system {name!r}; it has {', '.join(loaders)}")
    return loaders[name]()


def recorded_scores(benchmark: str) -> pd.DataFrame:
    """A row to a system and split, with its test P, R and F1 of emotions, causes and pairs."""
    return by_split({name: load() for name, load in _loaders(benchmark).items()})
