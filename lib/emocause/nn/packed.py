"""BERT's layers over windows laid end to end: no padding, and no window sees another."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class PackedLayer(nn.Module):
    """A pretrained layer, for inference. Its four `products` are there to be replaced."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self.heads: int = attention.num_attention_heads
        self.activation = layer.intermediate.intermediate_act_fn
        self.norms = nn.ModuleList([layer.attention.output.LayerNorm, layer.output.LayerNorm])
        self.products = nn.ModuleList(
            [
                _joined([attention.query, attention.key, attention.value]),
                layer.attention.output.dense,
                layer.intermediate.dense,
                layer.output.dense,
            ]
        )
        self.requires_grad_(False)

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        """`states` is tokens × width, and `lengths` divides it into windows."""
        project, merge, widen, narrow = self.products
        alike = [(len(list(same)), length) for length, same in groupby(lengths)]
        parts = project(states).split([count * length for count, length in alike])
        attended = torch.cat(list(map(self._attend, parts, alike)))
        states = self.norms[0](states + merge(attended))
        made: Tensor = self.norms[1](states + narrow(self.activation(widen(states))))
        return made

    def _attend(self, windows: Tensor, shape: tuple[int, int]) -> Tensor:
        """Neighbours of one length attend in one call."""
        parts = windows.view(*shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*parts)
        return attended.transpose(1, 2).reshape(len(windows), -1)


def _joined(parts: Sequence[nn.Linear]) -> nn.Linear:
    linear = nn.Linear(parts[0].in_features, len(parts) * parts[0].out_features, device="meta")
    linear.weight = nn.Parameter(torch.cat([each.weight for each in parts]))
    linear.bias = nn.Parameter(torch.cat([each.bias for each in parts]))
    return linear
