"""A pretrained encoder: its tokens and its backbone, which together read text of any length."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn

from emocause.errors import EmocauseError
from emocause.nn.backbone import AdaptedBackbone, Backbone, FrozenBackbone, TrainedBackbone
from emocause.nn.pretrained import Pretrained
from emocause.nn.quick import quickened
from emocause.nn.tokens import EncoderInput, Tokens


class Encoder(nn.Module):
    """The first `layer` layers of a hub model or of a local folder.

    Unless it is `frozen`, all of it learns. A frozen one may have LoRA on its top `adapted` layers.
    """

    def __init__(
        self,
        name: str,
        layer: int | None = None,
        revision: str | None = None,
        frozen: bool = True,
        adapted: int = 0,
        rank: int = 16,
    ) -> None:
        super().__init__()
        pretrained = Pretrained(name, revision)
        self.tokens, self.revision = Tokens(pretrained), pretrained.revision
        self.width: int = pretrained.config.hidden_size
        depth = pretrained.config.num_hidden_layers
        layers = depth if layer is None else layer
        if not max(adapted, 1) <= layers <= depth:
            raise EmocauseError(f"{name} has layers 1 to {depth}, not {layer}")
        self.backbone: Backbone
        if frozen and adapted:
            self.backbone = AdaptedBackbone(pretrained, layers, adapted, rank)
        else:
            self.backbone = (FrozenBackbone if frozen else TrainedBackbone)(pretrained, layers)

    @property
    def device(self) -> torch.device:
        return self.backbone.place.device

    def forward(self, inputs: Sequence[EncoderInput]) -> list[Tensor]:
        """Per input, the states of its prefix (as the first window saw it) and its whole body."""
        cuts = list(map(self.tokens.cut, inputs))
        states = iter(self.backbone([window for cut in cuts for window, _ in cut]))
        return [torch.cat([next(states)[kept] for _, kept in cut]) for cut in cuts]

    def states(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """Per sequence, tokens × width. Each is read between [CLS] and [SEP]."""
        distinct = list(dict.fromkeys(map(tuple, sequences)))
        found = [states[1:] for states in self(list(map(self.tokens.framed, distinct)))]
        if not self.backbone.learns:  # rounded as in the cache, so that a hit and a miss agree
            found = [states.half().float() for states in found]
        by_ids = dict(zip(distinct, found, strict=True))
        return [by_ids[tuple(ids)] for ids in sequences]

    def cached(
        self, sequences: Iterable[Sequence[int]] = (), progress: bool = False
    ) -> AbstractContextManager[None]:
        """For a block that reads texts again and again. `sequences` are encoded at once."""
        cuts = map(self.tokens.cut, map(self.tokens.framed, sequences))
        return self.backbone.cached([window for cut in cuts for window, _ in cut], progress)

    def quicken(self, typical: Sequence[int] | None) -> None:
        """Give up float32 and training: for float16 on a GPU, or for int8 on a CPU.

        int8 needs the token ids of a `typical` text, which set its scales.
        """
        cut = self.tokens.cut(self.tokens.framed(typical or ()))
        self.backbone = quickened(self.backbone, cut[0][0] if typical else None)
