"""An encoder and the span network: from documents of any length to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import regex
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
from emocause.spans.plain import folded, plain
from emocause.text.document import Document, Language

CHARACTERS_PER_BATCH = 6000
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_DENSITY = 3  # one of those characters makes about as many tokens as this many letters


@dataclass(frozen=True)
class SpanSettings:
    language: Language | None  # None: any that the encoder knows
    encoder: str
    revision: str | None
    layer: int
    longest: int  # the most characters in an excerpt
    adapted_layers: int = 0  # the top layers in use that have LoRA
    rank: int = 16
    dropout: float = 0.2
    # False in format 3, which reads no question, takes a text as typed, and refines no span.
    reads_context: bool = True
    calibration: Sequence[float] = ()  # see calibration.py; without it, a score is the turns' mean


class SpanReader(nn.Module):
    def __init__(self, settings: SpanSettings, categories: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        self.categories = tuple(categories)
        self.encoder = Encoder(
            settings.encoder,
            settings.layer,
            settings.revision,
            adapted=settings.adapted_layers,
            rank=settings.rank,
        )
        self.network = SpanNetwork(self.encoder.width, len(categories), settings.dropout)

    def longest(self, text: str) -> int:
        """The most characters in an excerpt of this text."""
        dense = len(_DENSE.findall(text)) / (len(text) or 1) * self.settings.reads_context
        return round(self.settings.longest / (1 + (_DENSITY - 1) * dense))

    def pieces(self, texts: Sequence[str], questions: Sequence[str | None]) -> list[Pieces]:
        tokens = self.encoder.tokens
        if self.settings.reads_context:
            return cut_into_pieces(tokens, [plain(x, tokens) for x in texts], questions)
        given = [folded(text, self.settings.language or "en") for text in texts]
        return cut_into_pieces(tokens, given, None)

    def first_turn(self, passages: Sequence[Pieces]) -> FirstTurn:
        """A word's state is the sum of its tokens' states, which the network normalises."""
        read = self.encoder.states([each.ids for each in passages])
        tokens = torch.cat([x[each.asked :] for x, each in zip(read, passages, strict=True)])
        sizes = [size for each in passages for size in each.sizes]
        words = tokens.new_zeros(len(sizes), tokens.shape[1])
        words = words.index_add(0, owners_of(sizes, tokens.device), tokens)
        return self.network.first_turn(words, [len(each.sizes) for each in passages])

    @torch.no_grad()
    def predict(self, documents: Sequence[Document], progress: bool = False) -> list[Prediction]:
        """Only the text, its clauses and its question are read, so no label can reach a result."""
        self.eval()
        # Excerpts overlap, so cutting a text that is only a little too long would double its cost.
        limits = [self.longest(each.text) for each in documents]
        plans = [excerpts(x, n, slack=n * 2 // 3) for x, n in zip(documents, limits, strict=True)]
        asked = [
            (document.text[span.start : span.stop], document.question)
            for document, plan in zip(documents, plans, strict=True)
            for span, _ in plan
        ]
        sizes = [len(text) + len(question or "") for text, question in asked]
        parts = iter(map_batches(self._read, asked, sizes, CHARACTERS_PER_BATCH, progress))
        return [joined(zip(plan, islice(parts, len(plan)), strict=True)) for plan in plans]

    def _read(self, asked: list[tuple[str, str | None]]) -> list[Prediction]:
        passages = self.pieces(*zip(*asked, strict=True))
        if not (worded := [each for each in passages if each.sizes]):
            return [Prediction(spans=[]) for _ in asked]
        turn, places = self.first_turn(worded), [each.places for each in worded]
        chosen = self.categories, self.settings.calibration, self.settings.reads_context
        read = iter(span_predictions(self.network, turn, places, *chosen))
        return [next(read) if each.sizes else Prediction(spans=[]) for each in passages]
