"""Text as token ids, and token ids of any length as windows that an encoder can read."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from emocause.nn.batching import windows
from emocause.nn.pretrained import Pretrained


class EncoderInput(NamedTuple):
    """`body` is cut into windows if need be; `prefix` and `suffix` frame every window."""

    prefix: Sequence[int]
    body: Sequence[int]
    suffix: Sequence[int] = ()
    segments: Sequence[int] = ()  # one per body token; the frame is segment 0


class TokenWindow(NamedTuple):
    """All that the encoder is given, and so all that its states depend on."""

    ids: tuple[int, ...]
    segments: tuple[int, ...]


class Tokens:
    def __init__(self, pretrained: Pretrained) -> None:
        self._tokenizer, self.window = pretrained.tokenizer, pretrained.window
        self.start: int = self._tokenizer.cls_token_id
        self.stop: int = self._tokenizer.sep_token_id
        self.unknown: int | None = self._tokenizer.unk_token_id
        self.knows = cache(lambda text: self.unknown not in self.ids([text])[0])

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        return list(self._tokenizer(list(texts), add_special_tokens=False, verbose=False).input_ids)

    def with_offsets(self, texts: Sequence[str]) -> list[tuple[list[int], list[tuple[int, int]]]]:
        """Per text, its token ids and where each token starts and ends in it."""
        found = self._tokenizer(
            list(texts), add_special_tokens=False, verbose=False, return_offsets_mapping=True
        )
        return list(zip(found.input_ids, found.offset_mapping, strict=True))

    def text(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids)))

    def framed(self, ids: Sequence[int]) -> EncoderInput:
        return EncoderInput([self.start], ids, [self.stop])

    def cut(self, item: EncoderInput) -> list[tuple[TokenWindow, slice]]:
        """Overlapping windows, each with the positions whose states it supplies."""
        cut: list[tuple[TokenWindow, slice]] = []
        room = self.window - len(item.prefix) - len(item.suffix)
        for span, owned in windows(len(item.body), room, room // 4):
            ids = (*item.prefix, *item.body[span.start : span.stop], *item.suffix)
            segments = (0,) * len(item.prefix) + tuple(item.segments[span.start : span.stop])
            shift = len(item.prefix) - span.start
            kept = slice(owned.start + shift if cut else 0, owned.stop + shift)
            cut.append((TokenWindow(ids, segments + (0,) * (len(ids) - len(segments))), kept))
        return cut
