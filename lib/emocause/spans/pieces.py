"""A text as the encoder's token ids, and as the words at which a span may start or end."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from emocause.nn.tokens import Tokens
from emocause.spans.plain import Plain

QUESTION_END = 24  # of a longer question, this many tokens are read from each end
# Two characters of one word, or of one emoji. In a script without spaces, each token is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNBROKEN = regex.compile(
    rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}\ufe0f]][[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
    r"|.[\p{M}\p{EMod}\u200d\u0e33]|[\u200d\u0e40-\u0e44].",  # and Thai vowels on either side
    regex.V1,
)
# As models of format 3 learnt it, which saw only English and Chinese.
_UNBROKEN_IN_FORMAT_3 = regex.compile(
    r"[[\p{L}\p{N}]--\p{Han}]{2}|.[\p{M}\p{EMod}\u200d]|\u200d.", regex.V1
)


class Pieces(NamedTuple):
    ids: list[int]
    asked: int  # the tokens at the start that are the question's
    sizes: list[int]  # tokens in each word of the text
    places: list[tuple[int, int]]  # each word's characters; none, for white space


def cut_into_pieces(
    tokens: Tokens, texts: Sequence[Plain], questions: Sequence[str | None] | None
) -> list[Pieces]:
    """As in CD-MRC, a question goes before its passage. A model that reads none is given None."""
    within = _UNBROKEN_IN_FORMAT_3 if questions is None else _UNBROKEN
    questions = questions or [None] * len(texts)
    before = {each: _question(tokens, each) for each in set(questions)}
    # With a space before it, the first word has the tokens that it has elsewhere.
    encoded = tokens.with_offsets([" " + each.text for each in texts])
    return [
        Pieces(before[asked] + ids, len(before[asked]), *_words(text, offsets, within))
        for text, asked, (ids, offsets) in zip(texts, questions, encoded, strict=True)
    ]


def _question(tokens: Tokens, question: str | None) -> list[int]:
    if not question:
        return []
    (ids,) = tokens.ids([" " + question])
    return [*ids[:QUESTION_END], *ids[QUESTION_END:][-QUESTION_END:], tokens.stop]


def _words(
    given: Plain, offsets: list[tuple[int, int]], within: regex.Pattern[str]
) -> tuple[list[int], list[tuple[int, int]]]:
    if not given.text.strip():
        return [], []
    sizes: list[int] = []
    places: list[tuple[int, int]] = []
    for first, last in offsets:
        start, end = max(first - 1, 0), max(last - 1, 0)
        reached = places[-1][1] if places else -1
        unbroken = start == reached > 0 and within.match(given.text, start - 1)
        one_emoji = reached > 0 and given.starts[end - 1] < given.ends[reached - 1]  # its name
        if start < reached or unbroken or one_emoji:
            sizes[-1] += 1
            places[-1] = places[-1][0], max(end, reached)
        else:
            sizes.append(1)
            places.append((start, end))
    return sizes, [_in_source(given, *place) for place in places]


def _in_source(given: Plain, start: int, end: int) -> tuple[int, int]:
    """Without white space, and empty for a word that stands for a line break."""
    held = [at for at in range(start, end) if not given.text[at].isspace()]
    if not held:
        return (given.starts[min(start, len(given.text) - 1)],) * 2
    return given.starts[held[0]], given.ends[held[-1]]
