"""The one-pass reader: the encoder reads a document once; queries are asked of its clauses."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from emocause.cdmrc.keywords import FEATURES
from emocause.cdmrc.layers import (
    WIDTH,
    AttentionPool,
    BiLSTM,
    max_per_clause,
    owners_of,
    padding_mask,
)
from emocause.cdmrc.queries import Kind, Query, query_text
from emocause.cdmrc.reader import Answers, Example, Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses, StateSource

TOKEN_WIDTH = 256
ATTENTION_HEADS = 2
MAX_OFFSET = 8


class Reading(NamedTuple):
    clauses: Tensor  # documents × clauses × width
    lengths: Tensor
    templates: Tensor  # a vector per kind of query


class OnePassReader(Reader):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.source = StateSource(self.encoder, settings.language, settings.frozen)
        self.token = nn.Linear(self.encoder.width, TOKEN_WIDTH)
        self.pool = AttentionPool(TOKEN_WIDTH, ATTENTION_HEADS)
        self.project = nn.Linear((ATTENTION_HEADS + 1) * TOKEN_WIDTH, WIDTH)
        self.keyword = nn.Linear(FEATURES, WIDTH, bias=False) if settings.keywords else None
        self.document_context = BiLSTM()
        self.template = nn.Linear(self.encoder.width, 2 * WIDTH)
        self.target = nn.Linear(WIDTH, WIDTH)
        self.offset = nn.Embedding(2 * MAX_OFFSET + 1, WIDTH)
        self.context = BiLSTM()
        self.classify = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH // 2), nn.GELU(), nn.Linear(WIDTH // 2, 1)
        )
        self._wordings = [(query_text(settings.language, settings.style, kind),) for kind in Kind]
        self._template_states: Tensor | None = None
        self._training_features: dict[Clauses, Tensor] = {}

    def prepare(self, examples: Sequence[Example]) -> None:
        if self.keyword is None:
            return
        self.keywords.learn(list({id(source): source for _, source in examples}.values()))
        self._training_features = {
            document.texts: torch.tensor(self.keywords.features(document.texts, leave_out=source))
            for document, source in examples
        }

    def remember(self, documents: Sequence[Clauses], progress: bool = False) -> None:
        self.source.remember([*documents, *self._wordings], progress)

    def forget(self) -> None:
        self.source.forget()
        self._training_features.clear()

    def read(self, documents: Sequence[Clauses]) -> Reading:
        tokens, owners, count = self._tokens(documents)
        pooled = [self.pool(tokens, owners, count), max_per_clause(tokens, owners, count)]
        vectors = self.project(self.dropout(torch.cat(pooled, 1)))
        if self.keyword is not None:
            features = torch.cat([self._keyword_features(each) for each in documents])
            vectors = vectors + self.keyword(features.to(self.device))
        counts = [len(each) for each in documents]
        rows = pad_sequence(vectors.split(counts), batch_first=True)
        lengths = torch.tensor(counts, device=self.device)
        clauses = self.dropout(rows + self.document_context(rows, lengths))
        return Reading(clauses, lengths, self.template(self._templates()))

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

    def attention(self, clauses: Clauses) -> list[list[tuple[str, float]]]:
        """Per clause, each token and its pooling weight, averaged over the heads."""
        with torch.no_grad():
            weights = iter(self.pool.weights(*self._tokens([clauses])).mean(1).tolist())
        decode = self.encoder.tokenizer.decode
        return [
            [(decode([id]), next(weights)) for id in ids] for ids in self.source.tokens(clauses)
        ]

    def _tokens(self, documents: Sequence[Clauses]) -> tuple[Tensor, Tensor, int]:
        encoded = self.source.get(documents)
        states = torch.cat([each.states for each in encoded]).to(self.device, torch.float32)
        sizes = [size for each in encoded for size in each.lengths]
        tokens = functional.gelu(self.token(functional.layer_norm(states, states.shape[1:])))
        return tokens, owners_of(sizes, self.device), len(sizes)

    def _templates(self) -> Tensor:
        """The encoder's reading of the four templates: all that tells the queries apart."""
        if self._template_states is None or not self.settings.frozen:
            encoded = self.source.get(self._wordings)
            means = torch.stack([each.states.float().mean(0) for each in encoded]).to(self.device)
            # The templates differ in a word or two. Without their common part, that word counts.
            self._template_states = functional.layer_norm(means - means.mean(0), means.shape[1:])
        return self._template_states

    def _keyword_features(self, clauses: Clauses) -> Tensor:
        if self.training:
            return self._training_features[clauses]
        return torch.tensor(self.keywords.features(clauses))
