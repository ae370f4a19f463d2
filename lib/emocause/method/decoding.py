"""Section 3.6: from probabilities to pairs. Pure functions, so no strategy needs retraining."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeVar, get_args

from emocause.errors import EmocauseError
from emocause.method.queries import Direction, Directions, each_direction

Strategy = Literal[
    "mean", "harmonic", "complementary", "intersection", "union", "e-c", "c-e", "cartesian"
]
# "cartesian" pairs the first turn's answers; it serves the ablation without a second turn.
OFFERED_STRATEGIES = tuple(name for name in get_args(Strategy) if name != "cartesian")
PAPER_THRESHOLDS: dict[Strategy, float] = {"harmonic": 0.9, "complementary": 0.8}  # β and γ
FLOOR = 0.02  # a pair that scores less is not kept


@dataclass(frozen=True)
class Candidate:
    """A possible pair and what each of the four queries said of it; 0 where one was not asked."""

    emotion: int
    cause: int
    p_emotion: float
    p_cause_of_emotion: float
    p_cause: float
    p_emotion_of_cause: float
    category: str | None = None

    def placed_in(self, span: range) -> "Candidate":
        """Found in a run of a document's clauses, renumbered as in the whole document."""
        return replace(self, emotion=span[self.emotion], cause=span[self.cause])

    def turns(self, direction: Direction) -> tuple[float, float]:
        if direction == "e-c":
            return self.p_emotion, self.p_cause_of_emotion
        return self.p_cause, self.p_emotion_of_cause

    def proposed(self, direction: Direction, above: float = 0.5) -> bool:
        """Whether both turns pass 0.5, and the second also passes `above`."""
        first, second = self.turns(direction)
        return first > 0.5 and second > max(above, 0.5)

    def score(self, directions: Directions = "both") -> float:
        """The mean over directions of the product of a direction's two turns."""
        turns = [self.turns(direction) for direction in each_direction(directions)]
        return sum(first * second for first, second in turns) / len(turns)


class Proposal(NamedTuple):
    """Characters that a first turn over spans took for a cue or a cause."""

    start: int
    end: int
    is_cue: bool


@dataclass
class Prediction:
    """One document's first-turn probabilities, per clause, and its candidate pairs.

    Where there are `spans`, those stand in place of the clauses, in reading order. A span that is
    paired with itself is a cue with no cause, or a cause with no cue.
    """

    emotions: list[float] = field(default_factory=list)
    causes: list[float] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    spans: list[Proposal] | None = None


AnyCandidate = TypeVar("AnyCandidate", bound=Candidate)


@dataclass(frozen=True)
class Decoder:
    strategy: Strategy = "mean"
    threshold: float = 0.5  # the score to pass for "mean"; β for harmonic; γ for complementary
    directions: Directions = "both"  # those that "mean" averages
    always_best: bool = False  # right only where every document is known to have a pair

    def __post_init__(self) -> None:
        if self.strategy not in get_args(Strategy):
            raise EmocauseError(
                f"unknown strategy {self.strategy!r}; choose from {', '.join(OFFERED_STRATEGIES)}"
            )
        if not 0 <= self.threshold <= 1:
            raise EmocauseError(f"the threshold must be between 0 and 1, not {self.threshold}")

    @property
    def has_threshold(self) -> bool:
        return self.strategy == "mean" or self.strategy in PAPER_THRESHOLDS

    def adjusted(self, strategy: Strategy | None, threshold: float | None) -> "Decoder":
        """With a user's choices. A strategy that is given no threshold takes its usual one."""
        chosen = self if strategy is None else replace(self, strategy=strategy)
        if threshold is None:
            usual = PAPER_THRESHOLDS.get(chosen.strategy, 0.5)
            return chosen if chosen.strategy == self.strategy else replace(chosen, threshold=usual)
        if not chosen.has_threshold:
            warnings.warn(
                f"the strategy {chosen.strategy!r} has no threshold, so the one given is ignored",
                stacklevel=3,
            )
        return replace(chosen, threshold=threshold)

    def accepts(self, pair: Candidate) -> bool:
        forward, backward = pair.proposed("e-c"), pair.proposed("c-e")
        match self.strategy:
            case "mean":
                return pair.score(self.directions) > self.threshold
            case "intersection":
                return forward and backward
            case "union":
                return forward or backward
            case "harmonic":
                sure = pair.proposed("e-c", self.threshold) or pair.proposed("c-e", self.threshold)
                return (forward and backward) or sure
            case "complementary":
                return forward or pair.proposed("c-e", self.threshold)
            case "e-c":
                return forward
            case "c-e":
                return backward
            case "cartesian":
                return pair.p_emotion > 0.5 and pair.p_cause > 0.5

    def decode(
        self,
        candidates: Iterable[AnyCandidate],
        emotion_filter: Callable[[AnyCandidate], bool] | None = None,
    ) -> list[AnyCandidate]:
        """One document's pairs. `emotion_filter` says whether an emotion clause may be one."""
        allowed = list(filter(emotion_filter, candidates))
        chosen = [pair for pair in allowed if self.accepts(pair)]
        if self.always_best and allowed and not chosen:
            return [max(allowed, key=lambda pair: pair.score(self.directions))]
        return chosen
