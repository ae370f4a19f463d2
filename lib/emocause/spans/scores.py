"""Scores for spans. Two spans match, one to one, if they share at least half of their union."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from emocause.method.metrics import Score
from emocause.text.document import Finding, Span

_NEGATIVE = frozenset({"anger", "sadness", "fear", "disgust"})

_Tagged = tuple[Span, str | None]  # a span, and the side or category that must agree too


@dataclass(frozen=True)
class SpanScores:
    cause: Score = Score()  # causes on the same side
    strict_cause: Score = Score()  # causes of the same category
    cue: Score = Score()  # cues on the same side; one that findings share counts once

    def __add__(self, other: "SpanScores") -> "SpanScores":
        return SpanScores(
            self.cause + other.cause, self.strict_cause + other.strict_cause, self.cue + other.cue
        )


def side(category: str | None) -> str | None:
    """Anger, sadness, fear and disgust are one side. Any other category is its own."""
    return "anger" if category in _NEGATIVE else category


def score_findings(predicted: Iterable[Finding], gold: Iterable[Finding]) -> SpanScores:
    """One document's scores. A labelled finding without a category accepts any."""
    both = list(predicted), list(gold)
    causes = [[(f.cause, side(f.category)) for f in each if f.cause] for each in both]
    strict = [[(f.cause, f.category) for f in each if f.cause] for each in both]
    cues = [list({(f.cue, side(f.category)) for f in each if f.cue}) for each in both]
    return SpanScores(_score(*causes), _score(*strict), _score(*cues))


def are_right(predicted: Iterable[Finding], gold: Sequence[Finding]) -> list[bool]:
    """For each finding, whether a label on its side has its cause or, if it has none, its cue."""

    def agree(found: Finding, label: Finding) -> bool:
        ours, theirs = (found.cause, label.cause) if found.cause else (found.cue, label.cue)
        same_side = side(label.category) in (None, side(found.category))
        return bool(same_side and ours and theirs and spans_match(ours, theirs))

    return [any(agree(found, label) for label in gold) for found in predicted]


def spans_match(one: Span, other: Span) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared >= max(one.end, other.end) - min(one.start, other.start)


def _score(predicted: Sequence[_Tagged], gold: Sequence[_Tagged]) -> Score:
    gold = sorted(gold, key=lambda each: each[0].start)
    starts = [span.start for span, _ in gold]
    partners = [
        [
            at
            # A match starts no further back than the span is long.
            for at in range(
                bisect_left(starts, 2 * span.start - span.end), bisect_right(starts, span.end)
            )
            if gold[at][1] in (None, tag) and spans_match(span, gold[at][0])
        ]
        for span, tag in predicted
    ]
    return Score(_most_matches(partners), len(predicted), len(gold))


def _most_matches(partners: Sequence[Sequence[int]]) -> int:
    """The largest one-to-one matching, so that the order of the findings does not count."""
    taken_by: dict[int, int] = {}

    def place(prediction: int, tried: set[int]) -> bool:
        for label in sorted(partners[prediction], key=taken_by.__contains__):
            if label not in tried:
                tried.add(label)
                if label not in taken_by or place(taken_by[label], tried):
                    taken_by[label] = prediction
                    return True
        return False

    return sum(place(prediction, set()) for prediction in range(len(partners)))
