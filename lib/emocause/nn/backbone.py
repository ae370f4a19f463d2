"""An encoder's layers: frozen, frozen with LoRA on top, or fully trained."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from emocause.nn.batching import map_batches
from emocause.nn.devices import training_precision
from emocause.nn.lora import LowRank
from emocause.nn.pretrained import Pretrained
from emocause.nn.state_cache import StateCache
from emocause.nn.tokens import TokenWindow

TOKENS_PER_BATCH = 1024


class Backbone(nn.Module, ABC):
    """The first `layers` layers of a pretrained model: windows in, their tokens' states out."""

    learns = False

    def __init__(self, pretrained: Pretrained, layers: int) -> None:
        super().__init__()
        self.pretrained, self.layers = pretrained, layers
        self.place: Tensor  # moves with the module that owns this one
        self.register_buffer("place", torch.empty(0), persistent=False)

    @abstractmethod
    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]: ...

    @contextmanager
    def cached(self, windows: Sequence[TokenWindow], progress: bool = False) -> Iterator[None]:
        """In this block, what no training changes is kept on disk. `windows` are put there now."""
        yield

    def padded(self, rows: Iterable[Sequence[int] | Tensor], value: int = 0) -> Tensor:
        tensors = list(map(torch.as_tensor, rows))
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.place.device)

    def through(self, model: Callable[..., Any], batch: list[TokenWindow]) -> Tensor:
        given = {"attention_mask": self.padded([1] * len(each.ids) for each in batch)}
        if getattr(self.pretrained.config, "type_vocab_size", 0) > 1:
            given["token_type_ids"] = self.padded(each.segments for each in batch)
        ids = self.padded((each.ids for each in batch), self.pretrained.tokenizer.pad_token_id)
        states: Tensor = model(ids, **given).last_hidden_state
        return states


class TrainedBackbone(Backbone):
    learns = True

    def __init__(self, pretrained: Pretrained, layers: int) -> None:
        super().__init__(pretrained, layers)
        self.model = pretrained.model(layers)

    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        with training_precision(self.place.device):
            return _in_batches(lambda batch: self.through(self.model, batch), windows)


class FrozenBackbone(Backbone):
    """It loads its weights at first use, and keeps them outside the module tree.

    So they are never trained, never in dropout mode and never saved.
    """

    def __init__(self, pretrained: Pretrained, layers: int, loaded: Any = None) -> None:
        super().__init__(pretrained, layers)
        self._cache: StateCache | None = None
        self._load = cache(lambda: loaded or pretrained.model(layers).requires_grad_(False))

    def model(self) -> Any:
        model, device = self._load(), self.place.device
        return model if next(model.parameters()).device == device else model.to(device)

    @torch.no_grad()
    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        if self._cache is None:
            return self._computed(windows)
        found = {each: self._cache.get(each) for each in windows}
        missing = [each for each, states in found.items() if states is None]
        for window, states in zip(missing, self._computed(missing), strict=True):
            found[window] = self._cache.put(window, states)
        return [torch.as_tensor(found[each]).to(self.place.device).float() for each in windows]

    @contextmanager
    def cached(self, windows: Sequence[TokenWindow], progress: bool = False) -> Iterator[None]:
        before, stored = self._cache, StateCache(self.pretrained.fingerprint, self.layers)
        missing = [each for each in dict.fromkeys(windows) if each not in stored]

        def fill(batch: list[TokenWindow]) -> list[int]:
            return list(map(len, self(batch)))  # the states themselves would fill the memory

        try:
            self._cache = stored
            map_batches(fill, missing, [len(x.ids) for x in missing], TOKENS_PER_BATCH, progress)
            yield
        finally:
            self._cache = before

    def dismantled(self) -> tuple[Any, Iterator[Any]]:
        """The model, and its layers, each of which is taken out of it when its turn comes."""
        layers = self.model().encoder.layer
        return self.model(), (layers.pop(0) for _ in range(len(layers)))

    def _computed(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        return _in_batches(lambda batch: self.through(self.model(), batch), windows)


class AdaptedBackbone(Backbone):
    """A frozen backbone, and above it `adapted` layers of which only the LoRA weights learn."""

    learns = True

    def __init__(self, pretrained: Pretrained, layers: int, adapted: int, rank: int) -> None:
        super().__init__(pretrained, layers)
        pretrained.check_layered()
        model = pretrained.model(layers).requires_grad_(False)
        self.top = list(model.encoder.layer[layers - adapted :])  # a list is outside the tree
        del model.encoder.layer[layers - adapted :]
        self.lower = FrozenBackbone(pretrained, layers - adapted, model)
        self.adapters = nn.ModuleList(LowRank(linear, rank) for linear in _linears(self.top))

    def forward(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        below = dict(zip(windows, self.lower(windows), strict=True))
        if next(self.top[0].parameters()).device != self.place.device:
            nn.ModuleList(self.top).to(self.place.device)

        def upper(batch: list[TokenWindow]) -> Tensor:
            states = self.padded(below[each] for each in batch)
            mask = self.padded([1] * len(each.ids) for each in batch).bool()[:, None, None]
            for layer in self.top:
                states = layer(states, mask)
            return states

        with training_precision(self.place.device):
            return _in_batches(upper, windows)

    @contextmanager
    def cached(self, windows: Sequence[TokenWindow], progress: bool = False) -> Iterator[None]:
        with self.lower.cached(windows, progress):
            yield

    def dismantled(self) -> tuple[Any, Iterator[Any]]:
        """As a frozen one gives them, with LoRA merged into the top layers."""

        def merged() -> Iterator[Any]:
            while self.top:
                for linear in _linears(self.top[:1]):
                    self.adapters.pop(0).merge_into(linear)  # type: ignore[operator]
                yield self.top.pop(0)

        model, lower = self.lower.dismantled()
        return model, chain(lower, merged())


def _linears(layers: Iterable[nn.Module]) -> list[nn.Linear]:
    return [each for layer in layers for each in layer.modules() if isinstance(each, nn.Linear)]


def _in_batches(
    run: Callable[[list[TokenWindow]], Tensor], windows: Sequence[TokenWindow]
) -> list[Tensor]:
    sizes = [len(each.ids) for each in windows]
    made = map_batches(lambda batch: run(batch).float(), windows, sizes, TOKENS_PER_BATCH)
    return [states[:size] for states, size in zip(made, sizes, strict=True)]
