"""Which records each notebook reads."""

from collections.abc import Sequence
from itertools import chain
from typing import get_args

from emocause.errors import EmocauseError
from emocause.text.document import LANGUAGES
from study.cdmrc import ablations, additions, configurations
from study.cdmrc.audit import runs as audit
from study.cdmrc.audit.counts import EnglishOverlap, FlagCounts, RebalancedCounts
from study.cdmrc.baselines.neural_runs import COMPARED_ON, METHODS, baseline_runs, trials
from study.cdmrc.baselines.rules import RuleName, RuleRuns
from study.cdmrc.corpora import BENCHMARKS, REBALANCED
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.cdmrc.fine_tuning import (
    FROZEN_FILTERED,
    ONE_PASS_FINE_TUNED,
    ONE_PASS_FROZEN,
    PAPER_MODELS,
    SEGMENTED,
    UNSEGMENTED,
    paper_model,
)
from study.cdmrc.own_text import OwnTextChecks
from study.cdmrc.profiles import Profile, benchmark_runs
from study.cdmrc.runs import SAMPLES, TrainingRun, on_every_split
from study.cdmrc.shipped import shipped_run
from study.everyday.plan import ADAPTATIONS, EVERYDAY_JOBS, LONG_READINGS
from study.everyday.readings import Reading
from study.harness.records import Job
from study.psan.comparisons import reproduction_jobs, shipped_jobs
from study.reasons.tables import THEME_JOBS
from study.researchers.toy import ToyRun
from study.speed.timing import FIRST_RESULT, TIMINGS

CROSS_ON_SAMPLES = TrainingRun(configurations.small_cross(), SAMPLES, 1)
FINE_TUNED = [
    TrainingRun(configurations.fine_tuned("cross"), "en10", 1),
    TrainingRun(configurations.fine_tuned("one-pass"), "en10", 1),
]


def _on_folds(*chosen: configurations.Configuration) -> list[Job]:
    return [job for each in chosen for job in on_every_split(each, "zh10")]


def jobs_by_notebook(profile: Profile = "laptop") -> dict[str, list[Job]]:
    benchmarks: list[Job] = [job for name in BENCHMARKS for job in benchmark_runs(name, profile)]
    if profile == "paper":
        varied = {
            "05": [*ablations.REMOVALS, *ablations.BY_STYLE.values()],
            "06": list(ablations.BY_ALPHA.values()),
        }
        jobs = {"03": benchmarks, "04": benchmarks} | {
            number: _on_folds(*map(ablations.at_paper_settings, variants))
            for number, variants in varied.items()
        }
        return jobs | {"06": [*jobs["06"], *benchmark_runs("en10", profile)]}
    statistics: list[Job] = [CorpusStatistics(language) for language in LANGUAGES]
    clause_models = [*map(shipped_run, LANGUAGES), *map(OwnTextChecks, LANGUAGES)]
    cross_readers = [paper_model(), SEGMENTED, UNSEGMENTED]
    fine_tuned = [*ONE_PASS_FINE_TUNED, *ONE_PASS_FROZEN, FROZEN_FILTERED]
    return {
        "01": statistics,
        "03": [CROSS_ON_SAMPLES, *FINE_TUNED, *benchmarks],
        **_experiments(statistics, benchmarks),
        "09": [*_improvement(), *benchmarks, *cross_readers, *fine_tuned],
        "10": list(map(ToyRun, BENCHMARKS)),
        "12": [*EVERYDAY_JOBS, *LONG_READINGS, *clause_models],
        "13": [*ADAPTATIONS, *(Reading(x.system, x.language) for x in ADAPTATIONS)],
        "14": THEME_JOBS,
        "15": shipped_jobs(),
        "16": reproduction_jobs(),
        "17": [*TIMINGS, FIRST_RESULT, *LONG_READINGS],
    }


def _improvement() -> list[Job]:
    jobs: list[Job] = []
    for language in additions.BENCHMARK_OF:
        jobs += chain(*additions.screening_runs(language).values())
        jobs += additions.improved_runs(language)
    return jobs


def _experiments(statistics: list[Job], benchmarks: list[Job]) -> dict[str, list[Job]]:
    removed = [*_on_folds(*ablations.REMOVALS), *audit.NO_KEYWORD_RUNS]
    templates = _on_folds(*ablations.BY_STYLE.values())
    alphas = _on_folds(*ablations.BY_ALPHA.values())
    compared: list[Job] = []
    tuning: list[Job] = []
    for name in COMPARED_ON:
        compared += [RuleRuns("keyword-and-offset", name), *benchmark_runs(name)]
        compared += [job for method in METHODS for job in baseline_runs(method, name)]
        tuning += [job for method in METHODS for job in trials(method, name)]
    audited = [
        *benchmarks,
        *audit.NO_KEYWORD_RUNS,
        *audit.WHOLE_FOLD_RUNS,
        *audit.SIZE_MATCHED_RUNS,
        *audit.REBALANCED_RUNS,
        *(RuleRuns(rule, name) for rule in get_args(RuleName) for name in ("zh10", REBALANCED)),
        FlagCounts(),
        EnglishOverlap(),
        RebalancedCounts(),
    ]
    return {
        "04": [*statistics, *benchmarks, *tuning, *compared],
        "05": [*removed, *templates],
        "06": [*alphas, *benchmark_runs("en10")],
        "07": [*compared, *benchmarks, *removed],
        "08": [*audited, *compared, *removed, *templates, *alphas, paper_model()],
    }


def all_jobs(profile: Profile = "laptop", notebook: str | None = None) -> list[Job]:
    chosen = [
        jobs for number, jobs in jobs_by_notebook(profile).items() if notebook in (None, number)
    ]
    return list(dict.fromkeys(job for jobs in chosen for job in jobs))


def jobs_named(names: Sequence[str]) -> list[Job]:
    """The jobs, of either profile, whose names start with one of these."""
    known = [job for profile in get_args(Profile) for job in all_jobs(profile)]
    known += PAPER_MODELS
    jobs: list[Job] = []
    for name in names:
        matches = [job for job in known if job.name.startswith(name)]
        if not matches:
            groups = ", ".join(dict.fromkeys(job.name.split("/")[0] + "/" for job in known))
            raise EmocauseError(f"no record's name starts with {name!r}; names start with {groups}")
        jobs += matches
    return list(dict.fromkeys(jobs))
