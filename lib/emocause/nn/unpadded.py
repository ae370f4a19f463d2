"""BERT over sequences laid end to end. A CPU then trains on no padding, and in larger products."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor


def unpadded_states(
    bert: Any, ids: Sequence[Sequence[int]], segments: Sequence[Sequence[int]]
) -> list[Tensor]:
    """Per sequence, tokens × width: the states that `bert` would give it alone."""

    def end_to_end(rows: Iterable[Iterable[int]]) -> Tensor:
        return torch.tensor([list(chain(*rows))], device=bert.device)

    lengths = list(map(len, ids))
    (states,) = bert.embeddings(
        input_ids=end_to_end(ids),
        token_type_ids=end_to_end(segments),
        position_ids=end_to_end(map(range, lengths)),
    )
    for layer in bert.encoder.layer:
        states = layer.attention.output(_attended(layer.attention.self, states, lengths), states)
        states = layer.output(layer.intermediate(states), states)
    return list(states.float().split(lengths))


def _attended(attention: Any, states: Tensor, lengths: list[int]) -> Tensor:
    """Self-attention within each sequence. It is the only step in which tokens meet.

    It is written out, because the fused attention of `PackedLayer` would draw its own dropout.
    """

    def by_head(projected: Tensor) -> list[Tensor]:
        heads = projected.view(len(states), attention.num_attention_heads, -1)
        return [each.transpose(0, 1) for each in torch.split(heads, lengths)]

    queries = by_head(attention.query(states) * attention.scaling)
    keys, values = by_head(attention.key(states)), by_head(attention.value(states))
    mixed = [
        (attention.dropout((query @ key.mT).softmax(-1)) @ value).transpose(0, 1)
        for query, key, value in zip(queries, keys, values, strict=True)
    ]
    return torch.cat(mixed).flatten(1)
