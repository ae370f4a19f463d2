"""A text as the encoder is given it, and where each of those characters came from."""

import html
import unicodedata
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import regex

from emocause.nn.tokens import Tokens
from emocause.text.document import Language
from emocause.text.languages import PROFILES
from emocause.text.line_breaks import meant_line_breaks

_PLAIN_MARKS = str.maketrans("‘’“”\r\t\xa0", "''\"\"   ")
BREAK = " | "  # the tokenizer reads a line break as a space, which would run a list together
_BLOCKS = "p|div|br|li|ul|ol|dl|dt|dd|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|section"
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|img|code|pre|mark|html|body|o:p"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*+\s*/?>"""
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_ONE_WORD = regex.compile(rf"\W*+{_LETTER}++\W*+")
_STRETCH = regex.compile(r"(.)(?=\1\1)\1+", regex.IGNORECASE)
_CHANGED = regex.compile(
    rf"""
    (?P<block> (?: </?(?:{_BLOCKS}){_ATTRIBUTES} \s*+ )++ )
    | (?P<line> \n\s*+ )
    | (?P<entity> &(?:amp;)?\#?\w{{2,8}}; )
    | </?(?:{_INLINE}){_ATTRIBUTES} | <!--[^<>]*--> | [\p{{Emoji_Modifier}}\ufe0f]
    | (?P<picture> \p{{Extended_Pictographic}} )
    | (?<!{_LETTER}) (?P<long> {_LETTER}{{0,20}}? (?P<x>{_LETTER}) (?P=x){{2}} {_LETTER}*+ )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


class Plain(NamedTuple):
    source: str
    text: str
    starts: Sequence[int]  # for each character of `text`, its stretch of `source`
    ends: Sequence[int]


def plain(source: str, tokens: Tokens) -> Plain:
    """Without markup or stretched letters, and with signs for line breaks and unknown emoji."""
    given = folded(source, "en")
    if _ONE_WORD.fullmatch(source) and len(lower := given.text.lower()) == len(source):
        # With no context to help it, the encoder knows "terrible" and not "Terri" and "ble".
        given = given._replace(text=_fewest_tokens([given.text, lower], tokens))
    if not (matches := list(_CHANGED.finditer(given.text))):
        return given
    meant = set(meant_line_breaks(source))
    text, starts, ends, done = "", list[int](), list[int](), 0
    for match in matches:
        start, end = match.span()
        if match["block"] or match["line"]:
            inside = text.strip(BREAK) or source[done:start].strip()
            parts = inside and source[end:].strip() and (match["block"] or start + 1 in meant)
            words, end = BREAK if parts else " ", start
        elif match["entity"]:
            words = html.unescape(html.unescape(source[start:end])).translate(_PLAIN_MARKS)
            end = end if words.strip() else start
        elif picture := match["picture"]:
            name = f" {unicodedata.name(picture, '').lower()} "
            words = picture if tokens.knows(picture) else name
        else:
            words = _unstretched(match["long"], tokens) if match["long"] else ""
        text += given.text[done:start] + words
        starts += [*range(done, start), *[start] * len(words)]
        ends += [*range(done + 1, start + 1), *[end] * len(words)]
        done = match.end()
        if ends and not words and not match[0].startswith("<"):
            ends[-1] = done  # a skin tone stays with its emoji
    rest = range(done, len(source))
    return Plain(source, text + given.text[done:], [*starts, *rest], ends + [x + 1 for x in rest])


def _unstretched(word: str, tokens: Tokens) -> str:
    """The spelling that makes the fewest tokens: "haaate" as "hate", and "goood" as "good"."""
    parts = [  # the order settles a tie, and these letters often come in twos
        [part] if at % 2 == 0 else [part * 2, part] if part.lower() in "eflos" else [part, part * 2]
        for at, part in enumerate(_STRETCH.split(word, maxsplit=4))
    ]
    return _fewest_tokens([word, *map("".join, product(*parts))], tokens, str.lower)


def _fewest_tokens(spellings: list[str], tokens: Tokens, read: Callable[[str], str] = str) -> str:
    sizes = list(map(len, tokens.ids(list(map(read, spellings)))))
    return spellings[sizes.index(min(sizes))]


def folded(source: str, language: Language) -> Plain:
    """In the letters and marks that an encoder knows best. Every character keeps its place."""
    text = source.translate(_PLAIN_MARKS)
    changed = PROFILES[language].fold(text)
    text = changed if len(changed) == len(text) else text
    return Plain(source, text, range(len(text)), range(1, len(text) + 1))
