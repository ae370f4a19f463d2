"""Noticing a language that the multilingual encoder was never trained on."""

import pycld2
import regex

# XLM-R's languages (Conneau et al., 2020), by CLD2's codes; "un" is a text that CLD2 cannot place.
_KNOWN = frozenset(
    regex.findall(
        r"\w+",
        """af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha
        hi hr hu hy id is it iw ja jw ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my ne nl nn
        no om or pa pl ps pt ro ru sa sco sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz
        vi xh yi zh un""",
    )
)
_NO_WORD = regex.compile(
    r"<[^<>]*>|&\w+;|[@#]\w+|\S+://\S+|[^\p{L}\p{M}']+|(?<![\p{L}\p{M}])\p{M}+"
)
_SHARED_SCRIPT = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Arabic}\p{Devanagari}]")
_LEAST_LETTERS, _LEAST_PERCENT = 30, 90  # on less, CLD2 takes misspelt English for other languages


def unknown_language(text: str) -> str | None:
    """Why the text is not read, if it is clearly and wholly in such a language."""
    words = " ".join(_NO_WORD.sub(" ", text[:2000]).split())
    reliable, _, ((name, code, percent, _), *_) = pycld2.detect(words, isPlainText=True)
    # Where a script has one language, a word tells; a lone letter may be part of a face.
    least = _LEAST_LETTERS if _SHARED_SCRIPT.search(words) else 4
    clear = reliable and percent >= _LEAST_PERCENT and len(words) >= least
    if not clear or code.partition("-")[0] in _KNOWN:
        return None
    language = name.removeprefix("X_").replace("_", " ").title()
    return f"not read, as it seems to be in {language}, which the model does not know"
