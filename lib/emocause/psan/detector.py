"""What PSAN and its baselines share: the input layer, a batch's layout and prediction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from emocause.nn.backbone import TOKENS_PER_BATCH
from emocause.nn.batching import map_batches
from emocause.psan.message import Message
from emocause.psan.settings import DetectorSettings
from emocause.psan.words import ContextualWords, StaticWords

THRESHOLD = 0.5


class Layout(NamedTuple):
    members: Tensor  # messages × units × words: whether the word is in the unit
    adjacency: Tensor  # messages × words × words, without self-loops
    roots: Tensor  # messages × units

    @property
    def real_words(self) -> Tensor:
        return self.members.any(1)

    @property
    def real_units(self) -> Tensor:
        return self.members.any(2)


class Output(NamedTuple):
    logits: Tensor  # by message, of being causal
    attention: Tensor | None = None  # logits by message and unit; the message itself comes first


class Verdict(NamedTuple):
    score: float
    attention: list[float]  # as `Output` has it; empty if the model has none

    @property
    def shares(self) -> list[float]:
        """Of the attention that goes to units."""
        return torch.tensor(self.attention[1:]).softmax(0).tolist()

    @property
    def unit(self) -> int:
        return int(np.argmax(self.attention[1:]))


class Detector(nn.Module, ABC):
    def __init__(self, settings: DetectorSettings, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, tuple(vocabulary)
        static = settings.words == "static"
        self.words = StaticWords(settings, vocabulary) if static else ContextualWords(settings)
        self.dropout = nn.Dropout(settings.dropout)

    @abstractmethod
    def judge(self, words: Tensor, layout: Layout) -> Output: ...

    def forward(self, messages: Sequence[Message]) -> Output:
        words = self.words(messages)
        return self.judge(self.dropout(words), layout_of(messages, words.device))

    def encoded_once(self, messages: Sequence[Message]) -> AbstractContextManager[None]:
        """For a block that reads these messages many times."""
        if isinstance(self.words, StaticWords) or self.settings.adapted_layers:
            return nullcontext()
        return self.words.encoder.cached(self.words.sequences(messages))

    @torch.no_grad()
    def verdicts(self, messages: Sequence[Message]) -> list[Verdict]:
        def judged(batch: list[Message]) -> list[Verdict]:
            logits, attention = self(batch)
            weights = [[]] * len(batch) if attention is None else attention.tolist()
            rows = zip(batch, logits.sigmoid().tolist(), weights, strict=True)
            return [Verdict(score, row[: 1 + len(each.units)]) for each, score, row in rows]

        self.eval()
        return map_batches(judged, messages, [len(m.words) for m in messages], TOKENS_PER_BATCH)


def layout_of(messages: Sequence[Message], device: torch.device) -> Layout:
    words, units = max(len(m.words) for m in messages), max(len(m.units) for m in messages)
    members = np.zeros((len(messages), units, words), bool)
    adjacency = np.zeros((len(messages), words, words), np.float32)
    roots = np.zeros((len(messages), units), np.int64)
    for row, message in enumerate(messages):
        members[row, message.owners, range(len(message.words))] = True
        roots[row, : len(message.units)] = message.roots
        for word, head in message.edges:
            adjacency[row, word, head] = adjacency[row, head, word] = 1
    return Layout(*(torch.from_numpy(each).to(device) for each in (members, adjacency, roots)))
