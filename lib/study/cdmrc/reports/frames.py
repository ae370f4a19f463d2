"""Tidy frames of what the records hold, and the two ways of summing one up."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from emocause.method.metrics import Score, Scores
from study.cdmrc import published, scored
from study.cdmrc.audit.runs import audit_key
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.profiles import Profile, benchmark_runs
from study.cdmrc.reports.systems import PAPER_RULE, System, loaded, rates
from study.cdmrc.runs import TrainingRun
from study.harness.records import load_record
from study.harness.uncertainty import over_splits, pooled_rates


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


def by_document(system: System) -> pd.DataFrame:
    """A row to a test document of a split, with its correct, predicted and gold pairs counted."""
    return pd.DataFrame(
        {"split": at + 1, "document": each.id}
        | asdict(scored.score([each], system.decoders[at], system.emotion_filter).pair)
        for at, parts in enumerate(system.splits)
        for each in parts["test"]
    )


def by_candidate(system: System, part: str = "test") -> pd.DataFrame:
    """A row to a recorded candidate pair, the best first. `gold` counts its split's gold pairs."""
    rows = [
        (split, pair.score(), pair.correct, gold)
        for split, parts in enumerate(system.splits, 1)
        for gold in [sum(len(each.gold_kinds) for each in parts[part])]
        for document in parts[part]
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
    for kept, chosen in map(_audit_scores, jobs):
        epochs = {
            int(number): Scores(**{task: Score(**counts) for task, counts in each[key].items()})
            for number, each in kept.items()
        }
        best = max(epochs.values(), key=lambda scores: scores.pair.f1)
        rows.append(rates(best if on_test else epochs[chosen]))
    return pd.DataFrame(rows)


@cache
def _audit_scores(job: TrainingRun) -> tuple[Mapping[str, Any], int]:
    result = load_record(job).result
    return result["audit_only_test_scores"], result["chosen_epoch"]


def summary(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    """Means over the splits of each group, with the intervals of F1 and of any `change`."""
    rows = []
    for key, splits in scores.groupby(list(by), sort=False):
        row = dict(zip(by, key, strict=True))
        row |= {"P": splits["pair P"].mean(), "R": splits["pair R"].mean()}
        row |= over_splits(splits["pair F1"]).as_level("F1")
        rows.append(
            row | (over_splits(splits["change"]).as_change() if splits["change"].any() else {})
        )
    return pd.DataFrame(rows)


def pooled(counts: pd.DataFrame) -> dict[str, float]:
    """P, R and F1 of all the rows' counts together, with an interval from resampling documents."""
    scores = [Score(*row) for row in counts[["correct", "predicted", "gold"]].to_numpy().tolist()]
    return pooled_rates(counts["document"], scores)


def beside_published(table: pd.DataFrame, key: str, number: int) -> pd.DataFrame:
    """With the columns of the paper's table of this number, matched by `key`."""
    theirs = published.variants(number).add_prefix("published ")
    source = f"{published.SOURCE}, Table {number}"
    return table.join(theirs.assign(**{"published in": source}), on=key)
