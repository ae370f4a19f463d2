"""Groups of documents side by side: shares, their intervals, and which differences are real."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from emocause.errors import EmocauseError

MAX_GROUPS = 50
BLANK = "(blank)"
_FALSE_DISCOVERIES = 0.05
_Z = 1.96  # for 95%


@dataclass(frozen=True)
class Share:
    """How many of a group's documents hold something, with Wilson's 95% interval."""

    documents: int
    share: float
    low: float
    high: float
    differs: str  # "higher" or "lower" than in the other groups, or "" if it may be chance


def group_names(values: Iterable[Any]) -> list[str]:
    import pandas as pd

    names = [BLANK if pd.isna(each) is True else str(each).strip() or BLANK for each in values]
    if (count := len(set(names))) > MAX_GROUPS:
        raise EmocauseError(
            f"there are {count:,} different values to group by, and the limit is {MAX_GROUPS}; "
            "choose a column such as a branch or a month"
        )
    return names


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Ward 2 before Ward 10, and the blanks last."""

    def key(name: str) -> tuple[bool, str, str]:
        return name == BLANK, re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()), name

    return sorted(set(names), key=key)


def compare(holders: Sequence[Sequence[int]], groups: Sequence[str]) -> list[dict[str, Share]]:
    """For each list of documents, its share of each group.

    A group is set against all the others by Fisher's exact test. Among hundreds of such tests
    some would pass by luck, which Benjamini and Hochberg's correction allows for.
    """
    from scipy.stats import false_discovery_control, hypergeom

    if not holders:
        return []
    column = {name: at for at, name in enumerate(in_natural_order(groups))}
    columns = np.array([column[name] for name in groups])
    sizes = np.bincount(columns)
    counts = np.array([np.bincount(columns[list(each)], minlength=len(sizes)) for each in holders])

    shares = counts / sizes
    middle = (counts + _Z**2 / 2) / (sizes + _Z**2)
    reach = _Z * np.sqrt(counts * (1 - shares) + _Z**2 / 4) / (sizes + _Z**2)
    low, high = (middle - reach).clip(0, shares), (middle + reach).clip(shares, 1)

    by_chance = hypergeom(len(groups), counts.sum(1, keepdims=True), sizes)
    as_many, as_few = by_chance.sf(counts - 1), by_chance.cdf(counts)
    p = (2 * np.minimum(as_many, as_few)).clip(0, 1)
    real = false_discovery_control(p, axis=None).reshape(p.shape) < _FALSE_DISCOVERIES
    differs = np.where(real, np.where(as_many < as_few, "higher", "lower"), "")

    tables = [each.tolist() for each in (counts, shares, low, high, differs)]
    return [dict(zip(column, map(Share, *row), strict=True)) for row in zip(*tables, strict=True)]
