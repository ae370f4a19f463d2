"""The cross reader of section 3.4: query and document pass through the encoder together."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from emocause.cdmrc.passages import Clauses
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.method.losses import Answers
from emocause.method.queries import Query, query_text
from emocause.nn.layers import WIDTH, AttentionPool, BiLSTM, owners_of, padding_mask
from emocause.nn.tokens import EncoderInput
from emocause.text.normalise import normalise


class CrossReader(Reader):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__(settings, categories)
        self.pool = AttentionPool(self.encoder.width)
        # Not in the paper's text, but in its code, and needed to arrive at its 0.40M parameters.
        self.project = nn.Linear(self.encoder.width, WIDTH)
        self.context = BiLSTM()
        self.classify = nn.Linear(2 * WIDTH, 2)

    def sequences(self, documents: Sequence[Clauses]) -> list[list[int]]:
        return []  # every pass of the encoder depends on its query

    def read(self, documents: Sequence[Clauses]) -> list[list[str]]:
        return [[normalise(text, self.settings.language) for text in each] for each in documents]

    def ask(self, reading: list[list[str]], queries: Sequence[Query]) -> Answers:
        units = [self.units(reading[query.document], query) for query in queries]
        tokens = torch.cat(self.encoder(list(map(self.joined, units))))
        sizes = [len(unit) for unit in chain(*units)]
        pooled = self.pool(tokens, owners_of(sizes, self.device), len(sizes))
        counts = [len(each) for each in units]
        rows = pad_sequence(self.project(self.dropout(pooled)).split(counts), batch_first=True)
        lengths = torch.tensor(counts, device=self.device)
        states = self.context(rows, lengths)
        clauses = states[:, 1:]
        # Equations 3 to 6. A two-way softmax is the sigmoid of the difference of its logits.
        with_query = torch.cat([clauses, states[:, :1].expand_as(clauses)], -1)
        no, yes = self.classify(with_query).unbind(-1)
        return Answers(yes - no, self.category(clauses), padding_mask(lengths - 1))

    def units(self, clauses: list[str], query: Query) -> list[list[int]]:
        """The query and then each clause, every one between its own [CLS] and [SEP]."""
        tokens, settings = self.encoder.tokens, self.settings
        target = "" if query.target is None else clauses[query.target]
        words = query_text(settings.language, settings.style, query.kind, target)
        question, *body = tokens.ids([words, *clauses])
        # The query is repeated in every window, so a very long one gives up its middle.
        # The target clause still stands whole in the document.
        end = tokens.window // 4
        if len(question) > 2 * end:
            question = question[:end] + question[-end:]
        return [[tokens.start, *ids, tokens.stop] for ids in (question, *body)]

    def joined(self, units: list[list[int]]) -> EncoderInput:
        """A query and its clauses as one input."""
        question, *clauses = units
        turns = 2 if self.settings.segments == "alternating" else 1
        segments = [index % turns for index, clause in enumerate(clauses) for _ in clause]
        return EncoderInput(question, list(chain(*clauses)), segments=segments)
