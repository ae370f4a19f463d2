"""A pretrained encoder: token ids in, token states out, at any length."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from emocause.errors import EmocauseError
from emocause.nn import int8
from emocause.nn.batching import by_budget, map_batches, windows
from emocause.nn.devices import mixed_precision
from emocause.nn.dropout import QuickDropout
from emocause.nn.lora import LowRank
from emocause.nn.pretrained import Pretrained
from emocause.nn.state_cache import StateCache
from emocause.nn.unpadded import unpadded_states

TOKENS_PER_BATCH = 1024
_BERT_LAYERED = ("bert", "roberta", "xlm-roberta")  # those whose layers can be run one by one


class EncoderInput(NamedTuple):
    """`body` is cut into windows if need be; `prefix` and `suffix` frame every window."""

    prefix: Sequence[int]
    body: Sequence[int]
    suffix: Sequence[int] = ()
    segments: Sequence[int] = ()  # one per body token; the frame is segment 0


class FramedWindow(NamedTuple):
    ids: tuple[int, ...]
    segments: list[int]
    kept: slice  # the positions whose states this window supplies


class Encoder(nn.Module):
    """The first `layer` layers of a hub model or of a local folder.

    A frozen one loads its weights at first use, and keeps them outside the module tree: they are
    never trained, never in dropout mode and never saved.
    """

    def __init__(
        self, name: str, layer: int | None = None, revision: str | None = None, frozen: bool = True
    ) -> None:
        super().__init__()
        self.pretrained = Pretrained(name, revision)
        self.tokenizer, self.revision = self.pretrained.tokenizer, self.pretrained.revision
        self.depth: int = self.pretrained.config.num_hidden_layers
        self.layer = self.depth if layer is None else layer
        if not 1 <= self.layer <= self.depth:
            raise EmocauseError(f"{name} has layers 1 to {self.depth}, not {layer}")
        self.width: int = self.pretrained.config.hidden_size
        self.window = self.pretrained.window
        self.start, self.stop = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        self.frozen = frozen
        self.mixed = True  # whether a GPU may use 16-bit products
        self.mixed_on_cpu = False  # whether a CPU may, in training
        self.unpadded = False  # whether a CPU trains a plain BERT without padding
        self.model: Any = None if frozen else self.pretrained.model(self.layer)
        self._adapted_layers = 0
        self._adapters: dict[nn.Linear, LowRank] = {}
        self._held: dict[tuple[int, ...], Tensor] = {}
        self._place: Tensor  # moves with the module that owns this one
        self.register_buffer("_place", torch.empty(0), persistent=False)

    @property
    def device(self) -> torch.device:
        return self._place.device

    @property
    def in_int8(self) -> bool:
        return isinstance(vars(self).get("_frozen_model"), int8.Int8Layers)

    @cached_property
    def _frozen_model(self) -> Any:
        return self.pretrained.model(self.layer)

    def load(self) -> Any:
        """The layers that are in use."""
        model = self._frozen_model if self.frozen else self.model
        return model if next(model.parameters()).device == self.device else model.to(self.device)

    def tokenise(self, pieces: Sequence[str]) -> list[list[int]]:
        return list(self.tokenizer(list(pieces), add_special_tokens=False, verbose=False).input_ids)

    def tokenise_with_offsets(
        self, texts: Sequence[str]
    ) -> list[tuple[list[int], list[tuple[int, int]]]]:
        """Per text, its token ids and where each token starts and ends in it."""
        found = self.tokenizer(
            list(texts), add_special_tokens=False, verbose=False, return_offsets_mapping=True
        )
        return list(zip(found.input_ids, found.offset_mapping, strict=True))

    def states(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """Per sequence, tokens × width. Each is read between [CLS] and [SEP]."""
        distinct = list(dict.fromkeys(map(tuple, sequences)))
        found = [states[1:] for states in self([self._framed(ids) for ids in distinct])]
        if not self._learns:  # rounded as in the cache, so that a hit and a miss agree
            found = [states.half().float() for states in found]
        by_ids = dict(zip(distinct, found, strict=True))
        return [by_ids[tuple(ids)] for ids in sequences]

    def forward(self, inputs: Sequence[EncoderInput]) -> list[Tensor]:
        """Per input, the states of its prefix (as the first window saw it) and its whole body."""
        cuts = list(map(self._cut, inputs))
        with torch.set_grad_enabled(torch.is_grad_enabled() and self._learns):
            read = self._read_unpadded if self._skips_padding else self._read
            states = iter(read(list(chain(*cuts))))
        return [torch.cat([next(states)[each.kept] for each in cut]) for cut in cuts]

    @contextmanager
    def cached(self, sequences: Iterable[Sequence[int]], progress: bool = False) -> Iterator[None]:
        """In this block, the frozen layers' states of these sequences come from the disk cache."""
        before = self._held
        try:
            if self.frozen and not self.in_int8:
                self._held = before | self._through_cache(sequences, progress)
            yield
        finally:
            self._held = before

    def adapt(self, layers: int, rank: int = 16) -> nn.ModuleList:
        """Put LoRA on the top layers. The caller holds the new weights, and so saves them."""
        self._check_layered()
        self._adapted_layers = layers
        top = self.load().requires_grad_(False).encoder.layer[self.layer - layers :]
        linears = [each for each in top.modules() if isinstance(each, nn.Linear)]
        self._adapters = {linear: LowRank(linear, rank) for linear in linears}
        return nn.ModuleList(self._adapters.values())

    def quantise(self, typical: Sequence[int]) -> None:
        """Read in int8 from now on, where that is sound, with scales that suit these token ids."""
        self._check_layered()
        if self.frozen and self.device.type == "cpu" and int8.available():
            self._adapted_layers = 0
            window = self._cut(self._framed(typical))[0]
            vars(self)["_frozen_model"] = int8.Int8Layers(self.load(), window.ids, self._adapters)

    @property
    def _learns(self) -> bool:
        return not self.frozen or self._adapted_layers > 0

    @property
    def _skips_padding(self) -> bool:
        able = self.device.type == "cpu" and self.pretrained.config.model_type == "bert"
        return self.unpadded and able and self.training and not self.frozen

    def _dropout(self) -> AbstractContextManager[Any]:
        if self.frozen or not self.mixed_on_cpu or self.device.type != "cpu":
            return nullcontext()
        # Fused attention would draw its own dropout.
        self.model.set_attn_implementation("eager" if self.training else "sdpa")
        return QuickDropout()

    def _check_layered(self) -> None:
        if self.pretrained.config.model_type not in _BERT_LAYERED:
            raise EmocauseError(
                f"{self.pretrained.name} is of the kind {self.pretrained.config.model_type!r}, "
                f"and this model needs an encoder of one of these: {', '.join(_BERT_LAYERED)}"
            )

    def _framed(self, ids: Sequence[int]) -> EncoderInput:
        return EncoderInput([self.start], ids, [self.stop])

    def _cut(self, item: EncoderInput) -> list[FramedWindow]:
        cut: list[FramedWindow] = []
        room = self.window - len(item.prefix) - len(item.suffix)
        for span, owned in windows(len(item.body), room, room // 4):
            ids = (*item.prefix, *item.body[span.start : span.stop], *item.suffix)
            segments = [0] * len(item.prefix) + list(item.segments[span.start : span.stop])
            shift = len(item.prefix) - span.start
            kept = slice(owned.start + shift if cut else 0, owned.stop + shift)
            cut.append(FramedWindow(ids, segments + [0] * (len(ids) - len(segments)), kept))
        return cut

    def _through_cache(
        self, sequences: Iterable[Sequence[int]], progress: bool
    ) -> dict[tuple[int, ...], Tensor]:
        frozen_layers = self.layer - self._adapted_layers
        cache = StateCache(self.pretrained.fingerprint, frozen_layers)
        held, missing = {}, {}
        for ids in dict.fromkeys(map(tuple, sequences)):
            for window in (cut := self._cut(self._framed(ids))):
                states = (
                    self._held[window.ids] if window.ids in self._held else cache.get(window.ids)
                )
                if states is None:
                    missing[ids] = cut
                else:
                    held[window.ids] = states

        def run(batch: list[FramedWindow]) -> Iterable[Tensor]:
            return self._run(batch, slice(frozen_layers) if self._adapted_layers else None)

        cuts, groups = (
            list(missing.values()),
            by_budget([len(s) + 2 for s in missing], TOKENS_PER_BATCH),
        )
        for group in tqdm(groups, "encoding", unit="batch", disable=not (progress and groups)):
            batch = [window for at in group for window in cuts[at]]
            with torch.no_grad():
                made = map_batches(run, batch, [len(w.ids) for w in batch], TOKENS_PER_BATCH)
            for window, states in zip(batch, made, strict=True):
                held[window.ids] = cache.put(window.ids, states[: len(window.ids)])
        return held

    def _read(self, cut: list[FramedWindow]) -> list[Tensor]:
        def batched(chosen: list[FramedWindow], layers: slice | None) -> Iterator[Tensor]:
            sizes = [len(each.ids) for each in chosen]
            return iter(
                map_batches(lambda batch: self._run(batch, layers), chosen, sizes, TOKENS_PER_BATCH)
            )

        hits = [each for each in cut if each.ids in self._held]
        fresh = batched([each for each in cut if each.ids not in self._held], None)
        if self._adapted_layers:
            known = batched(hits, slice(self.layer - self._adapted_layers, None))
        else:
            known = (self._held[each.ids].to(self.device, torch.float32) for each in hits)
        return [next(known if each.ids in self._held else fresh) for each in cut]

    def _read_unpadded(self, cut: list[FramedWindow]) -> list[Tensor]:
        ids, segments = [each.ids for each in cut], [each.segments for each in cut]
        with mixed_precision(self.device, self.mixed, self.mixed_on_cpu), self._dropout():
            return unpadded_states(self.load(), ids, segments)

    def _run(self, batch: list[FramedWindow], layers: slice | None) -> Iterable[Tensor]:
        """Through the whole model, or some of its layers. Upper ones start from held states."""
        model = self.load()
        if self.in_int8:
            return list(model([each.ids for each in batch]))

        def padded(rows: Iterable[Sequence[int] | Tensor], value: int = 0) -> Tensor:
            tensors = list(map(torch.as_tensor, rows))
            return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.device)

        tokens = {"input_ids": padded((each.ids for each in batch), self.tokenizer.pad_token_id)}
        if getattr(model.config, "type_vocab_size", 0) > 1:
            tokens["token_type_ids"] = padded(each.segments for each in batch)
        mask = padded([1] * len(each.ids) for each in batch)
        with mixed_precision(self.device, self.mixed, self.mixed_on_cpu):
            if layers is None:
                with self._dropout():
                    states: Tensor = model(**tokens, attention_mask=mask).last_hidden_state
                return states.float()
            if layers.start is None:
                states = model.embeddings(**tokens)
            else:
                states = padded(self._held[each.ids] for each in batch).float()
            for layer in model.encoder.layer[layers]:
                states = layer(states, mask.bool()[:, None, None])
        return states.float()
