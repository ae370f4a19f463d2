"""How a document of any length is cut for a model, and its passages' predictions joined.

A long document is read by paragraphs, so that each gives the pairs that it gives alone, and a
long paragraph in overlapping passages.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from emocause.cdmrc.settings import ModelSettings
from emocause.method.decoding import Candidate, Prediction
from emocause.nn.batching import map_batches, windows
from emocause.text.document import Document
from emocause.text.line_breaks import paragraph_starts

OVERLAP = 4  # clauses no further apart than this always share a passage
OPENING = 2  # the clauses of a paragraph whose cause may lie in the one before
LIKELY_EMOTION = 0.2
CHARACTERS_PER_BATCH = 8000

Clauses = tuple[str, ...]
Probabilities = Callable[[Sequence[Clauses]], list[Prediction]]


def paragraphs(document: Document, passage: int | None) -> list[range]:
    """A document that can be read whole is one paragraph."""
    clauses = len(document.clauses)
    starts = paragraph_starts(document) if passage and clauses > passage else []
    return [range(*ends) for ends in pairwise([0, *starts, clauses])]


def reading_spans(clauses: int, settings: ModelSettings) -> list[range]:
    """The runs of clauses in which a document is read: one, unless it is long."""
    if settings.passage is None or clauses <= settings.passage:
        return [range(clauses)] if clauses else []
    size = settings.short_passage or settings.passage
    return [window.span for window in windows(clauses, size, OVERLAP // 2)]


def training_spans(document: Document, passage: int | None) -> list[range]:
    clauses = len(document.clauses)
    return [window.span for window in windows(clauses, passage or clauses, OVERLAP)]


def planned_passages(settings: ModelSettings, documents: Sequence[Document]) -> list[Clauses]:
    return [
        document.texts[part.start + span.start : part.start + span.stop]
        for document in documents
        for part in paragraphs(document, settings.passage)
        for span in reading_spans(len(part), settings)
    ]


def predict_documents(
    probabilities: Probabilities,
    settings: ModelSettings,
    documents: Sequence[Document],
    progress: bool = False,
) -> list[Prediction]:
    parts = [
        (number, span)
        for number, document in enumerate(documents)
        for span in paragraphs(document, settings.passage)
    ]

    def read(spans: list[tuple[int, range]]) -> list[Prediction]:
        texts = [documents[number].texts[span.start : span.stop] for number, span in spans]
        found = _read_paragraphs(probabilities, settings, texts, progress)
        return [
            replace(part, candidates=[pair.placed_in(span) for pair in part.candidates])
            for part, (_, span) in zip(found, spans, strict=True)
        ]

    alone = read(parts)
    # An emotion that opens a paragraph is read again, with the clauses that lead up to it.
    reopened = [
        (number, span, part)
        for (number, span), part in zip(parts, alone, strict=True)
        if span.start and max(part.emotions[:OPENING]) > LIKELY_EMOTION
    ]
    bridges = [
        (number, range(max(span.start - OVERLAP, 0), min(span.start + OVERLAP, span.stop)))
        for number, span, _ in reopened
    ]
    for (_, span, part), bridge in zip(reopened, read(bridges), strict=True):
        _add_earlier_causes(part, bridge, span.start)

    merged = [Prediction() for _ in documents]
    for (number, _), part in zip(parts, alone, strict=True):
        merged[number].emotions += part.emotions
        merged[number].causes += part.causes
        merged[number].candidates += part.candidates
    return merged


def _read_paragraphs(
    probabilities: Probabilities, settings: ModelSettings, texts: Sequence[Clauses], progress: bool
) -> list[Prediction]:
    """With a `second_look`, passages that only overlap others are read only near an emotion."""
    found: list[dict[range, Prediction]] = [{} for _ in texts]

    def read(chosen: list[list[range]]) -> None:
        places = [(number, span) for number, each in enumerate(chosen) for span in each]
        passages = [texts[number][span.start : span.stop] for number, span in places]
        sizes = [sum(len(clause) + 1 for clause in clauses) for clauses in passages]
        made = map_batches(probabilities, passages, sizes, CHARACTERS_PER_BATCH, progress)
        for (number, span), prediction in zip(places, made, strict=True):
            found[number][span] = prediction

    spans, least = [reading_spans(len(each), settings) for each in texts], settings.second_look
    read(list(map(_covering, spans)) if least else spans)
    read([_doubtful(each, parts, least) for each, parts in zip(spans, found, strict=True)])
    return [_merged(sorted(parts.items(), key=lambda item: item[0].start)) for parts in found]


def _covering(spans: list[range]) -> list[range]:
    """The fewest of these passages that still hold every clause."""
    kept = spans[:1]
    for span, following in pairwise(spans[1:]):
        if following.start > kept[-1].stop:
            kept.append(span)
    return kept + spans[1:][-1:]


def _doubtful(spans: list[range], read: dict[range, Prediction], least: float) -> list[range]:
    """The unread passages that may hold an emotion."""
    likely = {
        index
        for span, part in read.items()
        for index, probability in zip(span, part.emotions, strict=True)
        if probability >= least
    }
    return [span for span in spans if span not in read and not likely.isdisjoint(span)]


def _merged(parts: list[tuple[range, Prediction]]) -> Prediction:
    """An emotion clause takes all its pairs from the passage that gives it the best one.

    Models learn that a document has about one pair, so a strong emotion mutes the others in its
    passage. In some other passage they have their turn.
    """
    if len(parts) == 1:
        return parts[0][1]
    readings: dict[int, list[tuple[float, float, list[Candidate]]]] = defaultdict(list)
    causes: dict[int, float] = defaultdict(float)
    for span, part in parts:
        for at, index in enumerate(span):
            pairs = [pair.placed_in(span) for pair in part.candidates if pair.emotion == at]
            best = max((pair.score() for pair in pairs), default=0.0)
            readings[index].append((best, part.emotions[at], pairs))
            causes[index] = max(causes[index], part.causes[at])
    chosen = [max(each, key=lambda reading: reading[:2]) for each in readings.values()]
    candidates = [pair for _, _, pairs in chosen for pair in pairs]
    return Prediction([emotion for _, emotion, _ in chosen], list(causes.values()), candidates)


def _add_earlier_causes(part: Prediction, bridge: Prediction, start: int) -> None:
    """Add a cause from before the paragraph where it beats every cause inside it."""
    for emotion in range(start, start + OPENING):
        rivals = [p for p in (*part.candidates, *bridge.candidates) if p.emotion == emotion]
        best = max(rivals, key=lambda pair: pair.score(), default=None)
        if best and best.cause < start:
            part.candidates.append(best)
    part.candidates.sort(key=lambda pair: (pair.emotion, pair.cause))
