"""Tidy frames of what the records hold."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from emocause.method.metrics import Score, Scores
from study.cdmrc import published
from study.cdmrc.audit.filters import audit_key
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.profiles import Profile, benchmark_runs
from study.cdmrc.reports.systems import PAPER_RULE, System, loaded, rates
from study.cdmrc.runs import TrainingRun
from study.harness.records import load_record

_load_record = cache(load_record)


def by_epoch(profile: Profile = "laptop") -> pd.DataFrame:
    """A row to an epoch of each benchmark run, with the facts of its run."""
    return pd.DataFrame(
        {"benchmark": benchmark.title, "split": run.job.split}
        | epoch.to_dict()
        | {"chosen": epoch.number == run.chosen_epoch}
        | run.provenance
        for name, benchmark in BENCHMARKS.items()
        for run in loaded(benchmark_runs(name, profile), profile)
        for epoch in run.history
    )


def by_candidate(system: System) -> pd.DataFrame:
    """A row to a recorded test candidate, the best first. `gold` counts its split's gold pairs."""
    rows = [
        (split, pair.score(), pair.correct, gold)
        for split, parts in enumerate(system.splits, 1)
        for gold in [sum(len(each.gold_kinds) for each in parts["test"])]
        for document in parts["test"]
        for pair in document.candidates
    ]
    table = pd.DataFrame(rows, columns=["split", "score", "correct", "gold"])
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def precision_recall(candidates: pd.DataFrame) -> pd.DataFrame:
    """Each candidate with the precision and recall of a threshold that just lets it pass."""
    found, gold = candidates["correct"].cumsum(), candidates.groupby("split")["gold"].first().sum()
    return candidates.assign(precision=found / np.arange(1, len(found) + 1), recall=found / gold)


def average_precision(candidates: pd.DataFrame) -> float:
    """The area under that curve. It needs no threshold."""
    curve = precision_recall(candidates).query("correct")
    return float(curve["precision"].mean() * curve["recall"].max())


def audited(
    jobs: Sequence[TrainingRun], rule: str, emotion_filter: str = "none", on_test: bool = False
) -> pd.DataFrame:
    """Test scores, a row to a split, at the epoch that is best on development or on test data."""
    key, rows = audit_key("harmonic" if rule == PAPER_RULE else "configured", emotion_filter), []
    for result in (_load_record(job).result for job in jobs):
        epochs = {
            int(number): Scores(**{task: Score(**counts) for task, counts in each[key].items()})
            for number, each in result["audit_only_test_scores"].items()
        }
        best = max(epochs.values(), key=lambda scores: scores.pair.f1)
        rows.append(rates(best if on_test else epochs[result["chosen_epoch"]]))
    return pd.DataFrame(rows)


def beside_published(table: pd.DataFrame, key: str, number: int) -> pd.DataFrame:
    """With the columns of the paper's table of this number, matched by `key`."""
    theirs = published.variants(number).add_prefix("published ")
    source = f"{published.SOURCE}, Table {number}"
    return table.join(theirs.assign(**{"published in": source}), on=key)
