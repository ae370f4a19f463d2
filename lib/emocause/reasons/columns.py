"""The columns that stand beside the texts, as people write them: groups, dates and ratings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from emocause.errors import EmocauseError
from emocause.reasons.bases import is_placeholder

MAX_GROUPS = 50
NO_GROUP, POOLED = "(blank)", "(small groups)"
# How the months' names start in English and the larger European languages.
_MONTHS = {
    **{"Jan": "jan|ene|genn|янв", "Feb": "f[eé][bv]|фев", "Mar": "m[aä]r|mrt|maart|мар"},
    **{"Apr": "a[pbv]r|апр", "May": "ma[iyg]|mei|ма[йя]", "Jun": "jun|juin|giu|июн"},
    **{"Jul": "jul|juil|lug|июл", "Aug": "aug|ago|ao[uû]|авг", "Sep": "se[pt]|сен"},
    **{"Oct": "o[ck]t|out|ott|окт", "Nov": "nov|ноя", "Dec": "d[eéi][cz]|дек"},
}
_TIME = re.compile(
    r"(?i)(T|[上下]午|오[전후])?\s?\d\d?:\d\d[:.\d]*( ?[ap]m)?"
    r"( ?(Z|[a-z]{2,3}[TC]))?( ?[+-][:\d]+)?"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?\d{2,4}")
_RATING = re.compile(r"([+-]?\d+(?:[.,]\d+)?)(?: ?/ ?\d+)?(?:\W*[^\W\d].*|[ ★⭐☆]*)")
_UNSURE = re.compile(r"(?i)(don['’]?t|do not) know|not sure|unsure|unknown|unrated|not rated|none")


class Periods(NamedTuple):
    unit: str  # week, month or quarter
    names: list[str]  # each text's, or "" if it has no date; they sort by time


def group_names(values: Iterable[Any]) -> list[str]:
    """Names that differ only in case or spacing are one group, under the commonest spelling."""
    names = [_typed(each) or NO_GROUP for each in values]
    uses = Counter(names)
    best_last = sorted(uses, key=lambda name: (uses[name], name.istitle(), name))
    spelling = {name.casefold(): name for name in best_last}
    if len(spelling) > MAX_GROUPS:
        raise EmocauseError(
            f"there are {len(spelling):,} different values to group by, and the limit is "
            f"{MAX_GROUPS}; choose a column such as a branch or a month"
        )
    return [spelling[name.casefold()] for name in names]


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Months and dates by time, Ward 2 before Ward 10, and the blanks last."""
    given = set(names)
    named = sorted(
        given - {NO_GROUP, POOLED},
        key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()), name),
    )
    written = [_date_words(name if re.search(r"\d", name) else f"{name} 2000") for name in named]
    dates = [_date(each, _day_first(written) is not False) for each in written]
    if all(dates):
        named = [name for _, name in sorted(zip(dates, named, strict=True))]
    return named + [name for name in (POOLED, NO_GROUP) if name in given]


def periods_of(values: Iterable[Any]) -> Periods:
    typed = [_typed(each) for each in values]
    words = {each: _date_words(each) for each in dict.fromkeys(typed) if not _missing(each)}
    day_first = _day_first(words.values())
    read = {each: _date(each, bool(day_first)) for each in set(words.values())}
    if wrong := [each for each in words if not read[words[each]]]:
        raise EmocauseError(f"{wrong[0][:40]!r} is no date; write dates such as 2026-03-31")
    if day_first is None:
        by_order = {_day_first([each]): each for each in sorted(read)}
        raise EmocauseError(
            (
                f"{by_order[True]!r} has the day first, but {by_order[False]!r} the month"
                if False in by_order
                else "the dates do not show whether the day or the month comes first"
            )
            + "; write them with the year first, such as 2026-03-31"
        )
    if not words:
        raise EmocauseError("the column of dates is empty")
    dates = pd.Series([read.get(words.get(each, "")) for each in typed], dtype="datetime64[s]")
    known = sorted(dates.dropna())
    days = (known[~(len(known) // 100)] - known[len(known) // 100]).days  # less any stray ones
    unit, form = ("month", "%Y-%m") if days <= 2 * 366 else ("quarter", "%Y Q%q")
    if days <= 13 * 7 and any(each.day > 1 for each in known):  # or only months are given
        mondays = dates - pd.to_timedelta(dates.dt.day_of_week, unit="D")
        return Periods("week", mondays.dt.strftime("%Y-%m-%d").fillna("").tolist())
    return Periods(unit, dates.dt.to_period(unit[0].upper()).dt.strftime(form).fillna("").tolist())


def ratings_of(values: Iterable[Any]) -> list[float | None]:
    ratings = [None if _missing(each) else _rating(each) for each in map(_typed, values)]
    if all(each is None for each in ratings):
        raise EmocauseError("the column of ratings is empty")
    return ratings


def _typed(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # as pandas makes of a column with gaps
        return str(int(value))
    return "" if pd.isna(value) is True else " ".join(str(value).split())


def _missing(typed: str) -> bool:
    return is_placeholder(typed) or bool(_UNSURE.fullmatch(typed))


def _rating(typed: str) -> float:
    if stars := re.fullmatch("([★⭐]+)☆*", typed.replace("\ufe0f", "")):
        return float(len(stars[1]))
    match = _RATING.fullmatch(unicodedata.normalize("NFKC", typed))
    if not match or abs(number := float(match[1].replace(",", "."))) > 10:
        raise EmocauseError(f"{typed[:40]!r} is no rating; write numbers up to 10, such as 1 to 5")
    return number


def _date_words(typed: str) -> str:
    """Without the time of day, and in a form that pandas reads."""
    words = _TIME.sub(" ", unicodedata.normalize("NFKC", typed))
    words = re.sub(r"[年月년월] ?", "-", words).strip(" ,.-日일")
    for month, starts in _MONTHS.items():
        words = re.sub(rf"(?i)\b(?:de )?(?:{starts})[^\W\d]*(?: de\b)?", month, words)
    words = re.sub(r"^Q([1-4])\W*(\d{4})$", lambda m: f"{m[2]}-{3 * int(m[1]) - 2}", words)
    return re.sub(r"^([A-Z][a-z]{2})-(\d\d)$", r"\1 20\2", words)  # Excel's way to show a month


def _day_first(written: Iterable[str]) -> bool | None:
    """None if the column shows neither order, or both, and that matters."""
    found = [(int(m[1]), m[2], int(m[3])) for m in map(_YEAR_LAST.fullmatch, written) if m]
    days_lead = any(first > 12 for first, _, _ in found)
    months_lead = any(second > 12 for _, _, second in found)
    if days_lead != months_lead:
        return days_lead
    certain = not days_lead and all(a == b or mark == "." for a, mark, b in found)
    return certain or None


def _date(words: str, day_first: bool) -> pd.Timestamp | None:
    if re.fullmatch(r"\d{0,7}([.,]\d*)?", words):  # a number, not a date
        return None
    day_first = day_first and bool(_YEAR_LAST.fullmatch(words))
    date = pd.to_datetime(words, format="mixed", dayfirst=day_first, errors="coerce")
    return None if pd.isna(date) or not 1900 < date.year < 2200 else date.tz_localize(None)
