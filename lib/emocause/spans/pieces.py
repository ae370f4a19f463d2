"""A text as the encoder's token ids, and as the words at which a span may start or end."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from emocause.nn.encoder import Encoder
from emocause.text.document import Language
from emocause.text.languages import PROFILES

_PLAIN_MARKS = str.maketrans("‘’“”\r\t\xa0", "''\"\"   ")
# Two characters of one word, or of one emoji. Each Chinese character is a word.
_UNBROKEN = regex.compile(r"[[\p{L}\p{N}]--\p{Han}]{2}|.[\p{M}\p{EMod}\u200d]|\u200d.", regex.V1)


class Pieces(NamedTuple):
    ids: list[int]
    sizes: list[int]  # tokens in each word
    places: list[tuple[int, int]]  # each word's characters; none, for white space


def as_read(text: str, language: Language) -> str:
    """The forms that the encoder knows best. Every character keeps its place."""
    text = text.translate(_PLAIN_MARKS)
    plain = PROFILES[language].fold(text)
    return plain if len(plain) == len(text) else text


def cut_into_pieces(encoder: Encoder, texts: Sequence[str], language: Language) -> list[Pieces]:
    # With a space before it, the first word has the tokens that it has elsewhere.
    given = [" " + as_read(text, language) for text in texts]
    encoded = encoder.tokenise_with_offsets(given)
    return [_words(text, *each) for text, each in zip(texts, encoded, strict=True)]


def _words(text: str, ids: list[int], offsets: list[tuple[int, int]]) -> Pieces:
    sizes: list[int] = []
    places: list[tuple[int, int]] = []
    for first, last in offsets:
        start, end = max(first - 1, 0), max(last - 1, 0)
        reached = places[-1][1] if places else -1
        if start < reached or (start == reached > 0 and _UNBROKEN.match(text, start - 1)):
            sizes[-1] += 1
            places[-1] = places[-1][0], end
        else:
            sizes.append(1)
            places.append((start, end))
    return Pieces(ids, sizes, [_stripped(text, *place) for place in places])


def _stripped(text: str, start: int, end: int) -> tuple[int, int]:
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())
