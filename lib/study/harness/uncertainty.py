"""Intervals and tests for scores on splits that share training documents."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache

import numpy as np
from scipy import stats

from emocause.method.metrics import Score

TEST_TO_TRAINING = 1 / 8  # every split is 8:1:1, the ten folds too once a ninth is set aside
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval and, over splits, the two-sided p of its being zero."""

    value: float
    low: float
    high: float
    p: float = math.nan

    def __str__(self) -> str:
        return f"{self.value:+.4f} (95% interval {self.low:+.4f} to {self.high:+.4f})"

    def as_level(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name} low": self.low, f"{name} high": self.high}

    def as_change(self) -> dict[str, float]:
        return self.as_level("change") | {"p": self.p}

    @property
    def direction(self) -> str:
        return "a gain" if self.low > 0 else "a loss" if self.high < 0 else "no clear change"


def over_splits(values: Iterable[float]) -> Estimate:
    """The mean, by Nadeau and Bengio's (2003) corrected t-test. Pass differences to pair it.

    The plain test takes the splits for independent, and so finds too many differences.
    """
    sample = np.fromiter(values, float)
    mean, count = float(sample.mean()), len(sample)
    error = math.sqrt((1 / count + TEST_TO_TRAINING) * sample.var(ddof=1))
    if not error:
        return Estimate(mean, mean, mean, float(mean == 0))
    reach = error * stats.t.ppf(0.975, count - 1)
    return Estimate(mean, mean - reach, mean + reach, 2 * stats.t.sf(abs(mean) / error, count - 1))


def interval(values: Iterable[float]) -> tuple[float, float]:
    """That mean's 95% interval, in the form that seaborn's `errorbar=` takes."""
    estimate = over_splits(values)
    return estimate.low, estimate.high


def pooled_f1(scores: Iterable[tuple[str, Score]]) -> Estimate:
    """F1 of counts by document id, with a bootstrap interval. For groups too small to split.

    A document that several splits test is drawn as one.
    """
    by_document: dict[str, Score] = defaultdict(Score)
    for id, score in scores:
        by_document[id] += score
    counts = [score for score in by_document.values() if score != Score()]
    return with_interval(sum(counts, Score()).f1, _resampled_f1(counts))


def pooled_rates(ids: Iterable[str], scores: Sequence[Score]) -> dict[str, float]:
    """A table's row: P, R, and that F1 with its interval."""
    total, f1 = sum(scores, Score()), pooled_f1(zip(ids, scores, strict=True))
    return {"P": total.precision, "R": total.recall} | f1.as_level("F1")


def pooled_change(after: Sequence[Score], before: Sequence[Score]) -> Estimate:
    """The change in F1 on the same documents, in the same order, with a paired bootstrap."""
    change = sum(after, Score()).f1 - sum(before, Score()).f1
    return with_interval(change, _resampled_f1(after) - _resampled_f1(before))


def _resampled_f1(documents: Sequence[Score]) -> np.ndarray:
    correct, predicted, gold = np.array([astuple(score) for score in documents], float).T
    return resampled_ratio(2 * correct, predicted + gold)


def resampled_ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """The bootstrap of a ratio of counts: a row to a document in, a row to a resample out.

    The seed is fixed, so counts of the same documents are drawn alike, which pairs them.
    """
    weights = _draws(len(above))
    return np.asarray(weights @ above / (weights @ below).clip(min=1))


@lru_cache(maxsize=2)
def _draws(documents: int) -> np.ndarray:
    """How often each resample holds each document."""
    drawn = np.random.default_rng(0).integers(documents, size=(RESAMPLES, documents))
    return np.array([np.bincount(row, minlength=documents) for row in drawn], float)


def with_interval(value: float, resampled: np.ndarray) -> Estimate:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Estimate(value, low, high)
