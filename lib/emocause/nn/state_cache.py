"""A frozen encoder's states on disk, in half precision: one file to a window."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from emocause.nn.tokens import TokenWindow
from emocause.paths import atomically, cache_folder


class StateCache:
    def __init__(self, fingerprint: str, layer: int) -> None:
        self._folder = cache_folder() / "states" / f"{fingerprint}-layer{layer}"

    def __contains__(self, window: TokenWindow) -> bool:
        return self._path(window).exists()

    def get(self, window: TokenWindow) -> Tensor | None:
        try:
            return torch.from_numpy(np.load(self._path(window)))
        except (OSError, ValueError, EOFError):  # a file that was cut short is as good as none
            return None

    def put(self, window: TokenWindow, states: Tensor) -> Tensor:
        """Returns the states as `get` will give them."""
        rounded = states.half().cpu()
        with atomically(self._path(window)) as scratch, scratch.open("wb") as file:
            np.save(file, rounded.numpy())
        return rounded

    def _path(self, window: TokenWindow) -> Path:
        # Keyed by all that the encoder is given, so a change of text, tokenizer or segments misses.
        return self._folder / f"{hashlib.sha256(str(tuple(window)).encode()).hexdigest()[:32]}.npy"
