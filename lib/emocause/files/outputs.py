"""Results out: JSON Lines, or a table for a spreadsheet."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from emocause.errors import EmocauseError
from emocause.files.delimited import write_csv
from emocause.files.finding_table import SHEET_NAME, WIDE_COLUMNS, table_header, table_rows
from emocause.files.json_format import Dictable
from emocause.files.json_format import json_line as json_line
from emocause.files.rows import Row
from emocause.paths import check_writable, delivering
from emocause.result import Result

Extracted = Iterable[tuple[Row, Result]]
SUFFIXES = (".jsonl", ".csv", ".xlsx", ".html")
_EXACT_UP_TO = 10**11  # a spreadsheet shows a larger number rounded


def check_output(path: Path, sources: Iterable[Path], suffixes: Sequence[str] = SUFFIXES) -> None:
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise EmocauseError(f"--output must be a file whose name ends in {', '.join(suffixes)}")
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise EmocauseError("--output is the input file, which would be lost; give another name")
    check_writable(path)


def write_file(path: Path, extracted: Extracted, other_columns: Sequence[str]) -> None:
    with delivering(path) as scratch, scratch.open("wb") as file:
        _write_results(file, path.suffix.lower(), extracted, other_columns)


def file_bytes(suffix: str, extracted: Extracted) -> bytes:
    extracted, file = list(extracted), io.BytesIO()
    columns = dict.fromkeys(name for row, _ in extracted for name in row.cells)
    _write_results(file, suffix, extracted, list(columns))
    return file.getvalue()


def write_tables(
    path: Path, tables: Mapping[str, Iterable[Sequence[Any]]], wide: Sequence[str] = WIDE_COLUMNS
) -> None:
    """Sheets by name, each with its header first. A .csv gets the first alone."""
    with delivering(path) as scratch, scratch.open("wb") as file:
        _write_tables(file, path.suffix.lower(), tables, wide)


@contextmanager
def text_output(path: Path) -> Iterator[TextIO]:
    with delivering(path) as scratch, scratch.open("wb") as file, _as_text(file) as text:
        yield text


def write_json_lines(file: TextIO, results: Iterable[tuple[Row, Dictable]]) -> None:
    for row, result in results:
        file.write(json_line(row, result))
        file.flush()


def _write_results(
    file: BinaryIO, suffix: str, extracted: Extracted, columns: Sequence[str]
) -> None:
    if suffix == ".jsonl":
        with _as_text(file) as text:
            write_json_lines(text, extracted)
    else:
        rows = chain([table_header(columns)], table_rows(extracted, columns))
        _write_tables(file, suffix, {SHEET_NAME: rows}, WIDE_COLUMNS)


def _write_tables(
    file: BinaryIO, suffix: str, tables: Mapping[str, Iterable[Sequence[Any]]], wide: Sequence[str]
) -> None:
    cells = {name: (list(map(_cell, row)) for row in rows) for name, rows in tables.items()}
    if suffix == ".xlsx":
        from emocause.files.workbooks import write_workbook  # openpyxl is slow to import

        write_workbook(file, cells, wide)
    else:
        # Excel takes a CSV for UTF-8 only if it starts with a byte-order mark.
        with _as_text(file, "utf-8-sig") as text:
            write_csv(text, next(iter(cells.values())))


@contextmanager
def _as_text(file: BinaryIO, encoding: str = "utf-8") -> Iterator[TextIO]:
    text = io.TextIOWrapper(file, encoding, errors="backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()


def _cell(value: Any) -> str | float:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _EXACT_UP_TO:
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
