"""Cutting what is long into windows, and grouping what is short into batches."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Made = TypeVar("Made")


class Window(NamedTuple):
    span: range  # what is read
    owned: range  # what is kept: every position with `margin` of context, where there is any


def windows(length: int, size: int, margin: int) -> list[Window]:
    """Overlapping windows over a sequence, each position owned by exactly one of them."""
    if length <= size:
        return [Window(range(length), range(length))]
    if size <= 2 * margin:
        raise ValueError(f"a window of {size} has no room between margins of {margin}")
    found, done = [], 0
    while done < length:
        start = min(max(done - margin, 0), length - size)
        stop = start + size
        owned = range(done, length if stop == length else stop - margin)
        found.append(Window(range(start, stop), owned))
        done = owned.stop
    return found


def by_budget(sizes: Sequence[int], budget: int) -> list[list[int]]:
    """Indices grouped by similar size, so that a padded group stays within `budget`."""
    groups: list[list[int]] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if not groups or sizes[index] * (len(groups[-1]) + 1) > budget:
            groups.append([])
        groups[-1].append(index)
    return groups


def map_batches(
    function: Callable[[list[Item]], Iterable[Made]],
    items: Sequence[Item],
    sizes: Sequence[int],
    budget: int,
    progress: bool = False,
) -> list[Made]:
    """What `function` makes of each item, in order. It is given items of similar size."""
    batches = by_budget(sizes, budget)
    made: dict[int, Made] = {}
    shown = progress and batches
    for batch in tqdm(batches, "reading", unit="batch", leave=False) if shown else batches:
        made.update(zip(batch, function([items[at] for at in batch]), strict=True))
    return [made[at] for at in range(len(items))]


def like_with_like(items: Sequence[Item], size: int, key: Callable[[Item], int]) -> list[Item]:
    """Shuffled items, sorted 16 training batches of `size` at a time, which halves the padding."""
    buckets = (items[at : at + 16 * size] for at in range(0, len(items), 16 * size))
    return [item for bucket in buckets for item in sorted(bucket, key=key)]


def shuffled_batches(
    items: Sequence[Item], size: int, key: Callable[[Item], int], rng: random.Random
) -> list[list[Item]]:
    ordered = like_with_like(rng.sample(items, len(items)), size, key)
    batches = [ordered[at : at + size] for at in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))
