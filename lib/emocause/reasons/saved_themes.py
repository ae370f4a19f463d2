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
from emocause.reasons.theme import COMPLAINT, NO_REASON, NO_THEME, PRAISE, Theme

SHEET = "Themes"
FORMAT = 1
_BETWEEN_ITEMS = re.compile(r"[\n;；|]")


@dataclass(frozen=True)
class SavedTheme:
    """A row of the sheet. Rows with one name are one theme."""

    name: str
    kind: str = ""  # none: it serves every kind
    examples: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()  # those whose causes it takes, whatever its name is now


def theme_table(themes: Sequence[Theme], saved: Sequence[SavedTheme] | None) -> list[list[Any]]:
    """The header, the saved themes, and the new ones."""
    found = [each for each in themes if each.new or saved is None]
    rows = [
        *(saved or ()),
        *(SavedTheme(t.label, t.kind, t.examples, (t.subject,)) for t in found),
    ]
    table = [
        [row.name, row.kind, "\n".join(row.examples), "\n".join(row.subjects), FORMAT]
        for row in rows
    ]
    return [["theme", "kind", "examples", "subjects", "format"], *table]


def load_themes(source: Any) -> list[SavedTheme]:
    """From a file or a frame with a column `theme`, from examples by name, or from names."""
    if isinstance(source, str | os.PathLike):
        file = InputFile(Path(source), "theme")
        if same_name(SHEET) in map(same_name, file.sheets()):
            file = replace(file, sheet=SHEET)
        _check_columns(file.columns(), f"{file.path.name}")
        rows = [row.other_columns | {"theme": row.document.text} for row in file.rows()]
    elif hasattr(source, "columns"):
        _check_columns(source.columns, "the frame")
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
    if not saved:
        raise EmocauseError("there is no theme among the saved themes")
    spellings = {same_name(each.name): each.name for each in reversed(saved)}
    return [replace(x, name=spellings[same_name(x.name)]) for x in saved if x.name != NO_REASON]


def _check_columns(columns: Iterable[Any], place: str) -> None:
    if "theme" not in (same_name(str(each)) for each in columns):
        raise EmocauseError(f"{place} has no column 'theme', with the name of a theme in each row")


def _saved(row: Mapping[Any, Any]) -> SavedTheme:
    cells = {same_name(str(column)): value for column, value in row.items()}
    name = " ".join(str(cells["theme"]).split())
    examples = [x for column, v in cells.items() if column.startswith("example") for x in _items(v)]
    with located(f"the theme {name!r}"):
        if str(cells.get("format", "")).strip().removesuffix(".0") not in ("", str(FORMAT)):
            raise EmocauseError("its `format` is that of a newer emocause; upgrade to use it")
    kind = same_name(str(cells.get("kind", "")))
    kind = next((each for each in (COMPLAINT, PRAISE) if kind.startswith(each)), kind)
    return SavedTheme(name or NO_THEME, kind, tuple(examples), _items(cells.get("subjects")))


def _items(cell: Any) -> tuple[str, ...]:
    is_list = isinstance(cell, Iterable) and not isinstance(cell, str)
    items = cell if is_list else _BETWEEN_ITEMS.split("" if cell is None else str(cell))
    return tuple(filter(None, (" ".join(str(each).split()) for each in items)))
