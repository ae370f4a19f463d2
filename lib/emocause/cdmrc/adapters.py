"""LoRA (Hu et al., 2022) on the encoder's top layers. The layers below stay cached."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from emocause.cdmrc.devices import mixed_precision
from emocause.cdmrc.encoder import Encoder, EncoderInput, stitched
from emocause.cdmrc.packed import PACKABLE, PackedLayer, linear_of
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses, StateSource, TokenStates
from emocause.errors import EmocauseError

RANK = 16


class LowRank(nn.Module):
    """A learnt change to one matrix product. It starts as none."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.down = nn.Linear(inputs, RANK, bias=False)
        self.up = nn.Linear(RANK, outputs, bias=False)
        nn.init.zeros_(self.up.weight)

    def attach(self, linear: Any) -> None:
        """As a hook, so that the encoder stays out of the saved model."""
        linear.register_forward_hook(lambda _, given, made: made + self.up(self.down(given[0])))

    def merged(self, linear: Any) -> nn.Linear:
        return linear_of(linear.weight + self.up.weight @ self.down.weight, linear.bias)


class Adapters(nn.Module):
    def __init__(self, settings: ModelSettings, config: Any) -> None:
        super().__init__()
        if config.model_type not in PACKABLE:
            raise EmocauseError(f"only BERT and RoBERTa can be adapted, not {config.model_type}")
        self.settings = settings
        width, wide = config.hidden_size, config.intermediate_size
        shapes = [(width, 3 * width), (width, width), (width, wide), (wide, width)]
        self.changes = nn.ModuleList(
            LowRank(*shape) for _ in range(settings.adapted_layers) for shape in shapes
        )

    def merge_into(self, layers: list[PackedLayer]) -> None:
        """Write the changes into the top ones of `layers`."""
        changes: Any = iter(self.changes)
        for layer in layers[-self.settings.adapted_layers :]:
            layer.products = nn.ModuleList(next(changes).merged(each) for each in layer.products)

    @cached_property
    def layers(self) -> list[PackedLayer]:
        settings = self.settings
        model = Encoder(settings.encoder, settings.layer, settings.revision).load()
        layers = [PackedLayer(each) for each in model.encoder.layer[-settings.adapted_layers :]]
        changes: Any = iter(self.changes)
        for product in chain(*(layer.products for layer in layers)):
            next(changes).attach(product)
        return layers


class AdaptedSource(StateSource):
    """Caches every window of the lower layers whole, and runs the adapted ones when asked."""

    def __init__(self, lower: Encoder, adapters: Adapters) -> None:
        super().__init__(lower, adapters.settings.language, frozen=True)
        self.adapters = adapters

    def get(self, documents: Sequence[Clauses]) -> list[TokenStates]:
        lower, device = super().get(documents), next(self.adapters.parameters()).device
        cuts = [self.encoder.cut(self.framed(range(sum(each.lengths)))) for each in lower]
        sizes = [len(row.ids) for row in chain(*cuts)]
        states = torch.cat([each.states for each in lower]).to(device, torch.float32)
        layers = self.adapters.layers
        with mixed_precision(device, self.encoder.mixed):
            for layer in layers:
                states = layer(states, sizes)
        upper = stitched(cuts, states.split(sizes))
        return [
            TokenStates(made[1:], each.lengths) for made, each in zip(upper, lower, strict=True)
        ]

    def _cache_name(self) -> str:
        return f"{super()._cache_name()}-windows"

    def _read(self, inputs: list[EncoderInput]) -> list[Tensor]:
        cuts = list(map(self.encoder.cut, inputs))
        read = iter(self.encoder.read(list(chain(*cuts))))
        return [torch.cat([next(read) for _ in rows]) for rows in cuts]
