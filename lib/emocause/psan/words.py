"""The input layer: messages in, a vector for each word out."""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from emocause.nn.encoder import Encoder
from emocause.nn.layers import owners_of
from emocause.nn.pretrained import Pretrained
from emocause.psan.message import Message
from emocause.psan.settings import DetectorSettings
from emocause.psan.static_vectors import Glove, ReducedTable

Found = TypeVar("Found")


def plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).replace("’", "'")


class StaticWords(nn.Module):
    """Fixed vectors, plus a learnt correction for each word of the vocabulary."""

    def __init__(self, settings: DetectorSettings, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self._source = (
            Glove(Path(settings.glove))
            if settings.glove
            else ReducedTable(Pretrained(settings.encoder, settings.revision), settings.width)
        )
        self._ids = {word: id for id, word in enumerate(vocabulary, 1)}
        self._looked_up = _once_each(self._look_up)
        self.correction = nn.Embedding(len(vocabulary) + 1, self._source.width, padding_idx=0)
        nn.init.zeros_(self.correction.weight)
        fits = self._source.width == settings.width
        self.project = nn.Identity() if fits else nn.Linear(self._source.width, settings.width)

    def forward(self, messages: Sequence[Message]) -> Tensor:
        found = list(map(self._looked_up, messages))
        fixed, ids = (
            pad_sequence(list(column), batch_first=True).to(self.correction.weight.device)
            for column in zip(*found, strict=True)
        )
        vectors: Tensor = self.project(fixed + self.correction(ids))
        return vectors

    def _look_up(self, message: Message) -> tuple[Tensor, Tensor]:
        words = [plain(token).lower() for token in message.tokens]
        return self._source(words), torch.tensor([self._ids.get(word, 0) for word in words])


class ContextualWords(nn.Module):
    """The encoder reads the message, and a word is the mean of its pieces' states."""

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__()
        self.encoder = Encoder(
            settings.encoder, settings.layer, settings.revision, adapted=settings.adapted_layers
        )
        self.norm = nn.LayerNorm(self.encoder.width, elementwise_affine=False)
        self.dropout = nn.Dropout(settings.dropout)
        self.project = nn.Linear(self.encoder.width, settings.width)
        self._tokens = _once_each(lambda message: self.encoder.tokens.ids(_as_typed(message)))

    def sequences(self, messages: Sequence[Message]) -> list[list[int]]:
        return [list(chain(*self._tokens(each))) for each in messages]

    def forward(self, messages: Sequence[Message]) -> Tensor:
        pieces = self.norm(torch.cat(self.encoder.states(self.sequences(messages))))
        sizes, device = [len(ids) for each in messages for ids in self._tokens(each)], pieces.device
        sums = pieces.new_zeros(len(sizes), pieces.shape[1])
        sums = sums.index_add(0, owners_of(sizes, device), pieces)
        means = sums / torch.tensor(sizes, device=device).clamp(min=1)[:, None]
        words = self.project(self.dropout(means)).split([len(each.words) for each in messages])
        return pad_sequence(list(words), batch_first=True)


def _once_each(look_up: Callable[[Message], Found]) -> Callable[[Message], Found]:
    """Training meets a message in every epoch. What is found goes when the message does."""
    known = WeakKeyDictionary[Message, Found]()
    return lambda each: known[each] if each in known else known.setdefault(each, look_up(each))


def _as_typed(message: Message) -> tuple[str, ...]:
    """The words, each with a space if it had one. The first is given one too."""
    return tuple(
        " " * (not start or message.text[start - 1].isspace()) + plain(token)
        for (start, _), token in zip(message.words, message.tokens, strict=True)
    )
