"""Findings as a record holds them, by offsets alone, and their scores against our labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from emocause.spans.scores import SpanScores, score_findings, side, spans_match
from emocause.text.document import Finding, Span
from study.everyday.labels import LabelledText

Found = Mapping[str, list[list[Any]]]  # by a text's hash: category, cue, cause and score
THRESHOLDS = [step / 20 for step in range(1, 19)]


def to_rows(findings: Iterable[Finding]) -> list[list[Any]]:
    return [
        [
            each.category,
            *(span and [span.start, span.end] for span in (each.cue, each.cause)),
            round(each.score or 0, 4),
        ]
        for each in findings
    ]


@dataclass(frozen=True)
class Judged:
    """One text's labels, and what a system found in it."""

    text: LabelledText
    found: Sequence[Finding]

    @property
    def scores(self) -> SpanScores:
        return score_findings(self.found, self.text.findings)

    @property
    def wholly_right(self) -> bool:
        """Each finding has its own label, of the same side, with the same cue and cause."""
        left = list(self.text.findings)
        for finding in self.found:
            same = [label for label in left if _agree(finding, label)]
            if not same:
                return False
            left.remove(same[0])
        return not left


def _agree(found: Finding, label: Finding) -> bool:
    return side(found.category) == side(label.category) and all(
        spans_match(ours, theirs) if ours and theirs else ours is theirs
        for ours, theirs in ((found.cue, label.cue), (found.cause, label.cause))
    )


def judged(texts: Iterable[LabelledText], found: Found, threshold: float) -> list[Judged]:
    return [
        Judged(
            text,
            [
                Finding(category, cue and Span("", *cue), cause and Span("", *cause), score)
                for category, cue, cause, score in found[text.sha256]
                if score > threshold
            ],
        )
        for text in texts
    ]


def measures(texts: Sequence[Judged]) -> dict[str, float]:
    total = sum((each.scores for each in texts), SpanScores())

    def share_found(felt: bool) -> float:
        chosen = [bool(each.found) for each in texts if bool(each.text.findings) == felt]
        return sum(chosen) / len(chosen) if chosen else float("nan")

    return {
        "cause F1": total.cause.f1,
        "strict cause F1": total.strict_cause.f1,
        "cue F1": total.cue.f1,
        "feelings found": share_found(True),
        "false alarms": share_found(False),
        "wholly right": sum(each.wholly_right for each in texts) / len(texts),
    }


def chosen_threshold(development: Sequence[LabelledText], found: Found) -> float:
    """The best for cause F1 and for telling texts with a feeling from those without, together.

    Few texts have no feeling, so each threshold is judged with the two on either side of it.
    """

    def merit(threshold: float) -> float:
        each = measures(judged(development, found, threshold))
        return each["cause F1"] + (each["feelings found"] - each["false alarms"]) / 2

    merits = list(map(merit, THRESHOLDS))
    best = max(range(len(merits)), key=lambda at: fmean(merits[max(at - 2, 0) : at + 3]))
    return THRESHOLDS[best]
