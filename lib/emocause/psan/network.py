"""The pyramid salient-aware network: words, then units, then the message."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from emocause.nn.layers import BiLSTM
from emocause.psan.detector import Detector, Layout, Output
from emocause.psan.settings import DetectorSettings

HEADS = 2


class SelfAttention(nn.Module):
    """One layer, with sinusoidal positions. Each word attends where `visible` allows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inputs, self.output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)
        self.rates: Tensor
        self.register_buffer("rates", 1e4 ** -(torch.arange(0, width, 2) / width), False)

    def forward(self, words: Tensor, places: Tensor, visible: Tensor) -> Tensor:
        angles = places[..., None] * self.rates
        words = words + torch.cat([angles.sin(), angles.cos()], -1)
        query, key, value = self.inputs(words).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, visible[:, None])
        states: Tensor = self.norm(words + self.output(mixed.transpose(1, 2).flatten(2)))
        return states


class GraphConvolution(nn.Module):
    """Equation 5: the mean over a word and its neighbours, a linear map, and ReLU."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))

    def forward(self, states: Tensor, adjacency: Tensor) -> Tensor:
        looped = adjacency + torch.eye(adjacency.shape[-1], device=adjacency.device)
        normalised = looped / looped.sum(-1, keepdim=True)
        for layer in self.layers:
            states = layer(normalised @ states).relu()
        return states


class PSAN(Detector):
    def __init__(self, settings: DetectorSettings, vocabulary: Sequence[str]) -> None:
        super().__init__(settings, vocabulary)
        width = settings.width
        self.encode = SelfAttention(width)
        if settings.unit_vector == "graph":
            self.graph = GraphConvolution(width, settings.depth)
        if settings.combine == "attention":
            self.bilinear = nn.Linear(width, width, bias=False)
        elif settings.combine == "sequence":
            self.sequence = BiLSTM(width, width)
        self.classify = nn.Linear(width, 1)  # a two-way softmax is a sigmoid of the difference

    def judge(self, words: Tensor, layout: Layout) -> Output:
        in_message, in_unit = self.encoded(words, layout)
        whole = mean_over(layout.real_words[:, None], in_message)  # Equation 6
        units, attention = self._unit_vectors(in_unit, layout), None
        vectors = torch.cat([whole, units], 1)
        real = nn.functional.pad(layout.real_units, (1, 0), value=True)
        if self.settings.combine == "attention":  # Equations 7 to 10
            attention = self._attention(whole, vectors).masked_fill(~real, -torch.inf)
            message = (attention.softmax(1)[:, None] @ vectors)[:, 0]
        elif self.settings.combine == "sequence":
            message = self.sequence.final(units, layout.real_units.sum(1))
        else:
            message = mean_over(real[:, None], vectors)[:, 0]
        return Output(self.classify(self.dropout(message))[:, 0], attention)

    def _attention(self, whole: Tensor, vectors: Tensor) -> Tensor:
        """Equations 7 and 8. Unscaled, the softmax saturates, and the units get no gradient."""
        scores: Tensor = (self.bilinear(whole) * vectors).sum(-1)
        return scores / math.sqrt(self.settings.width) if self.settings.scaled_attention else scores

    def encoded(self, words: Tensor, layout: Layout) -> tuple[Tensor, ...]:
        """Every word twice: as a part of its message, and as a part of its unit alone."""
        groups = layout.real_words[:, None].float(), layout.members.float()
        visible = torch.cat([each.mT @ each for each in groups]).bool()
        places = visible.tril(-1).sum(-1)
        visible |= torch.eye(words.shape[1], dtype=torch.bool, device=words.device)  # for padding
        return tuple(self.encode(words.repeat(2, 1, 1), places, visible).chunk(2))

    def _unit_vectors(self, states: Tensor, layout: Layout) -> Tensor:
        if self.settings.unit_vector == "mean":
            return mean_over(layout.members, states)
        if self.settings.unit_vector == "graph":
            states = self.graph(states, layout.adjacency)
        return states.take_along_dim(layout.roots[..., None], 1)


def mean_over(members: Tensor, states: Tensor) -> Tensor:
    return members.float() @ states / members.sum(-1, keepdim=True).clamp(min=1)
