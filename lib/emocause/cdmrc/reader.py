"""CD-MRC on top of either reader: its losses, and Algorithm 2 up to the probabilities."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn

from emocause.cdmrc.pair_model import PairModel, Unit
from emocause.cdmrc.passages import Clauses
from emocause.cdmrc.settings import ModelSettings
from emocause.method.decoding import FLOOR, Candidate, Prediction
from emocause.method.losses import Answers, answer_losses, category_loss
from emocause.method.queries import TURNS, Kind, Query, each_direction
from emocause.nn.layers import WIDTH

_Replies = dict[Query, tuple[list[float], list[int]]]  # per clause: probability, category


class Reader(PairModel):
    """Documents and queries in, a logit per clause out."""

    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.category = nn.Linear(WIDTH, max(len(self.categories), 1))

    @abstractmethod
    def read(self, documents: Sequence[Clauses]) -> Any:
        """Do the work that no query changes."""

    @abstractmethod
    def ask(self, reading: Any, queries: Sequence[Query]) -> Answers: ...

    def losses(self, batch: Sequence[Unit]) -> Tensor:
        return self.losses_on(self.read([unit.document.texts for unit in batch]), batch)

    def losses_on(self, reading: Any, batch: Sequence[Unit]) -> Tensor:
        rows = [(number, each) for number, unit in enumerate(batch) for each in unit.instances]
        answers = self.ask(reading, [Query(at, each.kind, each.target) for at, each in rows])
        # The category is learnt from the query that inference reads it from.
        kind = Kind.EMOTION_OF_CAUSE if self.settings.directions == "c-e" else Kind.EMOTION
        known = {
            (row, label.emotion, self.categories.index(label.category))
            for row, (number, instance) in enumerate(rows)
            for label in batch[number].document.labels
            if label.category and instance.kind == kind and label.emotion in instance.answers
        }
        dual, consistent = answer_losses(answers, [each for _, each in rows])
        return torch.stack([dual, consistent, category_loss(answers, sorted(known))])

    @torch.no_grad()
    def probabilities(self, documents: Sequence[Clauses]) -> list[Prediction]:
        reading = self.read(documents)
        replies: _Replies = {}

        def ask(queries: list[Query]) -> None:
            answers = self.ask(reading, queries)
            rows = answers.logits.sigmoid().tolist(), answers.categories.argmax(-1).tolist()
            for query, probabilities, categories in zip(queries, *rows, strict=True):
                replies[query] = probabilities[: len(documents[query.document])], categories

        turns = dict(TURNS[direction] for direction in each_direction(self.settings.directions))
        ask([Query(number, first) for number in range(len(documents)) for first in turns])
        if self.settings.style != "no-target":
            ask(
                [
                    Query(query.document, turns[query.kind], target)
                    for query, (probabilities, _) in replies.items()
                    for target in _targets(probabilities, self.settings.second_turn_above)
                ]
            )
        return [self._gather(replies, number, len(each)) for number, each in enumerate(documents)]

    def _gather(self, replies: _Replies, number: int, clauses: int) -> Prediction:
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
                category=self.categories[category] if self.categories else None,
            )
            candidates.append((pair.score(self.settings.directions), both_found, pair))
        least = min(FLOOR, max((score for score, _, _ in candidates), default=0))
        kept = [pair for score, both_found, pair in candidates if both_found or score >= least]
        return Prediction(emotions, causes, kept)


def _targets(probabilities: list[float], floor: float) -> list[int]:
    """The clauses above the floor, or failing that the likeliest."""
    least = min(floor, max(probabilities))
    return [index for index, value in enumerate(probabilities) if value >= least]
