"""Reading a text of any length in excerpts, and putting their predictions together again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, starmap

import regex

from emocause.method.decoding import Candidate, Prediction, Proposal
from emocause.nn.batching import Window
from emocause.text.document import Document
from emocause.text.line_breaks import paragraph_starts

_SENTENCE_END = regex.compile(r"[.!?。！？…؟۔।\n]")


def excerpts(document: Document, longest: int, slack: int = 0) -> list[Window]:
    """Windows of characters: the whole text if it is short, else paragraphs or parts of them.

    A text or a paragraph that passes `longest` by no more than `slack` stays whole.
    """
    text, clauses, whole = document.text, document.clauses, longest + slack
    if len(text) <= whole:
        return [Window(range(len(text)), range(len(text)))]
    sentences = [
        clause.start
        for before, clause in pairwise(clauses)
        if _SENTENCE_END.search(text, before.end, clause.start)
    ]
    cuts = sentences, [clause.start for clause in clauses]
    edges = [0, *(clauses[index].start for index in paragraph_starts(document)), len(text)]
    found: list[Window] = []
    for paragraph in starmap(range, pairwise(edges)):
        short = len(paragraph) <= whole
        found += [Window(paragraph, paragraph)] if short else _parts(paragraph, cuts, longest)
    return found


def _parts(paragraph: range, cuts: Sequence[list[int]], longest: int) -> Iterator[Window]:
    """A few sentences at a time, with what stands before and after them as context."""

    def cut(near: int, far: int) -> int:
        """Between the two, the start of a sentence or else of a clause that is closest to `far`."""
        if not paragraph.start < far < paragraph.stop:
            return min(max(far, paragraph.start), paragraph.stop)
        low, high = (near + 1, far) if near < far else (far, near - 1)
        for starts in cuts:
            if between := starts[bisect_left(starts, low) : bisect_right(starts, high)]:
                return between[-1 if near < far else 0]
        return far

    start, size, context = paragraph.start, longest // 2, longest // 4
    while start < paragraph.stop:
        stop = cut(start + size // 3, start + size)
        read = range(cut(start, start - context), cut(stop, stop + context))
        yield Window(read, range(start, stop))
        start = stop


def joined(parts: Iterable[tuple[Window, Prediction]]) -> Prediction:
    """A finding is taken from the excerpt that owns the start of its cause, or of its lone cue."""
    first: dict[Proposal, float] = {}
    kept: list[tuple[Proposal, Proposal, Candidate]] = []
    for (read, owned), part in parts:
        spans = [
            Proposal(start + read.start, end + read.start, is_cue)
            for start, end, is_cue in part.spans or ()
        ]
        pairs = [pair for pair in part.candidates if spans[pair.cause].start in owned]
        kept += [(spans[pair.emotion], spans[pair.cause], pair) for pair in pairs]
        cues = {pair.emotion for pair in pairs}
        for at, span in enumerate(spans):
            if span.start in owned or at in cues:
                first[span] = max(first.get(span, 0), part.emotions[at], part.causes[at])
    ordered = sorted(first)
    place = {span: at for at, span in enumerate(ordered)}
    return Prediction(
        [first[span] * span.is_cue for span in ordered],
        [first[span] * (not span.is_cue) for span in ordered],
        [replace(pair, emotion=place[cue], cause=place[cause]) for cue, cause, pair in kept],
        ordered,
    )
