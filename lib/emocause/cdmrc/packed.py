"""BERT's layers over windows laid end to end: no padding, and no window sees another."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

PACKABLE = ("bert", "roberta")  # the model types whose layers are laid out so


class PackedLayer(nn.Module):
    """A pretrained layer, without dropout. Its four `products` are there to be replaced."""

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
        attended = torch.cat([self._attend(each) for each in project(states).split(lengths)])
        states = self.norms[0](states + merge(attended))
        made: Tensor = self.norms[1](states + narrow(self.activation(widen(states))))
        return made

    def _attend(self, window: Tensor) -> Tensor:
        parts = window.view(len(window), 3, self.heads, -1).permute(1, 2, 0, 3)
        if window.requires_grad:  # on a CPU, the fused kernel's backward pass is the slower
            queries, keys, values = parts.contiguous()
            attended = (queries @ keys.mT / keys.shape[-1] ** 0.5).softmax(-1) @ values
        else:
            attended = functional.scaled_dot_product_attention(*parts[:, None])[0]
        joined: Tensor = attended.transpose(0, 1).flatten(1)
        return joined


def linear_of(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    linear.weight, linear.bias = nn.Parameter(weight, False), nn.Parameter(bias, False)
    return linear


def _joined(parts: Sequence[nn.Linear]) -> nn.Linear:
    weights = torch.cat([each.weight.detach() for each in parts])
    return linear_of(weights, torch.cat([each.bias.detach() for each in parts]))
