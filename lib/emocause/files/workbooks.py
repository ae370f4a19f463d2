"""Excel's .xlsx workbooks, in and out."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice, repeat
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from emocause.errors import EmocauseError
from emocause.files.sheets import (
    HEADER_WITHIN,
    Cells,
    Headings,
    Sheet,
    TextColumnOf,
    find_header,
    headed_sheet,
    headless_sheet,
    likely_headings,
    no_header,
    same_name,
)

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
MAX_CELL = 32_767  # UTF-16 units
_MAX_UNPACKED = 10**9  # bytes

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_HAS_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
# How a workbook spells a character that XML cannot hold.
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class WorkbookFile:
    """Cells are read as they are shown. A sheet is kept in memory once it has been read."""

    def __init__(self, path: Path) -> None:
        with _opening():
            plain, has_formulas = _plain_copy(path)
            self._values = load_workbook(io.BytesIO(plain), read_only=True, data_only=True)
            self._typed = load_workbook(io.BytesIO(plain), read_only=True) if has_formulas else None
            self.sheets = [each.title for each in self._values.worksheets]
        self._read: dict[tuple[str, int | None], list[Cells]] = {}

    def sheet(self, text_column_of: TextColumnOf, text_column: str, wanted: str | None) -> Sheet:
        tops = self._tops(wanted)
        found = {name: find_header(top, text_column_of) for name, top in tops.items()}
        headers = {name: header for name, header in found.items() if header}
        if not headers:
            raise no_header(max(tops.values(), key=len, default=[]), text_column, "row")
        if len(headers) > 1:
            raise EmocauseError(
                f"the sheets {list(headers)} all have a column {text_column!r}; choose with --sheet"
            )
        ((name, header),) = headers.items()
        rows = (row for row in self._rows(name) if row.first >= header.first)
        column = text_column_of(header.cells) or text_column
        return replace(headed_sheet(tops[name], rows, column, "row"), name=name)

    def sheet_without_header(self, column: str, wanted: str | None) -> Sheet:
        names = [name for name, top in self._tops(wanted).items() if top]
        if len(names) > 1:
            raise EmocauseError(f"the sheets {names} all have rows; choose with --sheet")
        rows = self._rows(names[0]) if names else []
        return headless_sheet(rows, iter(rows), column, "row")

    def likely_headings(self, wanted: str | None) -> Headings:
        return likely_headings(max(self._tops(wanted).values(), key=len, default=[]))

    def _tops(self, wanted: str | None) -> dict[str, list[Cells]]:
        names = [name for name in self.sheets if not wanted or same_name(name) == same_name(wanted)]
        if wanted and not names:
            raise EmocauseError(f"there is no sheet {wanted!r}; the sheets are {self.sheets}")
        return {name: self._rows(name, HEADER_WITHIN + 1) for name in names}

    def _rows(self, name: str, most: int | None = None) -> list[Cells]:
        if (name, most) not in self._read:
            with _opening():
                self._read[name, most] = list(islice(self._filled_rows(name), most))
        return self._read[name, most]

    def _filled_rows(self, name: str) -> Iterator[Cells]:
        values = _all_rows(self._values[name])
        typed = _all_rows(self._typed[name]) if self._typed else repeat(repeat(None))
        for number, (row, as_typed) in enumerate(zip(values, typed, strict=False), 1):
            cells = list(map(_shown, row, as_typed))
            if any(map(str.strip, cells)):
                yield Cells(number, number, cells)


def _all_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    yield from sheet.rows


@contextmanager
def _opening() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles and other looks
        try:
            yield
        except (EmocauseError, FileNotFoundError, PermissionError):
            raise
        except Exception as error:  # openpyxl raises whatever a damaged part happens to cause
            raise EmocauseError(
                "this is not an .xlsx workbook, or it is damaged or locked with a password; "
                "open it, and save it as an Excel Workbook (.xlsx) or as CSV"
            ) from error


def _plain_copy(path: Path) -> tuple[bytes, bool]:
    """The workbook without what openpyxl stumbles over, and whether it has any formula."""
    plain, has_formulas = io.BytesIO(), False
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(plain, "w") as copy:
        parts = [each for each in original.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise EmocauseError("the workbook unpacks to over 1 GB, the limit; save it as CSV")
        for part in parts:
            xml = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", original.read(part))
            has_formulas |= bool(_HAS_FORMULA.search(xml))
            is_styles = part.filename == "xl/styles.xml"
            copy.writestr(part.filename, _number_formats(xml) if is_styles else xml)
    return plain.getvalue(), has_formulas


def _number_formats(styles: bytes) -> bytes:
    """A stylesheet with only what tells a date or a padded id from a number."""
    kept = ElementTree.Element("styleSheet")
    try:
        root = ElementTree.fromstring(styles)
    except ElementTree.ParseError:
        warnings.warn(
            "the workbook's styles are damaged, so its dates are read as numbers", stacklevel=2
        )
    else:
        kept.extend(root.findall("{*}numFmts"))
        cell_styles = ElementTree.SubElement(kept, "cellXfs")
        for style in root.findall("{*}cellXfs/{*}xf"):
            ElementTree.SubElement(cell_styles, "xf", numFmtId=style.get("numFmtId", "0"))
    return bytes(ElementTree.tostring(kept))


def _shown(cell: Any, typed: Any) -> str:
    value = cell.value
    if value is None:
        # Programs store a text that starts with = as a formula, with no result, not even "".
        unsolved = typed is not None and cell.data_type != "str" and typed.value is not None
        return str(getattr(typed.value, "text", typed.value) or "") if unsolved else ""
    if isinstance(value, str):
        value = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
        return re.sub(r"\r\n?", "\n", value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    with suppress(IndexError):  # a style that the workbook does not have
        if type(value) is int and re.fullmatch("0+", cell.number_format):
            return str(value).zfill(len(cell.number_format))
    return str(value)


def write_workbook(
    file: BinaryIO, rows: Iterable[Sequence[str | float]], title: str, wide: Sequence[str]
) -> None:
    """The first row is the header. Text is stored and formatted as text, so nothing retypes it."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    rows = iter(rows)
    header = next(rows)
    wrapped, unwrapped = Alignment(wrap_text=True, vertical="top"), Alignment(vertical="top")
    if len(header) > MAX_COLUMNS:
        raise EmocauseError(f"a sheet holds {MAX_COLUMNS:,} columns; write .csv or .jsonl")
    for number, name in enumerate(header, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = 45 if name in wide else min(max(len(str(name)) + 4, 10), 24)
        column.number_format = "@"
    sheet.freeze_panes = "A2"

    def cell(value: str | float, name: str | float) -> Any:
        if not isinstance(value, str):
            made = WriteOnlyCell(sheet, value)
        else:
            made = WriteOnlyCell(sheet, _storable(value, name) or None)
            made.data_type, made.number_format = "s" if value else "n", "@"
        made.alignment = wrapped if name in wide else unwrapped
        return made

    headings = [cell(name, "") for name in header]
    for heading in headings:
        heading.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(headings)
    count = 1
    try:
        for count, row in enumerate(rows, 2):
            if count > MAX_ROWS:
                raise EmocauseError(f"a sheet holds {MAX_ROWS:,} rows; write .csv or .jsonl")
            sheet.append(list(map(cell, row, header)))
    except BaseException:
        sheet.close()  # or openpyxl complains of it as Python exits
        raise
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"
    book.save(file)


def _storable(text: str, column: object) -> str:
    text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(units := text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return text
    warnings.warn(
        f"a cell of the column {column!r} is cut to Excel's limit of {MAX_CELL:,} characters; "
        "write .jsonl to keep it whole",
        stacklevel=2,
    )
    return units[: 2 * MAX_CELL].decode("utf-16-le", errors="ignore")
