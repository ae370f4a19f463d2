"""Cutting prose into clauses where the corpora cut it, with exact offsets.

Both corpora cut at commas, semicolons and sentence ends, and neither at colons, dashes or "、".
The marks of different scripts do not collide, so one rule serves all, and mixed text too.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex

from emocause.text.document import MAX_CLAUSE_CHARACTERS, Clause
from emocause.text.line_breaks import meant_line_breaks

# Text without any mark is cut at a space near here, so that a clause stays a readable unit.
RUN_ON = MAX_CLAUSE_CHARACTERS // 10

_EMOJI = r"\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}"
_CLOSERS = r"(?:[”’」』）》】)\]]|[\"'](?![\p{L}\p{N}]))*"
_CUT = regex.compile(
    rf"""
    (?P<address> (?:https?://|www\.) [!-~]{{0,2000}} [A-Za-z0-9/] )
    | (?: \.{{2,}} | [;；!！?？。｡…،؛؟۔।॥] | (?<=\p{{Hiragana}})、
        | (?<!\d)[,，] | [,，](?!\d) | (?<=\d)[,，](?!\d{{3}}(?!\d))
        | (?P<stop> [.．] (?= [\s\p{{Han}}"'”’」)\]{_EMOJI}] | $ ) )
        | (?<=[\p{{Han}}\p{{Hiragana}}\p{{Hangul}}])[.．]
        | (?<=\p{{Ll}}{{2}})\.(?=\p{{Lu}}\p{{Ll}}) )
      [;；!！?？。…؟]* {_CLOSERS}
    | (?<=[{_EMOJI}]\uFE0F?) [ ]+ (?=\p{{Lu}}\p{{Ll}}|I\b|\p{{Han}})
    | (?<=\p{{Han}}{{4}}) [ \t\u3000]+ (?=\p{{Han}}{{4}})
    | (?<=\p{{Thai}}{{4}})(?<!\u0e46) [ ]+ (?=\p{{Thai}}{{4}})  # Thai ends a clause with a space
    """,
    regex.VERBOSE,
)

# What stands before a full stop that may not end the sentence.
_TITLE = regex.compile(
    r"(?ir)(?<![\w'’])(?:mrs?|ms|dr|prof|rev|capt|col|lt|sgt|gov|sen|messrs|mme|mt|vs|cf|e\.g|i\.e)$"
)
_SHORT_FORM = regex.compile(
    r"(?r)(?<![\w'’])(?:[A-HJ-Z]|(?:\p{L}{1,2}\.)+\p{L}|St|Gen|[JS]r|Inc|Ltd|Co|Corp|Ave|Rd"
    r"|(?i:etc|approx|dept|jan|feb|apr|aug|sept?|oct|nov|dec|lbs?|oz|ft|hrs?|mins?|al))$"
)
_BEFORE_NUMBER = regex.compile(r"(?ir)\b(?:nos?|figs?|vol|pp?|ch|mar|ju[nl])$")
_LIST_NUMBER = regex.compile(r"(?r)(?:^|\n)[ \t]*\d{1,2}$")
_SENTENCE_OPENER = regex.compile(
    r"\W*(?:\p{Han}|(?:I|He|She|It|We|They|You|The|An?|This|That|There|Then|But|And|So|My|Our"
    r"|His|Her|Their|When|After|Now|In|On|At|If|As|No|What|Everyone|Nobody)\b(?!\.))"
)
_NUMBER = regex.compile(r"\s*\d")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_PICTURE = regex.compile(f"[{_EMOJI}]")
_BLANK = " \t\r\n\f\v\xa0\u3000\u2028\u2029\ufeff\u200b"
_CLOSER_OF = dict(zip("\"'“‘「『(（", "\"'”’」』)）", strict=True))


def segment(text: str) -> tuple[Clause, ...]:
    spans: list[tuple[int, int]] = []
    for start, end in _pieces(text):
        start, end = _trimmed(text, start, end)
        if _WORD.search(text, start, end):
            spans.append((start, end))
        elif spans and _PICTURE.search(text, start, end) and end - spans[-1][0] <= RUN_ON:
            spans[-1] = spans[-1][0], end  # emoji on their own belong to what they follow
    if not spans and _PICTURE.search(text):  # an answer of emoji alone
        spans = [_trimmed(text, *each) for each in _bounded(text, 0, len(text))]
        spans = [(start, end) for start, end in spans if start < end]
    return tuple(Clause(index, text[a:b], a, b) for index, (a, b) in enumerate(spans))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    for start, end in pairwise([0, *meant_line_breaks(text), len(text)]):
        for cut in _CUT.finditer(text, start, end):
            if not cut["address"] and (not cut["stop"] or _ends_sentence(text, cut.start())):
                yield from _bounded(text, start, cut.start())
                start = cut.end()
        yield from _bounded(text, start, end)


def _ends_sentence(text: str, stop: int) -> bool:
    before, after = text[max(stop - 16, 0) : stop], text[stop + 1 : stop + 24]
    if not after.strip():
        return True
    if _TITLE.search(before) or _LIST_NUMBER.search(before):
        return False
    if _SHORT_FORM.search(before):
        return bool(_SENTENCE_OPENER.match(after))
    return not (_BEFORE_NUMBER.search(before) and _NUMBER.match(after))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > RUN_ON:
        space = text.rfind(" ", start + RUN_ON // 2, start + RUN_ON)
        cut = space if space >= 0 else start + RUN_ON
        yield start, cut
        start = cut
    yield start, end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without blanks around it, or an opening quote that closes in a later clause."""
    end = start + len(text[start:end].rstrip(_BLANK))
    while start < end:
        closer = _CLOSER_OF.get(text[start])
        rest = regex.sub(r"\w['’]\w", "", text[start + 1 : end]) if closer else ""
        if text[start] not in _BLANK and not (closer and closer not in rest):
            break
        start += 1
    return start, end
