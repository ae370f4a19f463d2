"""Algorithm 2 up to the probabilities: ask the first turn, then the second about its answers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import torch
from tqdm import tqdm

from emocause.cdmrc.decoding import Candidate, Prediction
from emocause.cdmrc.encoder import by_budget
from emocause.cdmrc.queries import TURNS, Kind, Query, each_direction
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.states import Clauses
from emocause.cdmrc.windows import Window, windows

# A clause below this in the first turn gets no second turn, and a pair below it is not kept.
FLOOR = 0.02
PASSAGE_MARGIN = 4  # clauses that an emotion clause has on either side, at the least
CHARACTERS_PER_BATCH = 8000


def passages(clauses: int, size: int | None) -> list[Window]:
    """The overlapping runs of clauses in which a document is read."""
    size = size or clauses
    return windows(clauses, size, PASSAGE_MARGIN) if clauses else []


def predict(
    reader: Reader, documents: Sequence[Clauses], progress: bool = False
) -> list[Prediction]:
    """A pair is taken from the one passage that owns its emotion clause."""
    parts = [
        (number, window)
        for number, clauses in enumerate(documents)
        for window in passages(len(clauses), reader.settings.passage)
    ]
    texts = [documents[number][span.start : span.stop] for number, (span, _) in parts]
    sizes = [sum(len(clause) + 1 for clause in clauses) for clauses in texts]
    found: dict[int, Prediction] = {}
    reader.eval()
    with tqdm(
        desc="reading", total=len(texts), unit="passage", leave=False, disable=not progress
    ) as bar:
        for batch in by_budget(sizes, CHARACTERS_PER_BATCH):
            found.update(zip(batch, _two_turns(reader, [texts[at] for at in batch]), strict=True))
            bar.update(len(batch))

    merged = [Prediction() for _ in documents]
    for index, (number, (span, owned)) in enumerate(parts):
        whole, part = merged[number], found.pop(index)
        kept = slice(owned.start - span.start, owned.stop - span.start)
        whole.emotions += part.emotions[kept]
        whole.causes += part.causes[kept]
        whole.candidates += [
            replace(pair, emotion=pair.emotion + span.start, cause=pair.cause + span.start)
            for pair in part.candidates
            if pair.emotion + span.start in owned
        ]
    return merged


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
