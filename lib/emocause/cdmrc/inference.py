"""Probabilities for documents of any length: in batches, and long ones in passages."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from tqdm import tqdm

from emocause.cdmrc.decoding import Candidate, Prediction
from emocause.cdmrc.encoder import by_budget
from emocause.cdmrc.model import Model
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses, Excerpt
from emocause.cdmrc.windows import windows

OVERLAP = 4  # clauses no further apart than this always share a passage
CHARACTERS_PER_BATCH = 8000


def reading_spans(clauses: int, settings: ModelSettings) -> list[range]:
    """The runs of clauses in which a document is read: one, unless it is long."""
    if settings.passage is None or clauses <= settings.passage:
        return [range(clauses)] if clauses else []
    size = settings.short_passage or settings.passage
    return [window.span for window in windows(clauses, size, OVERLAP // 2)]


def sections(clauses: Clauses, settings: ModelSettings) -> list[dict[range, Excerpt]]:
    """A document's passages, in groups that the encoder reads as one text."""
    groups: list[list[range]] = []
    for span in reading_spans(len(clauses), settings):
        if not groups or span.stop - groups[-1][0].start > (settings.section or 0):
            groups.append([])
        groups[-1].append(span)
    found = []
    for spans in groups:
        start = spans[0].start
        text = clauses[start : spans[-1].stop]
        found.append({s: Excerpt(text, range(s.start - start, s.stop - start)) for s in spans})
    return found


def predict(model: Model, documents: Sequence[Clauses], progress: bool = False) -> list[Prediction]:
    parts = [
        (number, section)
        for number, clauses in enumerate(documents)
        for section in sections(clauses, model.settings)
    ]
    sizes = [sum(len(clause) + 1 for clause in chain(*part.values())) for _, part in parts]
    found: list[dict[range, Prediction]] = [{} for _ in documents]
    model.eval()
    with tqdm(
        desc="reading", total=len(parts), unit="passage", leave=False, disable=not progress
    ) as bar:
        for batch in by_budget(sizes, CHARACTERS_PER_BATCH):
            asked = [(parts[at][0], *passage) for at in batch for passage in parts[at][1].items()]
            read = model.probabilities([text for _, _, text in asked])
            for (number, span, _), prediction in zip(asked, read, strict=True):
                found[number][span] = prediction
            bar.update(len(batch))
    return [_merged(sorted(each.items(), key=lambda item: item[0].start)) for each in found]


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
