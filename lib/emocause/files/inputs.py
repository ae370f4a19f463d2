"""The one way in for a user's file: rows to extract from, or labelled documents."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from emocause.errors import EmocauseError, located
from emocause.files.corrections import corrected_row, unlabelled_row
from emocause.files.delimited import DelimitedFile
from emocause.files.ecpe_format import looks_like_ecpe, parse_ecpe
from emocause.files.finding_table import has_label_columns
from emocause.files.json_format import has_json_labels, json_records, json_row
from emocause.files.questions import with_question
from emocause.files.rows import Row as Row
from emocause.files.rows import column_key
from emocause.files.sheets import Headings, Sheet, same_name
from emocause.files.table_texts import table_texts
from emocause.paths import ASSETS
from emocause.text.build import build_document
from emocause.text.document import MAX_CHARACTERS, Document, Language

if TYPE_CHECKING:
    from emocause.files.workbooks import WorkbookFile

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
    "gb18030": "simplified Chinese",
    "cp950": "traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp1251": "Cyrillic",
}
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
            return has_label_columns(self._headings()) if self._is_table else self._is_ecpe()

    def labelled_rows(self, known: Mapping[str, Document] | None = None) -> list[Row]:
        """With any corrections applied. Documents that are `known` by id need no text here."""
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                return list(self._json_rows(1, True, known or {}))
            if not self._is_table:
                with self._open() as file:
                    return [Row(each.id, each) for each in parse_ecpe(file)]
            with self._sheet(by_id=bool(known)) as sheet:
                if not has_label_columns(sheet.columns):
                    raise EmocauseError(
                        "labels need the columns cue_words and cause_words, as in the table that "
                        "'emocause extract' writes; or emotion_index or emotion_text, with "
                        "cause_index or cause_text"
                    )
                return [
                    self._asked(corrected_row(each)) for each in table_texts(sheet, known or {})
                ]

    def labelled(self) -> list[Document]:
        return [row.document for row in self.labelled_rows()]

    def sheets(self) -> list[str]:
        with self._explained():
            return self._workbook.sheets if self._suffix in _WORKBOOK_SUFFIXES else []

    def columns(self) -> list[str]:
        """To choose the text column from, so `text_column` need not be right. Prose has none."""
        return list(self.headings())

    def headings(self) -> Headings:
        with self._explained():
            if self._suffix in _JSON_SUFFIXES:
                with self._open() as file:
                    records = json_records(file, self.text_column)
                    return {key: [key] for _, values in records for key in values}
            if self._is_table:
                return self._headings()
            with self._open() as file:
                lines = file.read(100_000).strip().split("\n")[:2]
            is_tabbed = len(lines) == 2 and all("\t" in line.strip() for line in lines)
            return self._headings() if is_tabbed and self._suffix == ".txt" else {}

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
        with self._sheet() as sheet:
            if has_label_columns(sheet.columns) and "text_start" in map(column_key, sheet.columns):
                yield from (self._asked(unlabelled_row(each)) for each in table_texts(sheet, {}))
                return
            ids = [name for name in sheet.columns if same_name(name) == "id"]
            for number, (place, values) in enumerate(sheet.records, first_number):
                text = values.pop(sheet.text_column)
                id = (values.pop(ids[0], "") if ids else "").strip() or str(number)
                with located(place):
                    document = build_document(id, text)
                yield self._asked(Row(id, document, values), sheet.headings[sheet.text_column][-1])

    def _prose_rows(self, first_number: int) -> Iterator[Row]:
        with self._open() as file:
            if not self.header:
                for number, line in enumerate(filter(str.strip, file), first_number):
                    yield Row(str(number), build_document(str(number), line.rstrip("\n")))
            elif self._is_ecpe():
                yield from (Row(each.id, each.unlabelled()) for each in parse_ecpe(file))
            else:
                if same_name(self.text_column) != "text":
                    warnings.warn(
                        f"{self._name} has no column {self.text_column!r}, so it is one text",
                        stacklevel=2,
                    )
                id = str(Path(self._name).with_suffix("").as_posix())
                yield Row(id, build_document(id, file.read(MAX_CHARACTERS + 1)))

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
        asked = same_name(self.text_column) != "text"
        if not self.header:
            return asked
        with self._open() as file:
            found = DelimitedFile(file).header(self._text_column_of)
        if not found:
            return False
        header, delimiter = found
        return asked or has_label_columns(header.cells) or (header.first, delimiter) == (1, "\t")

    def _is_ecpe(self) -> bool:
        with self._open() as file:
            return self._suffix == ".txt" and looks_like_ecpe(file.read(100_000).split("\n")[:20])

    def _text_column_of(self, cells: list[str], by_id: bool = False) -> str | None:
        names = set(map(same_name, cells))
        if same_name(self.text_column) in names:
            return self.text_column
        # Our own tables call it "text", whatever the input did.
        usable = [name for name in ("text", "id")[: 1 + by_id] if name in names]
        return usable[0] if usable and has_label_columns(cells) else None

    @contextmanager
    def _sheet(self, by_id: bool = False) -> Iterator[Sheet]:
        def text_column_of(cells: list[str]) -> str | None:
            return self._text_column_of(cells, by_id)

        if self._suffix not in _WORKBOOK_SUFFIXES:
            with self._open() as file:
                if self.header:
                    yield DelimitedFile(file).sheet(text_column_of, self.text_column)
                else:
                    yield DelimitedFile(file).sheet_without_header(self.text_column)
        elif self.header:
            yield self._workbook.sheet(text_column_of, self.text_column, self.sheet)
        else:
            yield self._workbook.sheet_without_header(self.text_column, self.sheet)

    def _headings(self) -> Headings:
        with suppress(EmocauseError), self._sheet() as sheet:
            return sheet.headings
        if self._suffix in _WORKBOOK_SUFFIXES:
            return self._workbook.likely_headings(self.sheet)
        with self._open() as file:
            return DelimitedFile(file).likely_headings()

    @cached_property
    def _workbook(self) -> "WorkbookFile":
        from emocause.files.workbooks import WorkbookFile  # openpyxl is slow to import

        return WorkbookFile(self.path)

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        with self.path.open(encoding=self.encoding) as file:
            start = file.read(200)
            if "\0" in start[:8] or start.count("\0") > 20:  # UTF-16, read a byte at a time
                raise UnicodeError
            file.seek(0)
            file.read(start.startswith("\ufeff"))  # a byte-order mark
            yield file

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
            except UnicodeError as error:
                raise EmocauseError(
                    f"{self._undecodable_line()}the file is not in {self.encoding}; name its "
                    "encoding with --encoding, such as gbk (Chinese Windows), big5, cp1252 "
                    "(Western Windows) or utf-16"
                ) from error
            except OSError as error:
                raise EmocauseError(f"cannot be read: {error.strerror}") from error

    def _undecodable_line(self) -> str:
        with (
            suppress(UnicodeError),
            self.path.open(encoding=self.encoding, errors="replace") as file,
        ):
            for number, line in enumerate(file, 1):
                if "\ufffd" in line:
                    return f"line {number}: "
        return ""


def read_labelled(
    file: str | os.PathLike[str], text_column: str, encoding: str, sheet: str | None
) -> list[Document]:
    """The labelled documents that hold any words."""
    source = InputFile(Path(file).expanduser(), text_column, encoding, sheet)
    return [row.document for row in as_labels(source.labelled_rows(), source.path.name)]


def as_labels(rows: list[Row], name: str) -> list[Row]:
    """The rows that say what a text holds. One that no model read has no finding, but may have."""
    rows = [row for row in rows if row.document.clauses]
    if not rows:
        raise EmocauseError(f"{name}: the file holds no text")
    kept = [row for row in rows if not row.warning or row.checked or row.document.labels]
    if not kept:
        raise EmocauseError(f"{name}: every text has a warning and no finding")
    if len(kept) < len(rows):
        warnings.warn(
            f"{name}: texts that have a warning and no finding are left out, unless they are "
            f"marked as checked ({len(rows) - len(kept):,} of {len(rows):,})",
            stacklevel=4,
        )
    if 0 < (checked := sum(row.checked for row in kept)) < len(kept):
        warnings.warn(
            f"{name}: all {len(kept):,} texts count as labelled, though only {checked:,} are "
            "marked as checked",
            stacklevel=4,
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


def sample_file(language: Language) -> Path:
    """About 40 model-labelled documents in the training format."""
    return ASSETS / "samples" / f"{language}.jsonl"


def load_samples(language: Language) -> list[Document]:
    return InputFile(sample_file(language)).labelled()
