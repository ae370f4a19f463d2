"""Noticing text that is not in a model's script."""

import warnings
from collections.abc import Iterable

import regex

from emocause.errors import ScriptWarning
from emocause.text.document import LANGUAGES, Language
from emocause.text.languages import PROFILES

_OTHER_SCRIPT = regex.compile(
    r"""
    # A lone letter is no word, but part of a face such as ¯\_(ツ)_/¯.
    (?=[\p{Hiragana}\p{Katakana}\p{Hangul}]) (?: (?<=\p{L})\p{L} | \p{L}(?=\p{L}) )
    | \p{Han} (?=\p{Han}{0,3}\p{Hiragana})  # Japanese writes its stems in Chinese characters
    | [^\P{L}\p{Latin}\p{Han}] (?:[^\P{L}\p{Latin}\p{Han}]|\p{M})+
    """,
    regex.VERBOSE,
)
_UNITS: dict[Language | None, regex.Pattern[str]] = {
    **{language: profile.script for language, profile in PROFILES.items()},
    None: _OTHER_SCRIPT,
}


def main_script(text: str, usual: Language = "en") -> Language | None:
    """The language in whose script most of the text is, if any. A tie goes to `usual`."""
    counts = {script: sum(1 for _ in unit.finditer(text)) for script, unit in _UNITS.items()}
    return max(counts, key=lambda script: (counts[script], script == usual))


def wrong_script(text: str, language: Language, suggest_model: bool = True) -> str | None:
    """What to tell the user, if most of the text is in another script."""
    if (script := main_script(text, language)) == language:
        return None
    reads = f"but this model reads {LANGUAGES[language]}"
    seems = (
        f"looks like {LANGUAGES[script]}" if script else "is in neither Latin nor Chinese script"
    )
    advice = f"; use the model {script or 'auto'!r} for it" if suggest_model else ""
    return f"some text {seems}, {reads}{advice}"


def warn_of_wrong_script(
    texts: Iterable[str], language: Language | None, suggest_model: bool = True
) -> None:
    for message in sorted(
        {wrong_script(text, language, suggest_model) or "" for text in texts if language} - {""}
    ):
        warnings.warn(message, ScriptWarning, stacklevel=3)
