"""The one way in for a user's file: rows to extract from, or labelled documents."""

import codecs
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TextIO

from emocause.errors import EmocauseError, located
from emocause.files.corrections import corrected_row, unlabelled_row
from emocause.files.delimited import DelimitedFile
from emocause.files.ecpe_format import looks_like_ecpe, parse_ecpe
from emocause.files.finding_table import has_label_columns
from emocause.files.headings import Headings
from emocause.files.json_format import has_json_labels, json_records, json_row
from emocause.files.questions import with_question
from emocause.files.rows import Row as Row
from emocause.files.rows import column_key
from emocause.files.sheets import Grid, Sheet, headed_sheet, headless_sheet, numbered_headings
from emocause.files.table_texts import table_texts
from emocause.text.build import build_document
from emocause.text.document import MAX_CHARACTERS, Document, Language
from emocause.text.samples import sample_file

PROSE_SUFFIXES = (".txt", ".md", ".markdown")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SUFFIXES = (*PROSE_SUFFIXES, ".csv", ".tsv", *_WORKBOOK_SUFFIXES, *_JSON_SUFFIXES)
_SAVE_AS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "an Excel Workbook (.xlsx) or as CSV"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".pages"), "Plain Text (.txt), in UTF-8"),
}
# Those that Windows writes, by where it is used. Each reads all of its narrower kin, such as gbk.
ENCODINGS = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "simplified Chinese",
    "cp950": "traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_ERROR_CELL = re.compile(r"#(?:N/A|NAME\?|(?:VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC|ERROR|UNSOLVED)!)")
# Rows are read ahead this far: enough to batch well, and little enough to stream.
CHUNK_CHARACTERS, _CHUNK_ROWS = 20_000, 256


@dataclass(frozen=True)
class InputFile:
    path: Path
    text_column: str = "text"
    encoding: str = "utf-8"
    sheet: str | None = None
    header: bool = True
    name: str | None = None  # what messages call it, if not by its own name
    question: str | None = None  # its words, or the name of a column of questions
    many: bool = False  # whether it must be many texts, so that its lines cannot be one

    def rows(self, first_number: int = 1) -> Iterator[Row]:
        """The documents one at a time, in order, without any labels."""
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                yield from self._json_rows(first_number, False, {})
            elif self._is_table:
                yield from self._table_rows(first_number)
            else:
                yield from map(self._asked, self._prose_rows(first_number))

    def has_labels(self) -> bool:
        """Whether it is our own output or another labelled file, and not just texts."""
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                with self._open() as file:
                    first = islice(json_records(file, self.text_column), 1)
                    return any(has_json_labels(values) for _, values in first)
            if not self._is_table:
                return self._is_ecpe()
        return has_label_columns(self.headings())

    def labelled_rows(self, known: Mapping[str, Document] | None = None) -> list[Row]:
        """With any corrections applied. Documents that are `known` by id need no text here."""
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                return list(self._json_rows(1, True, known or {}))
            if not self._is_table:
                with self._open() as file:
                    return [Row(each.id, each) for each in parse_ecpe(file)]
            with self._grid() as grid:
                sheet = self._sheet(grid)
                if not has_label_columns([*sheet.headings, "pair_score"]):  # here one name will do
                    raise EmocauseError(
                        "labels need the columns cue_words and cause_words, as in the table that "
                        "'emocause extract' writes; or emotion_index or emotion_text, with "
                        "cause_index or cause_text"
                    )
                return [self._asked(corrected_row(x)) for x in table_texts(sheet, known or {})]

    def labelled(self) -> list[Document]:
        return [row.document for row in self.labelled_rows()]

    def sheets(self) -> list[str]:
        from emocause.files.workbook_cells import opened_workbook  # openpyxl is slow to import

        if self._suffix not in _WORKBOOK_SUFFIXES:
            return []
        with self._explained(), opened_workbook(self.path) as book:
            return book.visible

    def columns(self) -> list[str]:
        return list(self.headings())

    def headings(self) -> Headings:
        """To choose the text column from, so `text_column` need not be right. Prose has none."""
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                with self._open() as file:
                    records = json_records(file, self.text_column)
                    return {key: [] for _, values in records for key in values}
            with self._grid() as grid:
                if not self._is_table and (self._suffix, grid.delimiter) != (".txt", "\t"):
                    return {}
                return grid.headings if self.header else numbered_headings(grid)

    def _asked(self, row: Row, heading: str | None = None) -> Row:
        return with_question(row, self.question, heading)

    def _json_rows(
        self, first_number: int, labelled: bool, known: Mapping[str, Document]
    ) -> Iterator[Row]:
        with self._open() as file:
            records = json_records(file, self.text_column)
            for number, (place, values) in enumerate(records, first_number):
                with located(place):
                    row = json_row(values, number, self.text_column, labelled, known)
                yield self._asked(row, self.text_column)

    def _table_rows(self, first_number: int) -> Iterator[Row]:
        with self._grid() as grid:
            sheet = self._sheet(grid)
            names = {column_key(name): name for name in reversed(sheet.headings)}
            if has_label_columns(names) and "text_start" in names:  # our own: each text once
                yield from (self._asked(unlabelled_row(each)) for each in table_texts(sheet, {}))
                return
            for number, (place, values) in enumerate(sheet.records, first_number):
                text, warning = values.pop(sheet.text_column), None
                id = values.pop(names.get("id", ""), "").strip() or str(number)
                if _ERROR_CELL.fullmatch(text):
                    text, warning = (
                        "",
                        "not read: its cell is an error, or a formula with no result",
                    )
                    warnings.warn(f"{self._name}: some text is {warning}", stacklevel=2)
                with located(place):
                    row = Row(id, build_document(id, text), values, warning=warning)
                yield self._asked(row, sheet.headings[sheet.text_column][-1])

    def _prose_rows(self, first_number: int) -> Iterator[Row]:
        with self._open() as file:
            if not self.header:
                for number, line in enumerate(filter(str.strip, file), first_number):
                    yield Row(str(number), build_document(str(number), line.rstrip("\n")))
            elif self._is_ecpe():
                yield from (Row(each.id, each.unlabelled()) for each in parse_ecpe(file))
            else:
                if column_key(self.text_column) != "text":
                    doubt = f"has no column {self.text_column!r}, so it is one text"
                    warnings.warn(f"{self._name} {doubt}", stacklevel=2)
                id = str(Path(self._name).with_suffix("").as_posix())
                text = file.read(MAX_CHARACTERS + 1)
                if self.many and len(re.findall(r"\S\s*\n", text)) > 2:
                    raise EmocauseError(
                        "this is one text, and reasons are counted over many; if it has a text to "
                        "a line, give --no-header, or else use 'emocause extract'"
                    )
                yield Row(id, build_document(id, text))

    @property
    def _name(self) -> str:
        return self.name or self.path.name

    @property
    def _suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def _is_table(self) -> bool:
        """A .txt is one if a column is asked for and it has that, or as Excel saves it, by tabs."""
        if self._suffix != ".txt":
            return self._suffix not in PROSE_SUFFIXES
        asked = column_key(self.text_column) != "text"
        with self._grid() as grid:
            if not grid.header:
                return asked and not self.header
            tabbed = (grid.header[0].first, grid.delimiter) == (1, "\t")
            return asked or tabbed or has_label_columns(grid.headings)

    def _is_ecpe(self) -> bool:
        with self._open() as file:
            return self._suffix == ".txt" and looks_like_ecpe(file.read(100_000).split("\n")[:20])

    def _sheet(self, grid: Grid) -> Sheet:
        return (headed_sheet if self.header else headless_sheet)(grid, self.text_column)

    @contextmanager
    def _grid(self) -> Iterator[Grid]:
        if self._suffix in _WORKBOOK_SUFFIXES:
            yield self._workbook_grid
        else:
            with self._open() as file:
                yield DelimitedFile(file).grid(self.text_column if self.header else None)

    @cached_property
    def _workbook_grid(self) -> Grid:
        from emocause.files.workbook_cells import opened_workbook

        with opened_workbook(self.path) as book:
            return book.grid(self.text_column if self.header else None, self.sheet)

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        with self.path.open("rb") as raw:
            encoding = marked_encoding(raw.read(3)) or self.encoding
        try:
            with self.path.open(encoding=encoding) as file:
                if file.read(1) != "\ufeff":
                    file.seek(0)
                yield file
        except UnicodeError as error:
            good = self.path.read_bytes().decode(encoding, "replace").partition("\ufffd")[0]
            number = good.count("\n") + 1
            options = ", ".join(f"{name} ({where})" for name, where in ENCODINGS.items())
            raise EmocauseError(
                f"line {number}: the file is not in {encoding}; name its encoding with "
                f"--encoding. Windows writes {options}"
            ) from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with located(self._name):
            if self._suffix in _SAVE_AS:
                raise EmocauseError(f"open this file and save it as {_SAVE_AS[self._suffix]}")
            try:
                "".encode(self.encoding)
            except LookupError as error:
                raise EmocauseError(f"--encoding {self.encoding} is not a known one") from error
            try:
                if self._suffix not in SUFFIXES:
                    self.path.stat()  # a mistyped name is the likelier fault
                    raise EmocauseError(f"cannot read this kind of file; use {', '.join(SUFFIXES)}")
                yield
            except OSError as error:
                raise EmocauseError(f"cannot be read: {error.strerror}") from error


def marked_encoding(start: bytes) -> str | None:
    """What a byte-order mark says, if these first bytes have one."""
    return next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)


def read_labelled(
    file: str | os.PathLike[str], text_column: str, encoding: str, sheet: str | None
) -> list[Document]:
    source = InputFile(Path(file).expanduser(), text_column, encoding, sheet)
    return [row.document for row in as_labels(source.labelled_rows(), source.path.name)]


def as_labels(rows: list[Row], name: str) -> list[Row]:
    """The rows to train and score on. A warning says how many, if any text is left out."""
    rows = [row for row in rows if row.document.clauses]
    if any(row.checked for row in rows):
        kept = [row for row in rows if row.checked or row.edited]
        which = "those that are marked as checked or were edited"
    else:  # a text that no model read has no finding, but may have a feeling
        kept = [row for row in rows if not row.warning or row.document.labels]
        which = "not those that have a warning and no finding"
    if not kept:
        fault = "every text has a warning and no finding" if rows else "the file holds no text"
        raise EmocauseError(f"{name}: {fault}")
    if len(kept) < len(rows):
        warnings.warn(
            f"{name}: {len(kept):,} of {len(rows):,} texts are used: {which}", stacklevel=4
        )
    return kept


def chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, characters = [], 0
    for row in rows:
        chunk.append(row)
        characters += len(row.document.text)
        if characters >= CHUNK_CHARACTERS or len(chunk) >= _CHUNK_ROWS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def load_samples(language: Language) -> list[Document]:
    return InputFile(sample_file(language)).labelled()
