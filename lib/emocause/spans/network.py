"""Both turns over spans, on the encoder's states of a passage's words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from emocause.method.losses import Answers
from emocause.nn.layers import WIDTH, BiLSTM, padding_mask
from emocause.spans.tagging import TAGS, Run

WORD_WIDTH = 256
FARTHEST_SPAN = 4
GAPS = (0, 1, 2, 3, 5, 8, 13, 21, 34)  # words between two spans, in classes
MASKS = 64


class FirstTurn(NamedTuple):
    words: Tensor  # passages × words × width
    mask: Tensor
    tags: Tensor  # passages × words × tags, as log probabilities
    feeling: Tensor  # per passage, the logit that it has any finding


class SpanNetwork(nn.Module):
    def __init__(self, width: int, categories: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.word = nn.Linear(width, WORD_WIDTH)
        self.word_context = BiLSTM(WORD_WIDTH, WORD_WIDTH)
        self.tag = nn.Linear(WORD_WIDTH, len(TAGS))
        self.feeling = nn.Linear(WORD_WIDTH, 2)  # a word's attention score, and its vote
        self.span = nn.Linear(3 * WORD_WIDTH, WIDTH)
        self.role = nn.Embedding(2, WIDTH)
        self.span_context = BiLSTM()
        self.asks, self.answers = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.offset = nn.Embedding(2 * FARTHEST_SPAN + 1, WIDTH)
        self.gap = nn.Embedding(len(GAPS) + 1, WIDTH)
        self.classify = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH // 2), nn.GELU(), nn.Linear(WIDTH // 2, 1)
        )
        self.category = nn.Linear(WIDTH + WORD_WIDTH, max(categories, 1))
        for embedding in (self.role, self.offset, self.gap):
            nn.init.normal_(embedding.weight, std=0.3)

    def first_turn(self, states: Tensor, counts: list[int]) -> FirstTurn:
        """`states` has a row for each word of each passage, and `counts` divides them."""
        states = functional.layer_norm(states, states.shape[1:])
        lengths = torch.tensor(counts, device=states.device)
        vectors = functional.gelu(self.word(self._dropped(states)))
        rows = pad_sequence(list(vectors.split(counts)), batch_first=True)
        words = self._dropped(rows + self.word_context(rows, lengths))
        mask = padding_mask(lengths)
        scores, votes = self.feeling(words).unbind(-1)
        feeling = (scores.masked_fill(~mask, -torch.inf).softmax(1) * votes).sum(1)
        return FirstTurn(words, mask, self.tag(words).log_softmax(-1), feeling)

    def second_turn(self, words: Tensor, runs: Sequence[Sequence[Run]]) -> Answers:
        """A query for each span: which spans of the other role go with it, or does it stand alone?

        Every passage must have a span. `categories` has each span's own vote.
        """
        device = words.device
        places = pad_sequence([torch.tensor(each) for each in runs], batch_first=True).to(device)
        first, stop, is_cue = places.unbind(-1)
        lengths = torch.tensor(list(map(len, runs)), device=device)
        at = torch.arange(words.shape[1], device=device)
        inside = ((first[..., None] <= at) & (at < stop[..., None])).to(words.dtype)
        mean = inside @ words / inside.sum(-1, keepdim=True).clamp(min=1)
        ends = [words.take_along_dim(end[..., None], 1) for end in (first, (stop - 1).clamp(min=0))]
        spans = functional.gelu(self.span(torch.cat([mean, *ends], -1))) + self.role(is_cue)
        spans = self.dropout(spans + self.span_context(spans, lengths))
        categories = self.category(torch.cat([spans, mean], -1))

        real = padding_mask(lengths)
        passage, target = real.nonzero().unbind(1)
        offsets = torch.arange(spans.shape[1], device=device) - target[:, None]
        gaps = torch.maximum(
            first[passage] - stop[passage, target, None],
            first[passage, target, None] - stop[passage],
        )
        query = self.asks(spans)[passage, target, None]
        answer = (
            self.answers(spans)[passage]
            + self.offset(offsets.clamp(-FARTHEST_SPAN, FARTHEST_SPAN) + FARTHEST_SPAN)
            + self.gap(torch.bucketize(gaps, torch.tensor(GAPS, device=device)))
        )
        joined = torch.cat([answer, query.expand_as(answer), answer * query], -1)
        allowed = (is_cue[passage] != is_cue[passage, target, None]) | (offsets == 0)
        return Answers(
            self.classify(joined).squeeze(-1), categories[passage], allowed & real[passage]
        )

    def _dropped(self, values: Tensor) -> Tensor:
        """Dropout by a few masks dealt at random: drawing one for each word is slow on a CPU."""
        if not self.training:
            return values
        masks: Tensor = self.dropout(values.new_ones(MASKS, values.shape[-1]))
        return values * masks[torch.randint(MASKS, values.shape[:-1], device=values.device)]
