"""What the neural baselines share with CD-MRC: clause vectors, the category loss and the floor."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from emocause.cdmrc.clause_vectors import ClauseVectors, encode, encode_batch
from emocause.cdmrc.pair_model import PairModel, Unit
from emocause.cdmrc.passages import Clauses
from emocause.cdmrc.settings import ModelSettings
from emocause.method.decoding import FLOOR, Candidate, Prediction
from emocause.nn.layers import WIDTH, padding_mask


def scored_pair(emotion: int, cause: int, score: float) -> Candidate:
    """A candidate of a method without turns: the "mean" decoder sees just this score."""
    return Candidate(emotion, cause, score, 1.0, score, 1.0)


def summed_loss(logits: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")
    return (losses * counted).sum()


class Batch(NamedTuple):
    """A tensor over pairs is documents × emotion clause × cause clause."""

    clauses: Tensor  # documents × clauses × width
    lengths: Tensor

    @property
    def real(self) -> Tensor:
        return padding_mask(self.lengths)

    @property
    def offsets(self) -> Tensor:
        """Cause minus emotion."""
        places = torch.arange(self.clauses.shape[1], device=self.clauses.device)
        return places - places[:, None]

    def within(self, distance: float) -> Tensor:
        """The pairs of real clauses that are no further apart."""
        return self.real[:, :, None] & self.real[:, None] & (self.offsets.abs() <= distance)

    def by_pair(self, values: Tensor) -> Tensor:
        """From a value per clause and offset, -w to w, to one per clause and other clause."""
        reach = values.shape[2] // 2
        columns = self.offsets.clamp(-reach, reach) + reach
        return values.gather(2, columns.expand(len(values), -1, -1))

    def clause_loss(self, emotions: Tensor, causes: Tensor, gold: Tensor) -> Tensor:
        """The two auxiliary tasks that every one of these methods has."""
        emotion_loss = summed_loss(emotions, gold.any(2), self.real)
        return emotion_loss + summed_loss(causes, gold.any(1), self.real)


class Baseline(PairModel):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.clauses = ClauseVectors(settings, self.encoder.width)
        self.category = nn.Linear(WIDTH, max(len(self.categories), 1))

    @abstractmethod
    def loss(self, batch: Batch, gold: Tensor) -> Tensor: ...

    @abstractmethod
    def pair_scores(self, batch: Batch) -> Tensor:
        """From 0 to 1."""

    def losses(self, batch: Sequence[Unit]) -> Tensor:
        read = Batch(*self.clauses(encode_batch(self, batch)))
        gold = torch.zeros_like(read.within(0))
        categories = torch.full_like(read.real, -1, dtype=torch.long)
        for row, unit in enumerate(batch):
            for label in unit.document.labels:
                gold[row, label.emotion, label.cause] = True
                if label.category:
                    categories[row, label.emotion] = self.categories.index(label.category)
        known = categories >= 0
        logits = self.category(read.clauses[known])
        category = functional.cross_entropy(logits, categories[known], reduction="sum")
        return torch.stack([self.loss(read, gold), torch.zeros_like(category), category])

    @torch.no_grad()
    def probabilities(self, documents: Sequence[Clauses]) -> list[Prediction]:
        batch = self.pair_scores(Batch(*self.clauses(encode(self, documents))))
        predictions = []
        for padded, clauses in zip(batch, documents, strict=True):
            scores = padded[: len(clauses), : len(clauses)]
            kept = scores >= min(FLOOR, float(scores.max()))
            pairs = [scored_pair(e, c, scores[e, c].item()) for e, c in kept.nonzero().tolist()]
            predictions.append(Prediction(scores.amax(1).tolist(), scores.amax(0).tolist(), pairs))
        return predictions
