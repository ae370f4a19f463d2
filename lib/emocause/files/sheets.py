"""What delimited files and workbooks share: from rows of cells to values by column name."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from emocause.errors import EmocauseError
from emocause.files.headings import (
    Cells,
    Headings,
    column_named,
    likely_headings,
    listed,
    named,
    text_heading,
)
from emocause.files.rows import column_key

Record = tuple[str, dict[str, Any]]  # where the row is, and its values by column name


class Grid(NamedTuple):
    top: Sequence[Cells]
    header: Sequence[Cells]  # the rows of headings, if any names the text column
    after: Callable[[int], Iterator[Cells]]  # the rows below a line's or a row's number
    delimiter: str | None = None
    name: str | None = None  # in a workbook

    def place(self, row: Cells) -> str:
        return f"{'line' if self.delimiter else 'row'} {row.first}"

    @property
    def headings(self) -> Headings:
        return named(self.header)[1] if self.header else likely_headings(self.top)


class Sheet(NamedTuple):
    headings: Headings
    text_column: str
    records: Iterator[Record]
    name: str | None


def same_name(name: str) -> str:
    return " ".join(name.split()).casefold()


def headed_sheet(grid: Grid, column: str) -> Sheet:
    if not grid.top:
        raise EmocauseError(f"the file is empty; it needs a header that names {column!r}")
    if not grid.header:
        naming = (grid.place(row) for row in grid.top if text_heading(row.cells, column))
        raise EmocauseError(
            f"no column is named {column!r} (found {listed(grid.headings)}); name the right one "
            "with --text-column, or give --no-header if the table has none"
            + next((f". If {place} is the header, delete the rows above" for place in naming), "")
        )
    header, (names, headings) = grid.header[0], named(grid.header)
    column = column_named(headings, text_heading(header.cells, column) or column)
    if len(header.filled) == 1 and any(row.last + 1 == header.first for row in grid.top):
        doubt = "is taken for the header, and what is above it for a title"
        warnings.warn(f"{grid.place(header)} {doubt}", stacklevel=2)
    return _sheet(grid, names, headings, column)


def numbered_headings(grid: Grid) -> Headings:
    """With no header, columns are known by number, or by a spreadsheet's letter."""
    numbers = range(1, max((row.width for row in grid.top), default=1) + 1)
    return {f"column {n}": [str(n), *ascii_uppercase[n - 1 : n]] for n in numbers}


def headless_sheet(grid: Grid, column: str) -> Sheet:
    headings = numbered_headings(grid)
    if column_key(column) == "text" and len(headings) > 1:
        raise EmocauseError(
            f"with --no-header, give the text column's number, from 1 to {len(headings)}, as "
            "--text-column; a file that has one text to a line is best named .txt"
        )
    column = column_named(headings, "1" if column_key(column) == "text" else column)
    return _sheet(grid, dict(enumerate(headings)), headings, column)


def _sheet(grid: Grid, names: dict[int, str], headings: Headings, column: str) -> Sheet:
    text_at = next(at for at, name in names.items() if name == column)
    room = max((len(row.cells) for row in grid.header or grid.top), default=1)
    if text_at == max(names):
        room = text_at + 1  # an unquoted separator would push the rest of the text under no name
    # Where files were joined, the headings come again, perhaps after a byte-order mark.
    again = [row.filled for row in grid.header if len(names) > 1]

    def records() -> Iterator[Record]:
        tidy = not any(", " in row.typed for row in grid.header)
        for row in grid.after(grid.header[-1].last if grid.header else 0):
            if [cell.lstrip("\ufeff").strip('"') for cell in row.filled] in again:
                continue
            advice = "put text that holds the separator in double quotes"
            if grid.delimiter and row.width > room:
                raise EmocauseError(
                    f"{grid.place(row)}: the row has {row.width} cells, but the header has "
                    f"{room}; {advice}, or give the last column a name"
                )
            text, following = row.at(text_at), row.at(text_at + 1)
            if tidy and text and following and f"{text}, {following}" in row.typed:
                tidy = False
                doubt = f"the text ends before {following[:30]!r}; if that is part of it, {advice}"
                warnings.warn(f"{grid.place(row)}: {doubt}", stacklevel=2)
            # A text in a merged cell counts once, and a group's name for each row.
            cells = dict(enumerate(row.cells)) | row.merged
            cells[text_at] = "".join(row.cells[text_at : text_at + 1])
            values = {name: cells.pop(at, "") for at, name in names.items()}
            unnamed = {f"column {at + 1}": cell for at, cell in cells.items() if cell.strip()}
            yield grid.place(row), values | unnamed | values

    return Sheet(headings, column, records(), grid.name)
