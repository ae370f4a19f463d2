"""Shares with their intervals, which differences are real, and what complaints cost."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

FEWEST = 5  # answers, for a figure to stand by itself
_FALSE_DISCOVERIES = 0.05
_Z = 1.96  # for 95%

Holders = Sequence[Sequence[int]]  # for each row of a report, the positions of its texts


class Share(NamedTuple):
    """How many of a group's answers hold something, with Wilson's 95% interval."""

    documents: int
    share: float
    low: float
    high: float
    differs: str  # "higher" or "lower", or "" if it may be chance


class Cost(NamedTuple):
    """The points of rating that go with a complaint, with their 95% interval."""

    cost: float
    cost_low: float
    cost_high: float
    gain: float  # in the mean rating, if nobody had this complaint


def compare(
    holders: Holders, members: Mapping[str, Sequence[int]], in_time: bool = False
) -> list[dict[str, Share]]:
    """For each list of texts, its share of each group of `members`.

    A group is set against all the others by Fisher's exact test. A period is set against all
    those before it: alone, and with those after it, which finds where a lasting change began.
    Among hundreds of tests some pass by luck, which Benjamini and Hochberg's correction allows for.
    """
    if not holders or not members:
        return [{} for _ in holders]
    column = {at: number for number, places in enumerate(members.values()) for at in places}
    sizes = np.array([len(each) for each in members.values()])
    found = [[column[at] for at in each if at in column] for each in holders]
    counts = np.array([np.bincount(np.array(each, int), minlength=len(sizes)) for each in found])

    shares = counts / sizes
    middle = (counts + _Z**2 / 2) / (sizes + _Z**2)
    reach = _Z * np.sqrt(counts * (1 - shares) + _Z**2 / 4) / (sizes + _Z**2)
    low, high = (middle - reach).clip(0, shares), (middle + reach).clip(shares, 1)

    total, everyone = counts.sum(1, keepdims=True), sizes.sum()
    if in_time:
        so_far, asked = counts.cumsum(1), sizes.cumsum()
        p, way = _fisher(counts, sizes, so_far, asked)
        onward = _fisher(total - so_far + counts, everyone - asked + sizes, total, everyone)
        real, lasts = _real(np.array([p[:, 1:], onward[0][:, 1:]]))
        real, lasts = np.pad(real, [(0, 0), (1, 0)]), np.pad(lasts, [(0, 0), (1, 0)])
        lasts &= np.arange(len(sizes)) == onward[0].argmin(1, keepdims=True)
        differs = np.where(real, way, np.where(lasts, onward[1], ""))
    else:
        p, way = _fisher(counts, sizes, total, everyone)
        differs = np.where(_real(p), way, "")

    tables = [each.tolist() for each in (counts, shares, low, high, differs)]
    return [dict(zip(members, map(Share, *row), strict=True)) for row in zip(*tables, strict=True)]


def _fisher(
    counts: np.ndarray, sizes: np.ndarray, total: np.ndarray, everyone: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    by_chance = stats.hypergeom(everyone, total, sizes)
    as_many, as_few = by_chance.sf(counts - 1), by_chance.cdf(counts)
    p = (2 * np.minimum(as_many, as_few)).clip(0, 1)
    return p, np.where(as_many < as_few, "higher", "lower")


def _real(p: np.ndarray) -> np.ndarray:
    corrected = stats.false_discovery_control(p, axis=None).reshape(p.shape)
    return np.asarray(corrected < _FALSE_DISCOVERIES)


def costs(complaints: Holders, ratings: Mapping[int, float]) -> list[Cost | None]:
    """One least-squares fit of the rating on all the complaints, so each allows for the others.

    Rare ones share a term and get no cost. Nor does one that cannot be told from the others.
    """
    held = [np.isin(list(ratings), each) for each in complaints]
    common = [at for at, each in enumerate(held) if each.sum() >= FEWEST]
    rare = [each for at, each in enumerate(held) if at not in common]
    y = np.array(list(ratings.values()), float)
    x = np.column_stack([*(held[at] for at in common), sum(rare, 0 * y), 1 + 0 * y])
    found: list[Cost | None] = [None] * len(complaints)
    if (freedom := len(y) - np.linalg.matrix_rank(x.T @ x)) < FEWEST or np.ptp(y) == 0:
        return found
    weights = np.linalg.pinv(x.T @ x, 1e-10, hermitian=True) @ x.T
    effects = weights @ y
    errors = (y - x @ effects) ** 2
    spare = (1 - (x * weights.T).sum(1)).clip(1e-9)
    # The unhappy disagree more than the happy, so take the wider of the usual interval and HC3.
    usual, robust = (weights**2).sum(1) * errors.sum() / freedom, weights**2 @ (errors / spare**2)
    reach = stats.t.ppf(0.975, freedom) * np.sqrt(np.maximum(usual, robust))
    for term, at in enumerate(common):
        if np.isclose(weights[term] @ x[:, term], 1):
            cost, ends = -effects[term], reach[term]
            found[at] = Cost(cost, cost - ends, cost + ends, cost * held[at].mean())
    return found
