"""Algorithm 2 up to the probabilities: ask the first turn, then the second about its answers."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import torch
from tqdm import tqdm

from emocause.cdmrc.decoding import Candidate, Prediction
from emocause.cdmrc.encoder import by_budget
from emocause.cdmrc.queries import TURNS, Kind, Query, each_direction
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses
from emocause.cdmrc.windows import windows

# A clause below this in the first turn gets no second turn, and a pair below it is not kept.
FLOOR = 0.02
OVERLAP = 4  # clauses no further apart than this always share a passage
CHARACTERS_PER_BATCH = 8000


def reading_spans(clauses: int, settings: ModelSettings) -> list[range]:
    """The runs of clauses in which a document is read: one, unless it is long."""
    if settings.passage is None or clauses <= settings.passage:
        return [range(clauses)] if clauses else []
    size = settings.short_passage or settings.passage
    return [window.span for window in windows(clauses, size, OVERLAP // 2)]


def predict(
    reader: Reader, documents: Sequence[Clauses], progress: bool = False
) -> list[Prediction]:
    spans = [reading_spans(len(clauses), reader.settings) for clauses in documents]
    texts = [
        clauses[span.start : span.stop]
        for clauses, each in zip(documents, spans, strict=True)
        for span in each
    ]
    sizes = [sum(len(clause) + 1 for clause in clauses) for clauses in texts]
    found: dict[int, Prediction] = {}
    reader.eval()
    with tqdm(
        desc="reading", total=len(texts), unit="passage", leave=False, disable=not progress
    ) as bar:
        for batch in by_budget(sizes, CHARACTERS_PER_BATCH):
            found.update(zip(batch, _two_turns(reader, [texts[at] for at in batch]), strict=True))
            bar.update(len(batch))
    in_order = map(found.pop, range(len(texts)))
    return [_merged([(span, next(in_order)) for span in each]) for each in spans]


def _merged(parts: list[tuple[range, Prediction]]) -> Prediction:
    """An emotion clause takes all its pairs from the passage that gives it the best one.

    Models learn that a document has about one pair, so a strong emotion mutes the others in its
    passage. In some other passage they have their turn.
    """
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


_Replies = dict[Query, tuple[list[float], list[int]]]  # per clause: probability, category


@torch.no_grad()
def _two_turns(reader: Reader, documents: list[Clauses]) -> list[Prediction]:
    reading = reader.read(documents)
    replies: _Replies = {}

    def ask(queries: list[Query]) -> None:
        answers = reader.ask(reading, queries)
        rows = answers.logits.sigmoid().tolist(), answers.categories.argmax(-1).tolist()
        for query, probabilities, categories in zip(queries, *rows, strict=True):
            replies[query] = probabilities[: len(documents[query.document])], categories

    turns = dict(TURNS[direction] for direction in each_direction(reader.settings.directions))
    ask([Query(number, first) for number in range(len(documents)) for first in turns])
    if reader.settings.style != "no-target":
        ask(
            [
                Query(query.document, turns[query.kind], target)
                for query, (probabilities, _) in replies.items()
                for target in _targets(probabilities)
            ]
        )
    return [_gather(reader, replies, number, len(each)) for number, each in enumerate(documents)]


def _targets(probabilities: list[float]) -> list[int]:
    """The clauses above the floor, or failing that the likeliest."""
    least = min(FLOOR, max(probabilities))
    return [index for index, value in enumerate(probabilities) if value >= least]


def _gather(reader: Reader, replies: _Replies, number: int, clauses: int) -> Prediction:
    unasked = [0.0] * clauses, list[int]()

    def reply(kind: Kind, target: int | None = None) -> tuple[list[float], list[int]]:
        return replies.get(Query(number, kind, target), unasked)

    (emotions, categories), (causes, _) = reply(Kind.EMOTION), reply(Kind.CAUSE)
    forward = [reply(Kind.CAUSE_OF_EMOTION, index) for index in range(clauses)]
    backward = [reply(Kind.EMOTION_OF_CAUSE, index) for index in range(clauses)]
    candidates = []
    for emotion, cause in product(range(clauses), repeat=2):
        both_found = emotions[emotion] > 0.5 and causes[cause] > 0.5
        if forward[emotion] is unasked and backward[cause] is unasked and not both_found:
            continue
        category = (categories or backward[cause][1])[emotion]
        pair = Candidate(
            emotion,
            cause,
            p_emotion=emotions[emotion],
            p_cause_of_emotion=forward[emotion][0][cause],
            p_cause=causes[cause],
            p_emotion_of_cause=backward[cause][0][emotion],
            category=reader.categories[category] if reader.categories else None,
        )
        candidates.append((pair.score(reader.settings.directions), both_found, pair))
    least = min(FLOOR, max((score for score, _, _ in candidates), default=0))
    kept = [pair for score, both_found, pair in candidates if both_found or score >= least]
    return Prediction(emotions, causes, kept)
