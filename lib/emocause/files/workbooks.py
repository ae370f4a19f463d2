"""Writing .xlsx workbooks. Text is stored and formatted as text, so nothing retypes it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from emocause.errors import EmocauseError

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
MAX_CELL = 32_767  # UTF-16 units
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WRAPPED, _UNWRAPPED = Alignment(wrap_text=True, vertical="top"), Alignment(vertical="top")

Table = Iterable[Sequence[Any]]  # the first row is the header


def write_workbook(file: BinaryIO, tables: Mapping[str, Table], wide: Sequence[str]) -> None:
    book = Workbook(write_only=True)
    for title, table in tables.items():
        with closing(book.create_sheet(title)) as sheet:  # or openpyxl complains as Python exits
            _fill(sheet, table, wide)
    book.save(file)


def _fill(sheet: Any, table: Table, wide: Sequence[str]) -> None:
    sheet.freeze_panes = "A2"
    for count, row in enumerate(table, 1):
        if count > MAX_ROWS or len(row) > MAX_COLUMNS:
            limit = f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
            raise EmocauseError(f"a sheet holds {limit}; write .csv or .jsonl")
        if count == 1:
            header = row
        cells = [_cell(sheet, *each, wide) for each in zip(row, header, strict=True)]
        for number, name in enumerate(header if count == 1 else (), 1):
            column = sheet.column_dimensions[get_column_letter(number)]
            column.width = 45 if name in wide else min(max(len(str(name)) + 4, 10), 24)
            column.number_format = "@"
            cells[number - 1].font = Font(name="Calibri", size=11, bold=True)
        sheet.append(cells)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"


def _cell(sheet: Any, value: str | float, column: str, wide: Sequence[str]) -> Any:
    if isinstance(value, str):
        value = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
        if len(value.encode("utf-16-le")) > 2 * MAX_CELL:
            raise EmocauseError(
                f"the cell {value[:20]!r}… of the column {column!r} is over Excel's limit of "
                f"{MAX_CELL:,} characters; write .csv or .jsonl"
            )
    cell = WriteOnlyCell(sheet, None if value == "" else value)
    if isinstance(value, str):
        cell.data_type, cell.number_format = "s" if value else "n", "@"
    cell.alignment = _WRAPPED if column in wide else _UNWRAPPED
    return cell
