"""Themes that a person keeps and edits: the workbook's `Themes` sheet, out and in."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError, located
from emocause.files.inputs import InputFile
from emocause.files.sheets import same_name
from emocause.reasons.subjects import shipped_subjects
from emocause.reasons.theme import (
    COMPLAINT,
    NO_SUBJECT,
    NO_THEME,
    PRAISE,
    Theme,
    kind_of_category,
)

SHEET = "Themes"
FORMAT = 1
_NEEDS_NAMES = "needs a column 'theme', with the name of a theme in each row"
BETWEEN_ITEMS = re.compile(r"[\n;；|]")


@dataclass(frozen=True)
class SavedTheme:
    """A row of the sheet. Rows with one name are one theme."""

    name: str
    kind: str = ""  # none: it serves every kind
    examples: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()  # those whose causes it takes, whatever its name is now


def theme_table(themes: Sequence[Theme], saved: Sequence[SavedTheme] | None) -> list[list[Any]]:
    """The header, the saved themes, the new ones, and for each kind a last row that repeats them.

    That row takes the causes of a theme whose own row is deleted, so it does not come back as new.
    """
    found = [each for each in themes if each.new or saved is None]
    rows = [
        *(saved or ()),
        *(SavedTheme(t.label, t.kind, t.examples, (t.subject,)) for t in found),
    ]
    named = [row for row in rows if row.name != NO_THEME]
    for kind in sorted({row.kind for row in rows}):
        own = [row for row in rows if row.kind == kind]
        examples = {x for row in own if NO_SUBJECT in row.subjects for x in row.examples}
        subjects = {NO_SUBJECT, *(each for row in own for each in row.subjects)}
        last = SavedTheme(NO_THEME, kind, tuple(sorted(examples)), tuple(sorted(subjects)))
        named += [last] if any(row.subjects for row in own) else []
    table = [
        [row.name, row.kind, "\n".join(row.examples), "\n".join(row.subjects), FORMAT]
        for row in named
    ]
    return [["theme", "kind", "examples", "subjects", "format"], *table]


def load_themes(source: Any) -> list[SavedTheme]:
    """From a file or a frame with a column `theme`, from examples by name, or from names."""
    if isinstance(source, str | os.PathLike):
        file = InputFile(Path(source), "theme")
        if same_name(SHEET) in map(same_name, file.sheets()):
            file = replace(file, sheet=SHEET)
        if "theme" not in map(same_name, file.columns()):
            raise EmocauseError(f"{file.path.name} {_NEEDS_NAMES}")
        rows = [row.other_columns | {"theme": row.document.text} for row in file.rows()]
    elif hasattr(source, "columns"):
        rows = source.astype(object).fillna("").to_dict("records")
    elif isinstance(source, Mapping):
        rows = [{"theme": name, "examples": examples} for name, examples in source.items()]
    elif isinstance(source, Iterable):
        rows = [
            vars(x) | {"theme": x.name} if isinstance(x, SavedTheme) else {"theme": x}
            for x in source
        ]
    else:
        raise EmocauseError("`themes` takes a file, a table, or examples by name")
    saved = [_saved(row) for row in rows if any(map(_items, row.values()))]
    # The table of counts has rows such as "(no reason given)", which are no themes.
    saved = [each for each in saved if each.subjects or not re.fullmatch(r"\(.*\)", each.name)]
    if not saved:
        raise EmocauseError("there is no theme among the saved themes")
    spellings = {same_name(each.name): each.name for each in reversed(saved)}
    return [replace(x, name=spellings[same_name(x.name)]) for x in saved]


def _saved(row: Mapping[Any, Any]) -> SavedTheme:
    cells = {same_name(str(column)): value for column, value in row.items()}
    if "theme" not in cells:
        raise EmocauseError(f"a table of themes {_NEEDS_NAMES}")
    name = " ".join(str(cells["theme"]).split())
    examples = [x for column, v in cells.items() if column.startswith("example") for x in _items(v)]
    known = {same_name(each): str(each) for each in shipped_subjects().names}
    given = _items(cells.get("subjects"))
    with located(f"the theme {name!r}"):
        if str(cells.get("format", "")).strip().removesuffix(".0") not in ("", str(FORMAT)):
            raise EmocauseError(f"its format is not {FORMAT}; upgrade emocause, or empty that cell")
        if unknown := [each for each in given if same_name(each) not in known]:
            raise EmocauseError(f"{unknown[0]!r} is no subject; put your own words under examples")
        if not name:
            raise EmocauseError("a row has no name; give it one, or delete the whole row")
    kind = same_name(str(cells.get("kind", "")))
    kind = next((x for x in (COMPLAINT, PRAISE) if kind.startswith(x)), kind)
    subjects = [known[x] for x in map(same_name, given or [name]) if x in known]
    return SavedTheme(name, kind and kind_of_category(kind), tuple(examples), tuple(subjects))


def _items(cell: Any) -> tuple[str, ...]:
    is_list = isinstance(cell, Iterable) and not isinstance(cell, str)
    items = cell if is_list else BETWEEN_ITEMS.split("" if cell is None else str(cell))
    return tuple(filter(None, (" ".join(str(each).split()) for each in items)))
