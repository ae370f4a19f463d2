"""All that differs by language.

The Chinese corpus has no punctuation, and the English one is pre-tokenised (`could n't`) with
most marks dropped. `tidy` brings them and raw prose to what they have in common.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import opencc
import regex

from emocause.text.document import Language

_SPLIT_CLITIC = regex.compile(r"(?<=\w) +(n't|' ?(?:s|d|m|ll|ve|re))\b", regex.IGNORECASE)
_ENGLISH_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_ENGLISH_TOKEN = regex.compile(
    rf"{_ENGLISH_WORD}(?:(?:['-]|(?<=\d)[.,:/](?=\d)){_ENGLISH_WORD})*|(?P<mark>[.,;:!?])|&"
)

_CHINESE_DROPPED = regex.compile(r"(?!(?<=\d)\.\d)[^\p{L}\p{N}\s]")
_CHINESE_SPACE = regex.compile(r"(?<![a-z]) | (?![a-z])")


@dataclass(frozen=True)
class LanguageProfile:
    script: regex.Pattern[str]  # matches a word, or a character that says about as much
    tidy: Callable[[str], str]
    fold: Callable[[str], str]  # for text read as written: the letters that the encoder knows
    words: Callable[[str], list[str]]  # of a tidy text; what a keyword is made of
    longest_keyword: int  # a longer one is a fragment of a sentence, which never recurs
    space: str
    comma: str
    stop: str
    encoder: tuple[str, str]  # the default one's name on the hub, and its commit


def _tidy_english(text: str) -> str:
    """Words, with at most one mark between two of them. Quotes, brackets and emoji go."""
    if text.isupper() and len(text) > 1:
        text = text.lower()  # the corpus is in sentence case, and capitals tokenise badly
    text = _SPLIT_CLITIC.sub(lambda match: match[1].replace(" ", ""), text)
    words: list[str] = []
    mark = ""
    for token in _ENGLISH_TOKEN.finditer(text):
        if token["mark"]:
            mark = mark or token[0]
            continue
        if words:
            words[-1] += mark
        words.append(token[0])
        mark = ""
    return " ".join(words)


def _tidy_chinese(text: str) -> str:
    """Simplified characters, digits and lower-case Latin words; no marks and no spaces."""
    text = " ".join(_CHINESE_DROPPED.sub("", text.lower()).split())
    return str(_simplifier().convert(_CHINESE_SPACE.sub("", text)))


@cache
def _simplifier() -> Any:
    return opencc.OpenCC("t2s")


PROFILES: dict[Language, LanguageProfile] = {
    "en": LanguageProfile(
        script=regex.compile(r"\p{Latin}+"),
        tidy=_tidy_english,
        fold=lambda text: text.lower() if text.isupper() else text,
        words=lambda text: [word.strip(".,;:!?") for word in text.split()],
        longest_keyword=3,
        space=" ",
        comma=",",
        stop=".",
        encoder=("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
    ),
    "zh": LanguageProfile(
        script=regex.compile(r"\p{Han}"),
        tidy=_tidy_chinese,
        fold=lambda text: str(_simplifier().convert(text.lower())),
        words=list,
        longest_keyword=6,
        space="",
        comma="，",
        stop="。",
        encoder=("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea"),
    ),
}
