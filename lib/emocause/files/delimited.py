"""CSV and TSV files, in and out."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TextIO

from emocause.errors import EmocauseError
from emocause.files.headings import TOP_ROWS, Cells, heading_rows
from emocause.files.sheets import Grid
from emocause.text.document import MAX_CHARACTERS

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # with one column nothing needs separating, so a comma is part of the text
_TOP_LINES = 1_000

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")


class DelimitedFile:
    """Its separator is the one that makes a header of the top rows."""

    def __init__(self, lines: Iterator[str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
        self._rest, self._head, size = lines, list[str](), 0
        for line in lines:
            self._head.append(line)
            size += len(line)
            if len(self._head) >= _TOP_LINES or size > MAX_CHARACTERS:
                break
        self._tops = {each: self._top(each) for each in _DELIMITERS + _NO_DELIMITER}

    def grid(self, column: str | None) -> Grid:
        """With a header that names this column, if there is one."""
        found = {each: heading_rows(self._tops[each], column) for each in _DELIMITERS if column}
        first = {each: header[0] for each, header in found.items() if header}
        if several := [each for each, row in first.items() if len(row.cells) > 1]:
            chosen = max(several, key=lambda x: (len(first[x].filled), len(first[x].cells)))
            header = found[chosen]
        # A line that is a row with one separator may lie inside a quoted cell with another.
        elif len(first) == len(_DELIMITERS):
            chosen, header = _NO_DELIMITER, found["\t"]
        else:
            chosen, header = self._likely_delimiter(), ()
        return Grid(self._tops[chosen], header, partial(self._rows, chosen), chosen)

    def _top(self, delimiter: str) -> list[Cells]:
        reader = csv.reader(self._head, delimiter=delimiter, skipinitialspace=True)
        rows, first = [], 1
        with suppress(csv.Error):  # a cell past the limit, which reading in earnest reports
            for cells in reader:
                if any(map(str.strip, cells)):
                    rows.append(Cells(first, reader.line_num, cells, typed=self._head[first - 1]))
                if len(rows) >= TOP_ROWS:
                    break
                first = reader.line_num + 1
        return rows

    def _likely_delimiter(self) -> str:
        """With no name to go by: the first that gives every row a tab, or most rows one length."""
        head = "".join(self._head)
        for delimiter in _DELIMITERS:
            rows = self._tops[delimiter]
            if len(self._head) >= _TOP_LINES:
                rows = rows[:-1]  # it may be cut short
            lengths = [len(row.cells) for row in rows]
            if not lengths or (lengths[0] == 1 and not re.search(rf"[{delimiter}](?! )", head)):
                continue  # a mark in prose has a space after it
            later = set(lengths[min(len(lengths) // 2, max(len(lengths) - 2, 0)) :])
            if min(later) > 1 and (len(later) == 1 or delimiter == "\t" or min(lengths) > 2):
                return delimiter
        return _NO_DELIMITER

    def _rows(self, delimiter: str, skipped: int) -> Iterator[Cells]:
        latest = ""
        watched = (latest := line for line in chain(self._head[skipped:], self._rest))
        reader = csv.reader(watched, delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            first = skipped + reader.line_num + 1
            try:
                cells = next(reader, None)
            except csv.Error as error:
                if "field limit" in str(error):
                    limit = f"a cell has more than {MAX_CHARACTERS:,} characters, the limit"
                    raise EmocauseError(f"line {first}: {limit}") from error
                if delimiter not in ("\t", _NO_DELIMITER) or skipped + reader.line_num > first:
                    raise EmocauseError(
                        f"line {first}: a quotation mark is out of place; put the whole cell in "
                        "quotes and double those inside it"
                    ) from error
                # Where text cannot hold the separator, people leave quotes as typed: "No," she said
                cells = latest.rstrip("\n").split(delimiter)
            if cells is None:
                return
            row = Cells(first, skipped + reader.line_num, cells, typed=latest)
            if row.last > row.first and _has_swallowed_rows(cells, delimiter):
                warnings.warn(
                    f"lines {first} to {row.last} are read as one row, as quotation marks enclose "
                    "them; if they are several, remove the mark that opens the cell",
                    stacklevel=2,
                )
            if row.filled:
                yield row


def _has_swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """A stray quotation mark makes one cell of all up to the next. Each line is then a full row."""
    lines = filter(str.strip, delimiter.join(cells).split("\n"))
    counts = [len(re.findall(rf"[{delimiter}](?! )", line)) for line in lines]
    return len(counts) > 1 and min(counts) >= max(len(cells) - 1, 1)


def as_text_cell(value: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running a cell as a formula."""
    return f"'{value}" if _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value) else value


def from_text_cell(value: str) -> str:
    return value[1:] if value.startswith("'") and _FORMULA.match(value) else value


def write_csv(file: TextIO, rows: Iterable[Sequence[str | float]]) -> None:
    plain, quoting = csv.writer(file), csv.writer(file, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [as_text_cell(cell) if isinstance(cell, str) else str(cell) for cell in row]
        # Reading skips the spaces after a separator, unless they are quoted.
        (quoting if any(cell.startswith(" ") for cell in cells) else plain).writerow(cells)
