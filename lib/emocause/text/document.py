"""A document: text, its clauses and, for training and scoring only, its labelled pairs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from emocause.errors import EmocauseError

Language = Literal["en", "zh"]
LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
CATEGORIES = ("anger", "disgust", "fear", "happiness", "sadness", "surprise")

MAX_CHARACTERS = 2_000_000
MAX_CLAUSE_CHARACTERS = 4_000


def check_size(id: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise EmocauseError(
            f"document {id!r} has more than {MAX_CHARACTERS:,} characters, the limit for one "
            "document; split it, by chapter for example"
        )


@dataclass(frozen=True, slots=True)
class Clause:
    """A clause and its place: `document_text[start:end] == text`."""

    index: int
    text: str
    start: int
    end: int

    @property
    def span(self) -> "Span":
        return Span(self.text, self.start, self.end)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a text: `document_text[start:end] == text`."""

    text: str
    start: int
    end: int

    @classmethod
    def within(cls, text: str, start: int, end: int) -> "Span":
        return cls(text[start:end], start, end)


@dataclass(frozen=True, slots=True)
class Finding:
    """A feeling, the words that show it and the words that caused it. One span may be absent."""

    category: str | None
    cue: Span | None
    cause: Span | None
    score: float | None = None  # a probability; None for a label or a correction

    def __post_init__(self) -> None:
        if self.cue is None and self.cause is None:
            raise EmocauseError("a finding needs a cue, a cause or both")

    @property
    def spans(self) -> list[Span]:
        """The cue and then the cause, or the one that it has."""
        return [span for span in (self.cue, self.cause) if span is not None]

    def moved(self, by: int) -> "Finding":
        """In a text that has `by` more characters before it."""
        cue, cause = (x and Span(x.text, x.start + by, x.end + by) for x in (self.cue, self.cause))
        return replace(self, cue=cue, cause=cause)


def in_reading_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: sorted((s.start, s.end) for s in each.spans))


def clause_pair(clauses: Sequence[Clause], finding: Finding) -> tuple[int, int]:
    """The clauses that hold most of the cue and of the cause. A lone span's clause is both."""

    def holder(span: Span) -> int:
        first = bisect_right(clauses, span.start, key=lambda clause: clause.start)
        last = bisect_right(clauses, span.end, key=lambda clause: clause.start)
        near = clauses[max(first - 1, 0) : max(last, 1)]
        return max(
            near, key=lambda each: min(each.end, span.end) - max(each.start, span.start)
        ).index

    return holder(finding.spans[0]), holder(finding.spans[-1])


@dataclass(frozen=True, slots=True)
class Label:
    """A labelled pair of clause indices. Category and keyword describe the emotion clause."""

    emotion: int
    cause: int
    category: str | None = None
    keyword: str | None = None

    @property
    def pair(self) -> tuple[int, int]:
        return self.emotion, self.cause


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    clauses: tuple[Clause, ...]
    labels: tuple[Label, ...] = ()
    findings: tuple[Finding, ...] | None = None  # None unless it is labelled by spans
    question: str | None = None  # what the text answers: context, and never part of a span

    def __post_init__(self) -> None:
        check_size(self.id, len(self.text))
        for clause in self.clauses:
            if len(clause.text) > MAX_CLAUSE_CHARACTERS:
                raise EmocauseError(
                    f"document {self.id!r}: clause {clause.index} is over the limit of "
                    f"{MAX_CLAUSE_CHARACTERS:,} characters; pass it as running text to have it cut"
                )
        distinct: dict[tuple[int, int], Label] = {}
        for label in self.labels:
            if not all(0 <= index < len(self.clauses) for index in label.pair):
                raise EmocauseError(
                    f"document {self.id!r}: the pair {label.pair} points outside its "
                    f"{len(self.clauses)} clauses (counting from 0)"
                )
            distinct.setdefault(label.pair, label)
        # A repeated pair counts once.
        object.__setattr__(self, "labels", tuple(distinct[pair] for pair in sorted(distinct)))

    @classmethod
    def from_clauses(
        cls, id: str, texts: Sequence[str], labels: Iterable[Label] = ()
    ) -> "Document":
        """A document that is already cut. Its text has one clause to a line."""
        clauses, start = [], 0
        for index, text in enumerate(texts):
            clauses.append(Clause(index, text, start, start + len(text)))
            start += len(text) + 1
        return cls(id, "\n".join(texts), tuple(clauses), tuple(labels))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(clause.text for clause in self.clauses)

    def unlabelled(self) -> "Document":
        return replace(self, labels=(), findings=None)

    def with_findings(self, findings: Iterable[Finding]) -> "Document":
        """Labelled by spans, and so by the pairs of clauses that hold them."""
        ordered = tuple(in_reading_order(findings))
        labels = [
            Label(*clause_pair(self.clauses, each), each.category)
            for each in (ordered if self.clauses else ())
        ]
        return replace(self, labels=tuple(labels), findings=ordered)

    def labelled_findings(self) -> list[Finding]:
        """Its findings or, if it is labelled by clauses, its pairs with whole clauses as spans."""
        if self.findings is not None:
            return list(self.findings)
        return [
            Finding(
                label.category, self.clauses[label.emotion].span, self.clauses[label.cause].span
            )
            for label in self.labels
        ]

    def stretch(self, start: int, stop: int) -> "Document":
        """Clauses `start` to `stop` as a document, with the pairs that lie wholly inside."""
        labels = [
            replace(label, emotion=label.emotion - start, cause=label.cause - start)
            for label in self.labels
            if all(start <= index < stop for index in label.pair)
        ]
        texts = [clause.text for clause in self.clauses[start:stop]]
        return Document.from_clauses(f"{self.id}[{start}:{stop}]", texts, labels)


def spans_keeping_pairs(
    places: Sequence[int], pairs: Iterable[tuple[int, int]], size: int
) -> list[range]:
    """Runs of clauses that divide no pair. `size` is in the unit of each clause's place."""
    inside = {index for pair in pairs for index in range(min(pair) + 1, max(pair) + 1)}
    cuts = [0]
    for index, place in enumerate(places):
        if index not in inside and place - places[cuts[-1]] >= size:
            cuts.append(index)
    return [range(*ends) for ends in pairwise([*cuts, len(places)])]
