"""Which records each notebook reads."""

from collections.abc import Iterable, Sequence
from itertools import chain, product, starmap
from typing import get_args

from emocause.errors import EmocauseError
from emocause.text.document import LANGUAGES
from study.cdmrc import ablations, additions, configurations, fine_tuning
from study.cdmrc.audit import runs as audit
from study.cdmrc.audit.counts import COUNTED, Counts
from study.cdmrc.baselines import BASELINES
from study.cdmrc.baselines.rules import RuleName, RuleRuns
from study.cdmrc.baselines.runs import COMPARED_ON, baseline_runs, trials
from study.cdmrc.corpora import BENCHMARKS, REBALANCED
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.cdmrc.profiles import Profile, benchmark_runs
from study.cdmrc.runs import SAMPLES, TrainingRun, on_every_split
from study.cdmrc.shipped import shipped_run
from study.everyday.plan import ADAPTATIONS, EVERYDAY_JOBS, LONG_READINGS
from study.everyday.readings import Reading
from study.harness.records import Job
from study.psan.comparisons import reproduction_jobs, shipped_jobs
from study.reasons.nhs_survey import NhsSurvey
from study.reasons.tables import THEME_JOBS
from study.researchers.toy import ToyRun
from study.speed.timing import FIRST_RESULT, TIMINGS

CROSS_ON_SAMPLES = TrainingRun(configurations.small_cross(), SAMPLES, 1)
FINE_TUNED = [
    TrainingRun(configurations.fine_tuned("cross"), "en10", 1),
    TrainingRun(configurations.fine_tuned("one-pass"), "en10", 1),
]


def jobs_by_notebook(profile: Profile = "laptop") -> dict[str, list[Job]]:
    def on_folds(variants: Iterable[configurations.Configuration]) -> list[Job]:
        chosen = map(ablations.at_paper_settings, variants) if profile == "paper" else variants
        return [job for each in chosen for job in on_every_split(each, "zh10")]

    benchmarks: list[Job] = [job for name in BENCHMARKS for job in benchmark_runs(name, profile)]
    ablated = on_folds([*ablations.REMOVALS, *ablations.BY_STYLE.values()])
    curves = [*on_folds(ablations.BY_ALPHA.values()), *benchmark_runs("en10", profile)]
    if profile == "paper":
        return {"03": benchmarks, "04": benchmarks, "05": ablated, "06": curves}

    ablated += audit.NO_KEYWORD_RUNS
    statistics: list[Job] = [CorpusStatistics(language) for language in LANGUAGES]
    baselines = list(product(BASELINES, COMPARED_ON))
    compared = [*benchmarks, *(RuleRuns("keyword-and-offset", name) for name in COMPARED_ON)]
    compared += chain(*starmap(baseline_runs, baselines))
    audited: list[Job] = [*audit.WHOLE_FOLD_RUNS, *audit.SIZE_MATCHED_RUNS, *audit.REBALANCED_RUNS]
    audited += starmap(RuleRuns, product(get_args(RuleName), ("zh10", REBALANCED)))
    audited += map(Counts, COUNTED)
    cross, tuned = fine_tuning.PAPER_MODEL, fine_tuning.ONE_PASS_FINE_TUNED
    crosses, no_consistent = fine_tuning.PAPER_MODEL_SPLITS, fine_tuning.NO_CONSISTENT_LOSS
    improved: list[Job] = []
    for language in LANGUAGES:
        improved += chain(*additions.screening_runs(language).values())
        improved += additions.improved_runs(language)
    return {
        "01": statistics,
        "03": [CROSS_ON_SAMPLES, *FINE_TUNED, *benchmarks],
        "04": [*statistics, *compared, *chain(*starmap(trials, baselines)), *crosses],
        "05": [*ablated, cross, no_consistent],
        "06": [*curves, cross],
        "07": [*compared, *ablated, cross],
        "08": [*compared, *ablated, *curves, *audited, *crosses, no_consistent, *tuned],
        "09": [*improved, *benchmarks, *tuned, *crosses],
        "10": list(map(ToyRun, BENCHMARKS)),
        "12": [*EVERYDAY_JOBS, *LONG_READINGS, *map(shipped_run, LANGUAGES)],
        "13": [*ADAPTATIONS, *(Reading(x.system, x.language) for x in ADAPTATIONS)],
        "14": [*THEME_JOBS, NhsSurvey()],
        "15": shipped_jobs(),
        "16": reproduction_jobs(),
        "17": [*TIMINGS, FIRST_RESULT, *LONG_READINGS],
    }


def all_jobs(profile: Profile = "laptop", notebook: str | None = None) -> list[Job]:
    planned = jobs_by_notebook(profile)
    return list(dict.fromkeys(planned.get(notebook, []) if notebook else chain(*planned.values())))


def jobs_named(names: Sequence[str]) -> list[Job]:
    """The jobs, of either profile, whose names start with one of these."""
    known = [job for profile in get_args(Profile) for job in all_jobs(profile)]
    jobs: list[Job] = []
    for name in names:
        matches = [job for job in known if job.name.startswith(name)]
        if not matches:
            groups = ", ".join(dict.fromkeys(job.name.split("/")[0] + "/" for job in known))
            raise EmocauseError(f"no record's name starts with {name!r}; names start with {groups}")
        jobs += matches
    return list(dict.fromkeys(jobs))
