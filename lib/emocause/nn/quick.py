"""Backbones for inference alone, which give up a little precision for speed."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from emocause.nn import devices, int8
from emocause.nn.backbone import TOKENS_PER_BATCH, AdaptedBackbone, Backbone, FrozenBackbone
from emocause.nn.batching import map_batches
from emocause.nn.packed import PackedLayer
from emocause.nn.tokens import TokenWindow


def quickened(backbone: Backbone, typical: TokenWindow | None) -> Backbone:
    """The quickest that is sound here. `backbone` is used up."""
    if devices.is_accelerator(backbone.place.device):
        return HalfBackbone(backbone)
    if typical and int8.available() and isinstance(backbone, FrozenBackbone | AdaptedBackbone):
        return Int8Backbone(backbone, typical)
    return backbone


class HalfBackbone(Backbone):
    """Matrix products in float16."""

    def __init__(self, exact: Backbone) -> None:
        super().__init__(exact.pretrained, exact.layers)
        self.exact, self.place = exact, exact.place

    @torch.no_grad()
    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        with torch.autocast(self.place.device.type, torch.float16):
            return list(self.exact(windows))


class Int8Backbone(Backbone):
    """Matrix products in int8, over windows laid end to end. `typical` sets the scales."""

    @torch.no_grad()
    def __init__(self, exact: FrozenBackbone | AdaptedBackbone, typical: TokenWindow) -> None:
        super().__init__(exact.pretrained, exact.layers)
        exact.pretrained.check_layered()
        model, layers = exact.dismantled()
        self._embeddings: Any = model.embeddings.forward  # not a submodule, so never saved
        self._layers: list[PackedLayer] = []
        states = self._embedded(typical)
        for layer in layers:  # one at a time, so that each reuses the memory of the last
            self._layers.append(PackedLayer(layer))
            states = _quantise(self._layers[-1], states)

    @torch.no_grad()
    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        def run(batch: list[TokenWindow]) -> Sequence[Tensor]:
            lengths = [len(each.ids) for each in batch]
            states = torch.cat(list(map(self._embedded, batch)))
            for layer in self._layers:
                states = layer(states, lengths)
            return list(states.split(lengths))

        return map_batches(run, windows, [len(each.ids) for each in windows], TOKENS_PER_BATCH)

    def _embedded(self, window: TokenWindow) -> Tensor:
        states: Tensor = self._embeddings(torch.tensor([window.ids]))[0]
        return states


def _quantise(layer: PackedLayer, typical: Tensor) -> Tensor:
    """Turn `layer` to int8, given one typical window. Returns what it made of that before."""
    seen: list[Tensor] = []
    hooks = [
        product.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
        for product in layer.products
    ]
    made: Tensor = layer(typical, [len(typical)])
    for hook in hooks:
        hook.remove()
    layer.products = nn.ModuleList(map(int8.Int8Linear, layer.products, seen))
    return made
