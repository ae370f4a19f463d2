"""The everyday model: an encoder and the span network, from documents to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import nn

from emocause.method.decoding import Prediction
from emocause.nn.batching import map_batches
from emocause.nn.encoder import Encoder
from emocause.nn.layers import owners_of
from emocause.spans.candidates import span_predictions
from emocause.spans.excerpts import excerpts, joined
from emocause.spans.network import FirstTurn, SpanNetwork
from emocause.spans.pieces import Pieces, cut_into_pieces
from emocause.text.document import Document, Language

CHARACTERS_PER_BATCH = 4000


@dataclass(frozen=True)
class SpanSettings:
    language: Language
    encoder: str
    revision: str | None
    layer: int
    longest: int  # the most characters in an excerpt
    adapted_layers: int = 0  # the top layers in use that have LoRA
    dropout: float = 0.3


class SpanModel(nn.Module):
    def __init__(self, settings: SpanSettings, categories: Sequence[str]) -> None:
        super().__init__()
        self.settings, self.language = settings, settings.language
        self.categories = tuple(categories)
        self.encoder = Encoder(settings.encoder, settings.layer, settings.revision)
        self.network = SpanNetwork(self.encoder.width, len(categories), settings.dropout)
        adapted = settings.adapted_layers
        self.adapters = self.encoder.adapt(adapted) if adapted else nn.ModuleList()

    def pieces(self, texts: Sequence[str]) -> list[Pieces]:
        return cut_into_pieces(self.encoder, texts, self.language)

    def first_turn(self, passages: Sequence[Pieces]) -> FirstTurn:
        """A word's state is the sum of its tokens' states, which the network normalises."""
        tokens = torch.cat(self.encoder.states([each.ids for each in passages]))
        sizes = [size for each in passages for size in each.sizes]
        words = tokens.new_zeros(len(sizes), tokens.shape[1])
        words = words.index_add(0, owners_of(sizes, tokens.device), tokens)
        return self.network.first_turn(words, [len(each.sizes) for each in passages])

    @torch.no_grad()
    def predict(self, documents: Sequence[Document], progress: bool = False) -> list[Prediction]:
        """Only a document's text and clauses are read, so no label can reach a prediction."""
        self.eval()
        # Excerpts overlap, so cutting a text that is only a little too long would double its cost.
        longest = self.settings.longest
        plans = [excerpts(document, longest, slack=longest * 2 // 3) for document in documents]
        texts = [
            document.text[span.start : span.stop]
            for document, plan in zip(documents, plans, strict=True)
            for span, _ in plan
        ]
        sizes = list(map(len, texts))
        parts = iter(map_batches(self._read, texts, sizes, CHARACTERS_PER_BATCH, progress))
        return [joined(zip(plan, islice(parts, len(plan)), strict=True)) for plan in plans]

    def _read(self, texts: list[str]) -> list[Prediction]:
        passages = self.pieces(texts)
        if not (worded := [each for each in passages if each.ids]):
            return [Prediction(spans=[]) for _ in texts]
        places = [each.places for each in worded]
        read = iter(
            span_predictions(self.network, self.first_turn(worded), places, self.categories)
        )
        return [next(read) if each.ids else Prediction(spans=[]) for each in passages]
