"""The texts of our table, put together again from rows that may be sorted, added or deleted."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from emocause.errors import EmocauseError, located
from emocause.files.delimited import from_text_cell
from emocause.files.finding_table import (
    COLUMNS,
    COLUMNS_OF_PAIRS,
    LABEL_COLUMNS,
    SHEET_NAME,
    WHOLE_UP_TO,
    WORDS,
    numbered_clauses,
)
from emocause.files.rows import column_key
from emocause.files.sheets import Sheet
from emocause.text.build import build_document, whole_number
from emocause.text.document import Document

_TWO_TEXTS = "have one id but different texts; make the texts the same, or the ids different"
_TRIMMED = 40  # spaces that a part may lose on its way through a spreadsheet
_MADE_BY_SPREADSHEET = re.compile(r"(?=.*\d)[\W\d]*(?:\w{1,4}[\W\d]*)?|#[A-Z/0]+[?!]?|TRUE|FALSE")


def was_retyped(cell: str) -> bool:
    """Whether a cell is a number, date or error, as a spreadsheet makes of 10/10 or -sigh-."""
    return len(cell) <= 30 and bool(_MADE_BY_SPREADSHEET.fullmatch(cell))


@dataclass(frozen=True, eq=False)
class TableRow:
    place: str
    ours: dict[str, str]  # by `column_key`
    others: dict[str, Any]

    def cell(self, column: str) -> str:
        return self.ours.get(column, "").strip()

    def integer(self, column: str) -> int | None:
        cell = self.cell(column)
        # A spreadsheet may show an offset as 1,234 or 1.234.
        number = whole_number(re.sub(r"(?<=\d)[,.'\s](?=\d{3}(?!\d))", "", cell))
        if cell and number is None:
            raise EmocauseError(f"{column} must be a whole number, not {cell[:40]!r}")
        return number

    @property
    def is_labelled(self) -> bool:
        return any(map(self.cell, LABEL_COLUMNS))

    @property
    def was_written(self) -> bool:
        """By us, and not added by a person."""
        has_place = self.cell("text_number") or self.cell("text_start")
        return bool(has_place and (self.cell("text") or not self.is_labelled))


@dataclass(eq=False)
class TableText:
    """One text's rows. Its parts are the first row at each `text_start`."""

    id: str
    parts: dict[int, TableRow] = field(default_factory=dict)
    rows: list[TableRow] = field(default_factory=list)
    known: Document | None = None  # where the table leaves out the text

    @cached_property
    def _pieces(self) -> list[tuple[int, str]]:
        """Each part's start as written, and its text, with any trimmed space put back."""
        starts = sorted(self.parts)
        texts = [self.parts[start].ours["text"] for start in starts]
        return [
            (start, text.ljust(min(following - start, len(text) + 2)))
            for start, following, text in zip(starts, [*starts[1:], 0], texts, strict=True)
        ]

    @cached_property
    def document(self) -> Document:
        if self.known:
            return self.known.unlabelled()
        cells = (row.ours.get("numbered_clauses", "") for _, row in sorted(self.parts.items()))
        listed = {index: text for cell in cells for index, text in numbered_clauses(cell).items()}
        text, clauses = "".join(text for _, text in self._pieces), list(listed.values())
        if was_retyped(text) and any(clause not in text for clause in clauses):
            text = ", ".join(clauses)
        with located(self.rows[0].place):
            if list(listed) != list(range(len(listed))) or self._lacks_a_part():
                raise EmocauseError(
                    f"part of the text {self.id!r} is missing; a long text is divided between "
                    "its rows, so put back any that was deleted, and clear its words instead"
                )
            return build_document(self.id, text, clauses or None)

    def _lacks_a_part(self) -> bool:
        starts = sorted(self.parts)
        length = self.parts[starts[-1]].integer("whole_text_length") or 0
        # Each line end may have been written as two characters.
        reached = [0, *(start + len(text) + text.count("\n") for start, text in self._pieces)]
        gaps = [next - end for end, next in zip(reached, [*starts, length], strict=True)]
        return max(gaps[:-1]) > _TRIMMED or (length > WHOLE_UP_TO and gaps[-1] > 2)

    @cached_property
    def written_starts(self) -> tuple[list[int], list[int]]:
        """Where each clause started when it was written, if lines ended in LF and if in CR LF."""
        begins, text = [0], self.document.text
        for _, piece in self._pieces[:-1]:
            begins.append(begins[-1] + len(piece))
        plain, widened, counted, line_ends = [], [], 0, 0
        for clause in self.document.clauses:
            part = bisect_right(begins, clause.start) - 1
            if counted < begins[part]:
                counted, line_ends = begins[part], 0
            line_ends, counted = line_ends + text.count("\n", counted, clause.start), clause.start
            plain.append(clause.start - begins[part] + self._pieces[part][0])
            widened.append(plain[-1] + line_ends)
        return plain, widened


def table_texts(sheet: Sheet, known: Mapping[str, Document]) -> list[TableText]:
    """In the order of their first rows. A text without an id is numbered, from 1."""
    if column_key(sheet.text_column) == "id" and not known:
        raise EmocauseError("the column text is missing; if it was renamed, give --text-column")
    rows = _rows(sheet)
    owners = _of_written_rows(row for row in rows if row.was_written)
    _place_added_rows(rows, owners)
    for row in rows:
        owners[row].rows.append(row)
    texts = list(dict.fromkeys(owners[row] for row in rows))
    for number, text in enumerate(texts, 1):
        text.id = text.id or str(number)
        if known and not any(row.cell("text") for row in text.rows):
            if text.id not in known:
                raise EmocauseError(f"the id {text.id!r} is not in the labelled file")
            text.known = known[text.id]
    return texts


def _has_words(keys: set[str]) -> bool:
    """Refuse a table whose other columns show that one of labels was renamed or deleted."""
    has_words = any(key.startswith(WORDS) for key in keys)
    written = not keys.isdisjoint(("text_start", "numbered_clauses"))
    needed = ["pair_category"] * (written or "category" in keys) + [*WORDS] * (
        written and has_words
    )
    if missing := [name for name in needed if name not in keys]:
        raise EmocauseError(f"the column {missing[0]} is missing; if it was renamed, name it back")
    return not keys.isdisjoint(WORDS)


def _rows(sheet: Sheet) -> list[TableRow]:
    keys = {name: column_key(name) for name in sheet.headings}
    columns = COLUMNS if _has_words(set(keys.values())) else COLUMNS_OF_PAIRS
    # Of a user's "cause text" and our "cause_text", the later is ours.
    named = {key: name for name, key in keys.items() if key in ("id", "pair_keyword", *columns)}
    if column_key(sheet.text_column) != "id":
        named["text"] = sheet.text_column
    # Our workbooks need no apostrophes, but a CSV keeps them when it is saved as a workbook.
    plain = str if sheet.name == SHEET_NAME else from_text_cell
    rows = []
    for place, values in sheet.records:
        ours = {"text": ""} | {key: plain(values.pop(name)) for key, name in named.items()}
        rows.append(TableRow(place, ours, {plain(k): plain(cell) for k, cell in values.items()}))
    return rows


def _of_written_rows(rows: Iterable[TableRow]) -> dict[TableRow, TableText]:
    owners = {}
    by_part: dict[tuple[object, int, str], TableText] = {}
    latest: dict[object, TableText] = {}
    for row in rows:
        with located(row.place):
            key, start = (
                (row.cell("id"), row.integer("text_number")),
                row.integer("text_start") or 0,
            )
            if "id" in row.ours and not row.cell("id"):
                raise EmocauseError("the row has no id; give it that of its text")
        part = key, start, row.cell("text")
        if part not in by_part:
            rival = latest[key].parts.get(start) if key in latest else None
            # Joined tables may repeat an id, but then with other clauses.
            if rival and rival.cell("numbered_clauses") == row.cell("numbered_clauses"):
                raise EmocauseError(f"{rival.place} and {row.place} {_TWO_TEXTS}")
            if rival or key not in latest:
                latest[key] = TableText(row.cell("id"))
            by_part[part] = latest[key]
            latest[key].parts[start] = row
        owners[row] = by_part[part]
    return owners


def _place_added_rows(rows: list[TableRow], owners: dict[TableRow, TableText]) -> None:
    """A row belongs to the text that has its id, its text or both."""
    matching: dict[tuple[str, str], dict[TableText, None]] = defaultdict(dict)
    written_ids = {row.cell("id"): row for row in owners if row.cell("id")}
    # Rows that say more are placed first, as the others may refer to them.
    for row in sorted(rows, key=lambda x: (x not in owners, not x.cell("text"), not x.cell("id"))):
        id, text = row.cell("id"), row.cell("text")
        if row not in owners:
            texts = matching[id, text] if id or text else {}
            if len(texts) > 1 or (not id and not text and row.is_labelled):
                fault = f"could belong to {len(texts)} texts" if texts else "has no id and no text"
                advice = "copy a whole row of the right text, and change that"
                raise EmocauseError(f"{row.place}: the row {fault}; {advice}")
            if not texts and id in written_ids:
                raise EmocauseError(f"{written_ids[id].place} and {row.place} {_TWO_TEXTS}")
            owners[row] = next(iter(texts), None) or TableText(id, {0: row})
        for key in ((id, text), (id, ""), ("", text)):
            matching[key][owners[row]] = None
