"""A report's figures as tables: by theme, by group or period, by text, and by respondent."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from emocause.files.rows import SOURCE_COLUMN, Row, column_key, renamed
from emocause.reasons.bases import COUNTED
from emocause.reasons.sections import Line, Role, Section, Survey
from emocause.reasons.statistics import Cost, Share
from emocause.reasons.theme import NO_THEME

_ROLES: tuple[Role, ...] = "theme", "new", "rest", "any"
_LONGEST = 16_000  # characters that a cell of Excel is sure to hold


def by_theme(survey: Survey) -> pd.DataFrame:
    feelings = list(dict.fromkeys(x.name for each in survey.sections for x in each.of("feeling")))
    rows = []
    for section in survey.sections:
        order = {line: number for number, (line, _) in enumerate(section.to_fix, 1)}
        for line in (line for role in _ROLES for line in section.of(role)):
            theme, count = line.theme, len(line.theme.documents)
            row = _named(survey, section, theme.kind, theme.label)
            row |= {"documents": count, "share": count / section.size}
            row |= {name: theme.counts.get(name, 0) for name in feelings if name not in row}
            row |= {"quote": line.quote, "new": int(theme.new)}
            if survey.ratings:
                row |= dict.fromkeys(Cost._fields) | (line.cost._asdict() if line.cost else {})
                row["priority"] = order.get(line)
            for name, share in (*line.groups.items(), *_dated(survey, line.periods).items()):
                row |= {f"{name}: {field}": x for field, x in share._asdict().items()}
            rows.append(row)
        for kind, label in _unused(survey, section.lines):
            rows.append(_named(survey, section, kind, label) | {"documents": 0, "share": 0.0})
        for status, places in section.statuses.items():
            row = _named(survey, section, "texts", f"({status})") | {"documents": len(places)}
            groups = Counter(survey.groups[at] for at in places) if survey.groups else {}
            periods = Counter(survey.periods.names[at] for at in places) if survey.periods else {}
            sizes = {**groups, **_dated(survey, periods)}
            rows += [row | {f"{name}: documents": n for name, n in sizes.items()}] * bool(places)
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=["kind", "theme", "documents"])
    counts = [*feelings, "new", "priority", *frame.filter(regex=": documents$").columns]
    numbers = frame.select_dtypes("number").filter(counts)
    return frame.astype(dict.fromkeys(numbers.columns, "Int64"))


def side_by_side(survey: Survey, in_time: bool) -> pd.DataFrame:
    noun, rows = "period" if in_time else "group", []
    for section in survey.sections:
        members = section.periods if in_time else section.groups
        for line in (line for role in _ROLES for line in section.of(role)):
            named = _named(survey, section, line.theme.kind, line.theme.label).values()
            shares = line.periods if in_time else line.groups
            rows += [(*named, name, len(members[name]), *x) for name, x in shares.items()]
    columns = [*_named(survey, survey.sections[0], "", ""), noun, f"{noun}_size", *Share._fields]
    return pd.DataFrame(rows, columns=columns)


def by_text(survey: Survey) -> pd.DataFrame:
    """The themes of a text that is not counted are left empty, so a column's mean is its share."""
    results = survey.results
    columns: dict[str, Any] = {
        "question": any(x.question for x in results) and [x.question for x in results],
        "group": survey.groups,
        "period": survey.periods and survey.periods.names,
        "rating": survey.ratings,
    }
    columns = {name: values for name, values in columns.items() if values}
    columns |= {"text": [each.text for each in results], "answer_status": survey.statuses}
    zeros = pd.array([0 if each == COUNTED else None for each in survey.statuses], "Int8")
    lines = [x for role in _ROLES for each in survey.sections for x in each.of(role)]
    for line in lines:
        columns.setdefault(line.name, zeros.copy())[line.theme.documents] = 1
    columns |= {": ".join(filter(None, each)): zeros for each in _unused(survey, lines)}
    return pd.DataFrame(columns)


def by_respondent(survey: Survey, rows: Sequence[Row], text_column: str) -> pd.DataFrame:
    """The user's columns, and then the text and the themes of each column of answers."""
    texts = by_text(survey).drop(columns=["group", "rating"], errors="ignore")
    texts["text"] = [x[:_LONGEST] + " [cut here]" * (len(x) > _LONGEST) for x in texts["text"]]
    texts.index = pd.Index([row.respondent for row in rows])
    parts = [texts.rename(columns={"text": text_column})]
    if any(row.column for row in rows):
        parts = [texts.filter(["period"]).groupby(level=0).first()]
        texts = texts.drop(columns=["question", "period"], errors="ignore")
        for column, part in texts.groupby(pd.Index([r.column or "text" for r in rows]), sort=False):
            unused = [name for name in part.select_dtypes("Int8") if not part[name].any()]
            names = {name: f"{column} | {name}" for name in part} | {"text": str(column)}
            parts.append(part.drop(columns=[] if survey.saved else unused).rename(columns=names))
    theirs = {row.respondent: {"id": row.id} | row.other_columns for row in rows}
    own = pd.DataFrame(list(theirs.values()), list(theirs), dtype=object)
    own = own.drop(columns=SOURCE_COLUMN, errors="ignore")
    own.columns = pd.Index(renamed(own.columns, {column_key(x) for p in parts for x in p.columns}))
    return pd.concat([own, *parts], axis=1)


def _unused(survey: Survey, lines: Sequence[Line]) -> list[tuple[str, str]]:
    """The saved themes that no text has. They stay, so that two months' tables line up."""
    used = {(kind, line.theme.label) for line in lines for kind in ("", line.theme.kind)}
    saved = dict.fromkeys((each.kind, each.name) for each in survey.saved or ())
    return [each for each in saved if each not in used and each[1] != NO_THEME]


def _named(survey: Survey, section: Section, kind: str, label: str) -> dict[str, Any]:
    question = {"question": section.question} if len(survey.sections) > 1 else {}
    return question | {"kind": kind, "theme": label}


def _dated(survey: Survey, values: dict[str, Any]) -> dict[str, Any]:
    periods = survey.periods
    return {f"{periods.unit} {name}": x for name, x in values.items() if name} if periods else {}
