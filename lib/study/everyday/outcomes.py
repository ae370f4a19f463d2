"""Findings as a record holds them, by offsets alone, and their scores against our labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from emocause.spans.scores import SpanScores, score_findings, side, spans_match
from emocause.text.document import Finding, Span
from study.everyday.labels import LabelledText

Found = Mapping[str, list[list[Any]]]  # by a text's hash: category, cue, cause and score


def to_rows(findings: Iterable[Finding]) -> list[list[Any]]:
    return [
        [x.category, *(s and [s.start, s.end] for s in (x.cue, x.cause)), round(x.score or 0, 4)]
        for x in findings
    ]


def from_rows(rows: Iterable[list[Any]], threshold: float = 0) -> list[Finding]:
    return [
        Finding(category, cue and Span("", *cue), cause and Span("", *cause), score)
        for category, cue, cause, score in rows
        if score > threshold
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
    def right(self) -> bool:
        """It has just the labels' sides, and at least half of each labelled cause on its side."""
        labels = self.text.findings
        return {side(x.category) for x in self.found} == {side(x.category) for x in labels} and all(
            any(_holds(finding, label) for finding in self.found) for label in labels
        )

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


def _holds(found: Finding, label: Finding) -> bool:
    ours, theirs = found.cause or Span("", 0, 0), label.cause
    if not theirs:
        return True
    shared = min(ours.end, theirs.end) - max(ours.start, theirs.start)
    return side(found.category) == side(label.category) and 2 * shared >= theirs.end - theirs.start


def _agree(found: Finding, label: Finding) -> bool:
    return side(found.category) == side(label.category) and all(
        spans_match(ours, theirs) if ours and theirs else ours is theirs
        for ours, theirs in ((found.cue, label.cue), (found.cause, label.cause))
    )


def judged(texts: Iterable[LabelledText], found: Found, threshold: float) -> list[Judged]:
    return [Judged(text, from_rows(found[text.sha256], threshold)) for text in texts]


def measures(texts: Sequence[Judged]) -> dict[str, float]:
    total = sum((each.scores for each in texts), SpanScores())

    def share_found(felt: bool) -> float:
        chosen = [bool(each.found) for each in texts if bool(each.text.findings) == felt]
        return fmean(chosen or [float("nan")])

    return {
        "cause F1": total.cause.f1,
        "strict cause F1": total.strict_cause.f1,
        "cue F1": total.cue.f1,
        "feelings found": share_found(True),
        "false alarms": share_found(False),
        "right": fmean(each.right for each in texts),
        "wholly right": fmean(each.wholly_right for each in texts),
    }
