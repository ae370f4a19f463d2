"""A detector's recorded test predictions, and their uncertainty."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from emocause.psan.detector import THRESHOLD
from study.harness.records import Job, load_record
from study.harness.uncertainty import Estimate, resampled_ratio, with_interval
from study.psan.corpora import FOLDED

ALWAYS, CHANCE, LAST = "Always causal", "a unit at random", "always the last unit"
# Of a run's messages: what each adds to a ratio's numerator, and what to its denominator.
Ratio = tuple["pd.Series[float]", "pd.Series[float]"]
Measure = Callable[[pd.DataFrame], Ratio]


def f1(run: pd.DataFrame) -> Ratio:
    found = run["score"] > THRESHOLD
    return 2.0 * (found & run["causal"]), 1.0 * found + run["causal"]


def precision(run: pd.DataFrame) -> Ratio:
    return f1(run)[0] / 2, 1.0 * (run["score"] > THRESHOLD)


def recall(run: pd.DataFrame) -> Ratio:
    return f1(run)[0] / 2, 1.0 * run["causal"]


def hits(run: pd.DataFrame) -> Ratio:
    """How often attention picks the marked unit. A message of one unit cannot be missed."""
    counted = 1.0 * (run["marked"].notna() & (run["units"] > 1))
    return counted * (run["hit"] if "hit" in run else run["picked"] == run["marked"]), counted


@dataclass(frozen=True)
class Tested:
    name: str
    runs: list[pd.DataFrame]  # each has a row to a message, in the same order

    def by_run(self, measure: Measure = f1) -> np.ndarray:
        above, below = self._counts(measure).sum(1)
        return np.asarray(above / below.clip(min=1))

    def mean(self, measure: Measure = f1) -> float:
        return float(self.by_run(measure).mean())

    def level(self, measure: Measure = f1) -> Estimate:
        return with_interval(self.mean(measure), self._resampled(measure))

    def over(self, other: "Tested", measure: Measure = f1) -> Estimate:
        change = self._resampled(measure) - other._resampled(measure)
        return with_interval(self.mean(measure) - other.mean(measure), change)

    def guesses(self) -> dict[str, "Tested"]:
        """What three rules that read no word would score on the same messages."""
        run = self.runs[0]
        guessed = {
            ALWAYS: run.assign(score=1.0),
            CHANCE: run.assign(hit=(run["marked"] >= 0) / run["units"].clip(lower=1)),
            LAST: run.assign(picked=run["units"] - 1),
        }
        return {name: Tested(name, [each]) for name, each in guessed.items()}

    def _counts(self, measure: Measure) -> np.ndarray:
        """Numerators and denominators, each by message and run."""
        return np.array(list(map(measure, self.runs)), float).transpose(1, 2, 0)

    def _resampled(self, measure: Measure) -> np.ndarray:
        """Messages are drawn alike for every detector, which pairs them. Seeds are drawn apart."""
        ratios = resampled_ratio(*self._counts(measure))
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        seeds = rng.integers(len(self.runs), size=ratios.shape)
        return np.asarray(np.take_along_axis(ratios, seeds, 1).mean(1))


def tested(jobs: Sequence[Job], part: str = "test") -> Tested:
    """BECauSE's five runs test a fold each, and are joined into one."""
    runs = [pd.DataFrame(load_record(job).result["predictions"][part]) for job in jobs]
    folded = getattr(jobs[0], "corpus", None) == FOLDED
    return Tested(jobs[0].name, [pd.concat(runs, ignore_index=True)] if folded else runs)


def by_model(models: Mapping[Any, Tested]) -> pd.DataFrame:
    """A row to a model: its means over the runs, and the 95% interval of its F1."""
    return pd.DataFrame(
        {"model": name, "P": model.mean(precision), "R": model.mean(recall)}
        | model.level().as_level("F1")
        | {"SD over seeds": model.by_run().std(ddof=1) if len(model.runs) > 1 else np.nan}
        for name, model in models.items()
    )
