"""Setting some of a user's labelled documents aside for development."""

import random
import warnings
from dataclasses import replace

from emocause.text.build import build_document
from emocause.text.document import Document, Finding, Span, clause_pair, spans_keeping_pairs

_DEVELOPMENT_SHARE = 0.15


def set_aside(documents: list[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Texts with and without pairs are shared out alike, and repeats of a text stay together."""
    if len({each.texts for each in documents if each.labels}) < 10:
        documents = [piece for each in documents for piece in in_pieces(each)]
    rng, chosen = random.Random(seed), set()
    with_pairs = dict.fromkeys(each.texts for each in documents if each.labels)
    plain = dict.fromkeys(each.texts for each in documents if each.texts not in with_pairs)
    for texts, least in ((list(with_pairs), 1), (list(plain), 0)):
        count = max(round(len(texts) * _DEVELOPMENT_SHARE), least)
        chosen.update(rng.sample(texts, min(count, len(texts))))
    return (
        [each for each in documents if each.texts not in chosen],
        [each for each in documents if each.texts in chosen],
    )


def without(documents: list[Document], held_out: list[Document]) -> list[Document]:
    """Those whose text is not held out, in whatever letter case or spacing."""
    texts = {"".join(each.text.casefold().split()) for each in held_out}
    kept = [each for each in documents if "".join(each.text.casefold().split()) not in texts]
    if left_out := len(documents) - len(kept):
        warnings.warn(
            f"{left_out} of the training texts are also development texts, and are not learnt from",
            stacklevel=3,
        )
    return kept


def in_pieces(document: Document, size: int = 50) -> list[Document]:
    """A long document in stretches that divide no label, so that one novel can be shared out."""
    clauses, findings = document.clauses, document.findings or ()
    pairs = [label.pair for label in document.labels]
    for finding in findings if clauses else ():
        start, end = min(x.start for x in finding.spans), max(x.end for x in finding.spans)
        pairs.append(
            clause_pair(clauses, Finding(None, Span("", start, start), Span("", end, end)))
        )
    spans = spans_keeping_pairs(range(len(clauses)), pairs, size)
    if len(spans) == 1:
        return [document]
    edges = [0, *(clauses[span.start].start for span in spans[1:]), len(document.text)]
    pieces = []
    for span, start, end in zip(spans, edges, edges[1:], strict=False):
        stretch = document.stretch(span.start, span.stop)
        # With the text between its clauses, so that it is still read by paragraphs.
        piece = build_document(
            stretch.id, document.text[start:end], stretch.texts, document.question
        )
        if document.findings is None:
            pieces.append(replace(piece, labels=stretch.labels))
        else:
            inside = [each for each in findings if start <= each.spans[0].start < end]
            pieces.append(piece.with_findings(each.moved(-start) for each in inside))
    return pieces
