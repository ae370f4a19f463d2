"""A vector for each clause, in its context, from one pass of the encoder over the document."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from emocause.cdmrc.adapters import AdaptedSource, Adapters
from emocause.cdmrc.keywords import FEATURES
from emocause.cdmrc.layers import (
    WIDTH,
    AttentionPool,
    BiLSTM,
    max_per_clause,
    owners_of,
)
from emocause.cdmrc.model import Example, Model
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses, StateSource

TOKEN_WIDTH = 256
ATTENTION_HEADS = 2
MASKS = 32


class Encoded(NamedTuple):
    """A batch of documents, laid end to end."""

    states: Tensor  # tokens × the encoder's width, normalised
    owners: Tensor  # each token's clause
    counts: list[int]  # each document's number of clauses
    keywords: Tensor | None  # clauses × features


class ClauseLayers(nn.Module):
    def __init__(self, settings: ModelSettings, encoder_width: int) -> None:
        super().__init__()
        self.token = nn.Linear(encoder_width, TOKEN_WIDTH)
        self.pool = AttentionPool(TOKEN_WIDTH, ATTENTION_HEADS)
        self.project = nn.Linear((ATTENTION_HEADS + 1) * TOKEN_WIDTH, WIDTH)
        self.keyword = nn.Linear(FEATURES, WIDTH, bias=False) if settings.keywords else None
        self.document_context = BiLSTM()
        self.dropout = nn.Dropout(settings.dropout)
        self.state_dropout = settings.state_dropout

    def forward(self, encoded: Encoded) -> Tensor:
        """Documents × clauses × width."""
        tokens = self._tokens(encoded.states), encoded.owners, sum(encoded.counts)
        pooled = torch.cat([self.pool(*tokens), max_per_clause(*tokens)], 1)
        vectors = self.project(self.dropout(pooled))
        if self.keyword is not None:
            vectors = vectors + self.keyword(encoded.keywords)
        rows = pad_sequence(vectors.split(encoded.counts), batch_first=True)
        lengths = torch.tensor(encoded.counts, device=rows.device)
        made: Tensor = self.dropout(rows + self.document_context(rows, lengths))
        return made

    def attention(self, encoded: Encoded) -> Tensor:
        """Each token's pooling weight, averaged over the pools."""
        tokens = self._tokens(encoded.states)
        return self.pool.weights(tokens, encoded.owners, sum(encoded.counts)).mean(1)

    def _tokens(self, states: Tensor) -> Tensor:
        if self.training and self.state_dropout:
            # A few masks dealt at random: drawing one for every token would slow training by 20%.
            masks = functional.dropout(states.new_ones(MASKS, states.shape[1]), self.state_dropout)
            states = states * masks[torch.randint(MASKS, (len(states),), device=states.device)]
        return functional.gelu(self.token(states))


class ClauseModel(Model):
    """What a model needs in order to feed `ClauseLayers`."""

    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.adapters = Adapters(settings, self.encoder.config) if settings.adapted_layers else None
        self.source = (
            AdaptedSource(self.encoder, self.adapters)
            if self.adapters
            else StateSource(self.encoder, settings.language, settings.frozen)
        )
        self._training_features: dict[Clauses, Tensor] = {}

    def prepare(self, examples: Sequence[Example]) -> None:
        if not self.settings.keywords:
            return
        self.keywords.learn(list({id(source): source for _, source in examples}.values()))
        self._training_features = {
            document.texts: torch.tensor(self.keywords.features(document.texts, leave_out=source))
            for document, source in examples
        }

    def remember(self, documents: Sequence[Clauses], progress: bool = False) -> None:
        self.source.remember(documents, progress)

    def forget(self) -> None:
        self.source.forget()
        self._training_features.clear()

    def encode(self, documents: Sequence[Clauses]) -> Encoded:
        read, device = self.source.get(documents), self.device
        states = torch.cat([each.states for each in read]).to(device, torch.float32)
        features = map(self._keyword_features, documents)
        return Encoded(
            functional.layer_norm(states, states.shape[1:]),
            owners_of([size for each in read for size in each.lengths], device),
            [len(each) for each in documents],
            torch.cat(list(features)).to(device) if self.settings.keywords else None,
        )

    def _keyword_features(self, clauses: Clauses) -> Tensor:
        if self.training:
            return self._training_features[clauses]
        return torch.tensor(self.keywords.features(clauses))
