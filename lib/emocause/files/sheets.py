"""What delimited files and workbooks share: finding the header, and naming each row's cells."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from emocause.errors import EmocauseError, located
from emocause.files.rows import column_key

HEADER_WITHIN = 50  # filled rows
_NUMBER = re.compile(r"[\d\s.,:/+-]*")
_IMPORT_ID = re.compile(r"""\{["']ImportId""")
_OPEN_ENDED = "Open-Ended Response"
_QUALTRICS = {("responseid", "Response ID"), ("startdate", "Start Date"), ("v1", "ResponseID")}

Record = tuple[str, dict[str, Any]]  # where the row is, and its values by column name
Headings = dict[str, list[str]]  # all that each column is called, by name; the wording is last
TextColumnOf = Callable[[list[str]], str | None]  # if these cells are a header, its text column


class Cells(NamedTuple):
    """A filled row, from its first line or row number to its last."""

    first: int
    last: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def width(self) -> int:
        return max((at for at, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    def at(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    headings: Headings
    text_column: str
    records: Iterator[Record]
    name: str | None = None  # in a workbook

    @property
    def columns(self) -> list[str]:
        return list(self.headings)


def same_name(name: str) -> str:
    """The form in which column names are compared."""
    return " ".join(name.split()).casefold()


def column_named(headings: Headings, asked: str) -> str:
    """The column that has this name, or else this heading."""
    wanted = column_key(asked)
    found = [name for name, its in headings.items() if wanted in map(column_key, [name, *its])]
    exact = [name for name in found if same_name(asked) in map(same_name, [name, *headings[name]])]
    found = exact or found
    if len(found) > 1:
        both = _listed({name: headings[name] for name in found})
        raise EmocauseError(f"two columns are named {asked!r} ({both}); rename one")
    if not found:
        raise EmocauseError(f"no column is named {asked!r} (found {_listed(headings)})")
    return found[0]


def _listed(headings: Headings) -> str:
    names = (dict.fromkeys([name, *its]) for name, its in islice(headings.items(), 100))
    said = (" or ".join(repr(" ".join(name.split())[:200]) for name in each) for each in names)
    return ", ".join(said) or "none"


def find_header(top: Sequence[Cells], text_column_of: TextColumnOf) -> Cells | None:
    """The row that names the text column, and is neither a title nor a row of answers."""
    if survey := _survey_headings(top):
        return survey[0] if text_column_of(list(chain(*_headings(survey)[1].values()))) else None
    naming = [at for at, row in enumerate(top[:HEADER_WITHIN]) if text_column_of(row.cells)]
    for at in naming:
        row = top[at]
        if len(row.filled) == 1:
            wider = (later for later in naming if later > at and len(top[later].filled) > 1)
            if any(len(row.cells) > 1 or _stands_out(top, later) for later in wider):
                continue
        rivals = (above for above in top[:at] if len(above.filled) > 1 and above.width >= row.width)
        if not any(rivals) or _stands_out(top, at):
            return row
    return None


def _stands_out(top: Sequence[Cells], at: int) -> bool:
    """Whether a row is unlike those below it, as a header is."""
    row, below = top[at], top[at + 1 : at + 6]
    if not below or any(_NUMBER.fullmatch(cell) for cell in row.filled):
        return False
    set_apart = row.first - top[at - 1].last > below[0].first - row.last
    above_numbers = any(
        cell.strip()
        and not re.search(r"\d", cell)
        and all(re.search(r"\d", each.at(column)) for each in below)
        for column, cell in enumerate(row.cells)
    )
    return set_apart or above_numbers


def likely_headings(top: Sequence[Cells]) -> Headings:
    """Those of a survey, or of the first row that is as wide as most, when no name is known."""
    usual = median_low([row.width for row in top[len(top) // 2 :]] or [0])
    wide = (row for row in top if row.width >= usual and len(row.filled) >= min(usual, 2))
    return _headings(_survey_headings(top) or [next(chain(wide, top))])[1] if top else {}


def no_header(top: Sequence[Cells], text_column: str, unit: str) -> EmocauseError:
    if not top:
        return EmocauseError(f"the file is empty; it needs a header that names {text_column!r}")
    found = _listed(likely_headings(top))
    message = (
        f"no column is named {text_column!r} (found {found}); name the right one with "
        "--text-column, or give --no-header if the table has none"
    )
    for row in top:
        if same_name(text_column) in map(same_name, row.cells):
            return EmocauseError(
                f"{message}. If {unit} {row.first} is the header, delete the rows above it"
            )
    return EmocauseError(message)


def headed_sheet(top: Sequence[Cells], rows: Iterator[Cells], text_column: str, unit: str) -> Sheet:
    """`rows` start at the header. `unit` is "line" in a delimited file, and else "row"."""
    header = next(rows)
    heading_rows = _survey_headings(top) or [header]
    names, headings = _headings(heading_rows)
    with located(f"{unit} {header.first}"):
        text_column = column_named(headings, text_column)
    above = [row for row in top if row.first < header.first]
    if above and len(header.filled) == 1 and above[-1].last + 1 == header.first:
        warnings.warn(
            f"{unit} {header.first} is taken for the header, and what is above it for a title",
            stacklevel=2,
        )
    text_at = next(at for at, name in names.items() if name == text_column)
    # Where files were joined, the headings come again, perhaps after a byte-order mark.
    again = [row.filled for row in heading_rows if len(names) > 1]
    answers = (
        row
        for row in islice(rows, len(heading_rows) - 1, None)
        if [cell.lstrip("\ufeff").strip('"') for cell in row.filled] not in again
    )
    # An unquoted separator in the last column pushes the rest of the text under no name.
    room = text_at + 1 if text_at == max(names) else len(header.cells)
    records = _records(answers, names, unit, room if unit == "line" else None)
    return Sheet(headings, text_column, records)


def headless_sheet(top: Sequence[Cells], rows: Iterator[Cells], column: str, unit: str) -> Sheet:
    """Columns are known by number, or by a spreadsheet's letter."""
    width = max((row.width for row in top), default=1)
    names = {at: f"column {at + 1}" for at in range(width)}
    choices = {"text": "column 1"} if width == 1 else {}
    for at, name in names.items():
        choices |= dict.fromkeys([name, str(at + 1), chr(ord("a") + min(at, 26))], name)
    if same_name(column) not in choices:
        raise EmocauseError(
            f"with --no-header, give the text column's number, from 1 to {width}, as "
            "--text-column; a file that has one text to a line is best named .txt"
        )
    room = max((len(row.cells) for row in top), default=1) if unit == "line" else None
    headings = {
        name: [*(key for key in choices if choices[key] == name)] for name in names.values()
    }
    return Sheet(headings, choices[same_name(column)], _records(rows, names, unit, room))


def _survey_headings(top: Sequence[Cells]) -> Sequence[Cells]:
    """The two or three rows of headings of an export from Qualtrics or SurveyMonkey."""
    for at, (first, second) in enumerate(pairwise(top)):
        for count, row in enumerate(top[at + 1 : at + 3], 2):
            if _IMPORT_ID.match(row.filled[0]) and first.width >= row.width:
                return top[at : at + count]
        pairs = {(same_name(name), second.at(column)) for column, name in enumerate(first.cells)}
        no_respondent = {("respondent id", ""), ("collector id", "")} <= pairs
        open_ended = _OPEN_ENDED in second.filled and not second.at(0)
        if pairs & _QUALTRICS or no_respondent or open_ended:
            return [first, second]
    return []


def _headings(rows: Sequence[Cells]) -> tuple[dict[int, str], Headings]:
    """The name of each column that has one, by its position, and all that it is called."""
    names, headings, seen, question = {}, {}, set(), ""
    # SurveyMonkey puts a question above its boxes, and Qualtrics a code above its question.
    boxes = len(rows) > 1 and not rows[1].at(0)
    for at in range(max(row.width for row in rows)):
        upper, lower = rows[0].at(at), rows[1].at(at) if len(rows) > 1 else ""
        question = upper or question
        called = [each for each in (upper, lower) if each and not _IMPORT_ID.match(each)]
        if boxes and lower in (_OPEN_ENDED, "Response"):
            called = called[:1]
        elif boxes and lower:
            called = [*reversed(called), f"{question} - {lower}"]
        if called:
            names[at] = called[0] + f" (column {at + 1})" * (same_name(called[0]) in seen)
            headings[names[at]] = called
            seen.add(same_name(called[0]))
    return names, headings


def _records(
    rows: Iterable[Cells], names: dict[int, str], unit: str, room: int | None
) -> Iterator[Record]:
    for row in rows:
        place = f"{unit} {row.first}"
        if room is not None and row.width > room:
            raise EmocauseError(
                f"{place}: the row has {row.width} cells, but the header has {room}; put text "
                "that holds the separator in double quotes, or give the last column a name"
            )
        values = dict.fromkeys(names.values(), "")
        for at, cell in enumerate(row.cells):
            if at in names:
                values[names[at]] = cell
            elif cell.strip():
                values.setdefault(f"column {at + 1}", cell)
        yield place, values
