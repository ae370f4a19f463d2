"""Backbones for inference alone, which give up a little precision for speed."""

import json
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from emocause.nn import devices, int8
from emocause.nn.backbone import AdaptedBackbone, Backbone, FrozenBackbone
from emocause.nn.packed import PackedLayer
from emocause.nn.pretrained import Pretrained
from emocause.nn.tokens import TokenWindow

_TOKENS = 1536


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
    """Matrix products in int8, over windows laid end to end. `typical` sets the scales.

    The pretrained weights must be one safetensors file, in float32.
    """

    @torch.no_grad()
    def __init__(self, exact: FrozenBackbone | AdaptedBackbone, typical: TokenWindow) -> None:
        super().__init__(exact.pretrained, exact.layers)
        exact.pretrained.check_layered()
        model, layers = exact.dismantled()
        self._embeddings: Any = model.embeddings.forward  # not a submodule, so never saved
        model.embeddings.word_embeddings = RowsOnDisk(exact.pretrained)
        self._layers: list[PackedLayer] = []
        states = self._embedded([typical])
        for layer in layers:  # one at a time, so that each reuses the memory of the last
            self._layers.append(PackedLayer(layer))
            states = _quantise(self._layers[-1], states)

    @torch.no_grad()
    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        made: dict[TokenWindow, Tensor] = {}
        ordered = sorted(set(windows), key=lambda each: (len(each.ids), each))
        # Nothing is padded, so a batch is filled to the brim: products are quickest on many rows.
        reached = accumulate(len(each.ids) for each in ordered)
        for _, group in groupby(zip(reached, ordered, strict=True), lambda x: x[0] // _TOKENS):
            batch = [window for _, window in group]
            lengths = [len(each.ids) for each in batch]
            alike = groupby(batch, lambda each: len(each.ids))
            states = torch.cat([self._embedded(list(same)) for _, same in alike])
            for layer in self._layers:
                states = layer(states, lengths)
            made.update(zip(batch, states.split(lengths), strict=True))
        return [made[each] for each in windows]

    def _embedded(self, alike: list[TokenWindow]) -> Tensor:
        states: Tensor = self._embeddings(torch.tensor([each.ids for each in alike]))
        return states.flatten(0, 1)


class RowsOnDisk(nn.Module):
    """Word embeddings that are read when they are needed. XLM-R's would take 770 MB of memory."""

    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        file = pretrained.folder / "model.safetensors"
        with file.open("rb") as opened:
            size = int.from_bytes(opened.read(8), "little")
            header = json.loads(opened.read(size))
        table = next(x for name, x in header.items() if name.endswith("word_embeddings.weight"))
        self._file, self._width = file, table["shape"][1]
        self._start = 8 + size + table["data_offsets"][0]

    def forward(self, ids: Tensor) -> Tensor:
        rows = np.empty((ids.numel(), self._width), "<f4")
        with self._file.open("rb", buffering=0) as opened:
            for row, id in zip(rows, ids.flatten().tolist(), strict=True):
                opened.seek(self._start + id * row.nbytes)
                opened.readinto(row.data)
        return torch.from_numpy(rows).view(*ids.shape, self._width)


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
