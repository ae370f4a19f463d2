"""What a page must not give away: ways to reach a person, and who is in a small group."""

from collections import Counter
from dataclasses import replace

import regex

from emocause.reasons.bases import COUNTED, by_question
from emocause.reasons.columns import POOLED
from emocause.reasons.sections import Survey
from emocause.reasons.statistics import FEWEST

# Scripts without spaces would run on into an address, and take their sentence with it.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]]"
_GAP = r"[\h.()（）．－\-‐-―ー/]"
_CONTACT = regex.compile(
    rf"""(?V1xi)
    [{_LETTER}.%+'’\-]{{1,64}} (?: \h?[@＠]\h? | \h?[(\[]at[)\]]\h? )
        [{_LETTER}\-]+ (?: [.．][{_LETTER}\-]+ )* [.．] \p{{L}}(?<={_LETTER}){_LETTER}+
    | (?: [$€£¥₹₩]\h?\d[\d.,]*  # long numbers that are something else: prices, dates, hours, years
        | \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:19|20)\d\d
        | \d\d?\.\d\d\h?[-–]\h?\d\d?\.\d\d | (?:19|20)\d\d\h?[-–/]\h?(?:19|20)\d\d
      ) (?![-.]?\d|\h\d{{3}}) (*SKIP)(*FAIL)
    | [+＋(（]{{0,2}} \d (?: {_GAP}{{0,3}} \d ){{6,}}
    """
)


def masked(text: str) -> str:
    """Without e-mail addresses and phone numbers. Its length stays, so that its spans hold."""
    return _CONTACT.sub(lambda match: "•" * len(match[0]), text)


def safe_to_send(survey: Survey) -> Survey:
    groups = list(survey.groups or ())
    for places in by_question(survey.results).values() if groups else ():
        sizes = Counter(groups[at] for at in places if survey.statuses[at] == COUNTED)
        for at in places:
            groups[at] = groups[at] if sizes[groups[at]] >= FEWEST else POOLED
    results = [replace(each, text=masked(each.text)) for each in survey.results]
    return replace(survey, results=results, groups=groups or None)
