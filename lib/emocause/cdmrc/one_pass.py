"""The one-pass reader: the encoder reads a document once; queries are asked of its clauses."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from emocause.cdmrc.clause_vectors import ClauseLayers, ClauseModel, Encoded
from emocause.cdmrc.int8 import Int8Encoder
from emocause.cdmrc.layers import (
    WIDTH,
    BiLSTM,
    padding_mask,
)
from emocause.cdmrc.losses import Answers
from emocause.cdmrc.queries import Kind, Query, query_text
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses, StateSource

MAX_OFFSET = 8


class Reading(NamedTuple):
    clauses: Tensor  # documents × clauses × width
    lengths: Tensor
    templates: Tensor  # a vector per kind of query


class Head(nn.Module):
    """All that is learnt on top of the encoder's states."""

    def __init__(self, settings: ModelSettings, encoder_width: int, categories: int) -> None:
        super().__init__()
        self.category = nn.Linear(WIDTH, max(categories, 1))
        self.clauses = ClauseLayers(settings, encoder_width)
        self.template = nn.Linear(encoder_width, 2 * WIDTH)
        self.target = nn.Linear(WIDTH, WIDTH)
        self.offset = nn.Embedding(2 * MAX_OFFSET + 1, WIDTH)
        self.context = BiLSTM()
        self.classify = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH // 2), nn.GELU(), nn.Linear(WIDTH // 2, 1)
        )

    def read(self, encoded: Encoded, templates: Tensor) -> Reading:
        lengths = torch.tensor(encoded.counts, device=templates.device)
        return Reading(self.clauses(encoded), lengths, self.template(templates))

    def ask(self, reading: Reading, queries: Tensor) -> Answers:
        """A row of `queries` is a document, a kind, and a target or -1."""
        documents, kinds, targets = queries.unbind(1)
        lengths = reading.lengths[documents]
        mask = padding_mask(lengths)
        clauses = reading.clauses[:, : mask.shape[1]].index_select(0, documents)
        template, gate = reading.templates[kinds].chunk(2, dim=1)
        has_target = (targets >= 0)[:, None]
        query = template + has_target * self.target(reading.clauses[documents, targets])
        # An offset means something else in each direction, so the template's words scale it.
        offsets = torch.arange(mask.shape[1], device=mask.device) - targets[:, None]
        place = self.offset(offsets.clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET)
        clauses = clauses + place * (has_target * gate)[:, None]
        states = self.context(torch.cat([query[:, None], clauses], 1), lengths + 1)
        query = (query + states[:, 0])[:, None].expand_as(clauses)
        clauses = clauses + states[:, 1:]
        logits = self.classify(torch.cat([clauses, query, clauses * query], -1)).squeeze(-1)
        return Answers(logits, self.category(clauses), mask)


class OnePassReader(ClauseModel, Reader):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.heads: Any = nn.ModuleList(
            Head(settings, self.encoder.width, len(self.categories)) for _ in range(settings.heads)
        )
        self._wordings = [(query_text(settings.language, settings.style, kind),) for kind in Kind]
        self._template_source = StateSource(self.encoder, settings.language, settings.frozen)
        self._template_states: Tensor | None = None

    def remember(self, documents: Sequence[Clauses], progress: bool = False) -> None:
        super().remember(documents, progress)
        self._template_source.remember(self._wordings)

    def read(self, documents: Sequence[Clauses]) -> list[Reading]:
        encoded, templates = self.encode(documents), self.templates()
        return [head.read(encoded, templates) for head in self.heads]

    def ask_heads(self, reading: list[Reading], queries: Sequence[Query]) -> list[Answers]:
        asked = self.as_rows(queries)
        return [head.ask(each, asked) for head, each in zip(self.heads, reading, strict=True)]

    def as_rows(self, queries: Sequence[Query]) -> Tensor:
        rows = [(q.document, q.kind, -1 if q.target is None else q.target) for q in queries]
        return torch.tensor(rows, device=self.device)

    @torch.no_grad()
    def attention(self, clauses: Clauses) -> list[list[tuple[str, float]]]:
        """Per clause, each token and its pooling weight, averaged over the heads."""
        encoded, decode = self.encode([clauses]), self.encoder.tokenizer.decode
        by_head = torch.stack([head.clauses.attention(encoded) for head in self.heads])
        weights = iter(by_head.mean(0).tolist())
        return [
            [(decode([id]), next(weights)) for id in ids] for ids in self.source.tokens(clauses)
        ]

    @torch.no_grad()
    def use_int8(self, typical: Clauses) -> None:
        """From now on encode in int8, with scales that suit `typical`. Training is then over."""
        self.templates()  # in float32, as their small differences are magnified
        self.encoder.model = None
        ids = [id for clause in self.source.tokens(typical) for id in clause]
        window = self.encoder.cut(self.source.framed(ids))[0].ids
        encoder = Int8Encoder(self.settings, window, self.adapters)
        self.source = StateSource(encoder, self.settings.language, frozen=True)

    def templates(self) -> Tensor:
        """The encoder's reading of the four templates: all that tells the queries apart."""
        if self._template_states is None or not self.settings.frozen:
            encoded = self._template_source.get(self._wordings)
            means = torch.stack([each.states.float().mean(0) for each in encoded]).to(self.device)
            # The templates differ in a word or two. Without their common part, that word counts.
            self._template_states = functional.layer_norm(means - means.mean(0), means.shape[1:])
        return self._template_states
