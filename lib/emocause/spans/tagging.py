"""The first turn over spans: each word's tag says whether a cue or a cause starts or goes on."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE, CUE_START, IN_CUE, CAUSE_START, IN_CAUSE = TAGS = range(5)
_GOES_ON_FROM = {IN_CUE: (CUE_START, IN_CUE), IN_CAUSE: (CAUSE_START, IN_CAUSE)}
# Taken from the log probability of "outside", so that doubtful spans still get a second turn.
EAGERNESS = 1.5


class Run(NamedTuple):
    """A span, counted in words."""

    first: int
    stop: int
    is_cue: bool

    def shared(self, other: "Run") -> int:
        return max(min(self.stop, other.stop) - max(self.first, other.first), 0)

    def matches(self, other: "Run") -> bool:
        union = max(self.stop, other.stop) - min(self.first, other.first)
        return self.is_cue == other.is_cue and 2 * self.shared(other) >= union


def tags_of(runs: Iterable[Run], words: int) -> list[int]:
    """Where a cue lies inside a cause, the cue is tagged."""
    tags = [OUTSIDE] * words
    for first, stop, is_cue in sorted(runs, key=lambda run: (run.is_cue, run.first)):
        start, inside = (CUE_START, IN_CUE) if is_cue else (CAUSE_START, IN_CAUSE)
        tags[first:stop] = [start] + [inside] * (stop - first - 1)
    return tags


def likeliest_runs(log_probabilities: Sequence[Sequence[float]]) -> list[Run]:
    """Viterbi's best sequence of tags in which every span has a start."""
    totals, steps = [0.0] + [float("-inf")] * 4, []
    for word in log_probabilities:
        best = max(TAGS, key=totals.__getitem__)
        before = [best] * len(TAGS)
        for tag, (start, inside) in _GOES_ON_FROM.items():
            before[tag] = start if totals[start] > totals[inside] else inside
        totals = [totals[before[tag]] + word[tag] for tag in TAGS]
        totals[OUTSIDE] -= EAGERNESS
        steps.append(before)
    runs, stop, tag = [], len(steps), max(TAGS, key=totals.__getitem__)
    for at in reversed(range(len(steps))):
        if tag in (CUE_START, CAUSE_START):
            runs.append(Run(at, stop, tag == CUE_START))
        if tag not in _GOES_ON_FROM:
            stop = at
        tag = steps[at][tag]
    return runs[::-1]


def tightened(run: Run, log_probabilities: Sequence[Sequence[float]]) -> Run:
    """Eagerness can add a comma or an "and". So an end word goes if another is twice as sure."""
    start = CUE_START if run.is_cue else CAUSE_START
    words = log_probabilities[run.first : run.stop]
    sure = [math.exp(word[start]) + math.exp(word[start + 1]) for word in words]
    first, last = (2 * sure[at] < max(sure) for at in (0, -1))
    return Run(run.first + first, run.stop - last, run.is_cue)
