"""The one-pass reader: the encoder reads a document once; queries are asked of its clauses."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from emocause.cdmrc.clause_vectors import ClauseVectors, Encoded, encode, encode_batch
from emocause.cdmrc.pair_model import Unit
from emocause.cdmrc.passages import Clauses
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.method.losses import Answers
from emocause.method.queries import Kind, Query, query_text
from emocause.nn.layers import WIDTH, BiLSTM, padding_mask

MAX_OFFSET = 8


class Reading(NamedTuple):
    clauses: Tensor  # documents × clauses × width
    lengths: Tensor
    templates: Tensor  # a vector per kind of query


class OnePassReader(Reader):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.clauses = ClauseVectors(settings, self.encoder.width)
        self.template = nn.Linear(self.encoder.width, 2 * WIDTH)
        self.target = nn.Linear(WIDTH, WIDTH)
        self.offset = nn.Embedding(2 * MAX_OFFSET + 1, WIDTH)
        self.context = BiLSTM()
        self.classify = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH // 2), nn.GELU(), nn.Linear(WIDTH // 2, 1)
        )
        self._wordings = [(query_text(settings.language, settings.style, kind),) for kind in Kind]
        self._template_states: Tensor | None = None

    def sequences(self, documents: Sequence[Clauses]) -> list[list[int]]:
        return super().sequences([*documents, *self._wordings])

    def read(self, documents: Sequence[Clauses]) -> Reading:
        return self.read_encoded(encode(self, documents))

    def read_encoded(self, encoded: Encoded) -> Reading:
        clauses, lengths = self.clauses(encoded)
        return Reading(clauses, lengths, self.template(self.template_states()))

    def losses(self, batch: Sequence[Unit]) -> Tensor:
        return self.losses_on(self.read_encoded(encode_batch(self, batch)), batch)

    def ask(self, reading: Reading, queries: Sequence[Query]) -> Answers:
        documents, kinds, targets = torch.tensor(
            [
                (each.document, each.kind, -1 if each.target is None else each.target)
                for each in queries
            ],
            device=self.device,
        ).unbind(1)
        lengths = reading.lengths[documents]
        mask = padding_mask(lengths)
        clauses = reading.clauses[:, : mask.shape[1]].index_select(0, documents)
        template, gate = reading.templates[kinds].chunk(2, dim=1)
        has_target = (targets >= 0)[:, None]
        query = template + has_target * self.target(reading.clauses[documents, targets])
        # An offset means something else in each direction, so the template's words scale it.
        offsets = torch.arange(mask.shape[1], device=self.device) - targets[:, None]
        place = self.offset(offsets.clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET)
        clauses = clauses + place * (has_target * gate)[:, None]
        states = self.context(torch.cat([query[:, None], clauses], 1), lengths + 1)
        query = (query + states[:, 0])[:, None].expand_as(clauses)
        clauses = clauses + states[:, 1:]
        logits = self.classify(torch.cat([clauses, query, clauses * query], -1)).squeeze(-1)
        return Answers(logits, self.category(clauses), mask)

    def quicken(self, typical: Sequence[int] | None) -> None:
        with torch.no_grad():
            self.template_states()  # in float32, as their small differences are magnified
        super().quicken(typical)

    def template_states(self) -> Tensor:
        """The encoder's reading of the four templates: all that tells the queries apart."""
        if self._template_states is None or not self.settings.has_fixed_states:
            encoded = self.encoder.states(super().sequences(self._wordings))
            means = torch.stack([states.mean(0) for states in encoded])
            # The templates differ in a word or two. Without their common part, that word counts.
            self._template_states = functional.layer_norm(means - means.mean(0), means.shape[1:])
        return self._template_states

    @torch.no_grad()
    def attention(self, clauses: Clauses) -> list[list[tuple[str, float]]]:
        """Per clause, each token and its pooling weight, averaged over the heads."""
        encoded, decode = encode(self, [clauses]), self.encoder.tokens.text
        heads = self.clauses.pool.weights(
            self.clauses.tokens(encoded), encoded.owners, len(clauses)
        )
        weights = iter(heads.mean(1).tolist())
        return [
            [(decode([id]), next(weights)) for id in ids] for ids in self.clause_tokens(clauses)
        ]
