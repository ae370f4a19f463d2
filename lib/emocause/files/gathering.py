"""What a command is given to read: files, folders and standard input, as one run of rows."""

import re
import shutil
import sys
import tempfile
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError, located
from emocause.files.headings import column_named
from emocause.files.inputs import PROSE_SUFFIXES, InputFile, marked_encoding
from emocause.files.rows import SOURCE_COLUMN, SOURCE_FILE, Row

# Standard input has no suffix, so its first bytes stand for one.
_STARTS = {
    ".xlsx": r"PK\x03\x04",
    ".json": r'\s*(?:\{\s*"|\[\s*[{"\]])',
    ".csv": r'(?i)(?:[^\n]*[,;|])?"?text"?(?:[,;|]\S|\r?\n)',
    ".txt": r"",
}


@dataclass(frozen=True)
class Sources:
    files: list[list[InputFile]]  # each file, once for each of its text columns
    title: str

    def rows(self) -> Iterator[Row]:
        """One for each respondent and text column. Those without an id are numbered on."""
        return self._numbered(labelled=False)

    def labelled_rows(self) -> list[Row]:
        return list(self._numbered(labelled=True))

    def survey(self) -> tuple[int, list[str]]:
        """The number of rows, and their other columns. It finds a bad row before any slow work."""
        count, columns = 0, dict[str, None]()
        for row in self.rows():
            count += 1
            columns |= dict.fromkeys(row.cells)
        return count, list(columns)

    def has_labels(self) -> bool:
        labelled = {file.has_labels(): file for file, *_ in self.files}
        if len(labelled) > 1:
            raise EmocauseError(
                f"{labelled[True].name} holds findings, but {labelled[False].name} only texts; "
                "run 'emocause extract' on the latter first"
            )
        return True in labelled

    def check_uncorrected(self) -> None:
        """A model's findings would take the place of a person's."""
        for file, *_ in self.files:
            rows = file.labelled_rows() if file.has_labels() else []
            if count := sum(row.checked or row.edited for row in rows):
                raise EmocauseError(
                    f"{file.name} has checked or corrected texts ({count:,}), which the output "
                    "would lack; use 'emocause reasons' on it, or give --afresh to read them again"
                )

    def column(self, rows: Sequence[Row], asked: str) -> str:
        """The key in the rows' `cells` of the column that has this name or heading."""
        called = {name: its for file, *_ in self.files for name, its in file.headings().items()}
        names = dict.fromkeys(name for row in rows for name in row.cells)
        return (
            column_named({name: called.get(name, []) for name in names}, asked) if rows else asked
        )

    def _numbered(self, labelled: bool) -> Iterator[Row]:
        count = 0
        for readings in self.files:
            file, waiting = readings[0], dict[object, tuple[int, set[str]]]()
            several = len(readings) > 1 and not file.has_labels()
            rows = _side_by_side(readings, count + 1) if several else file.rows(count + 1)
            for row in file.labelled_rows() if labelled else rows:
                # Answers are one person's if they have one id and come from different columns.
                key = str(row.id), str(row.other_columns.get(SOURCE_FILE))
                respondent, columns = waiting.get(key, (0, set()))
                if not respondent or not row.column or row.column in columns:
                    respondent, columns = (count := count + 1), set()
                if row.column:
                    waiting[key] = respondent, columns | {row.column}
                source = {SOURCE_FILE: file.name} if len(self.files) > 1 else {}
                yield replace(row, other_columns=source | row.other_columns, respondent=respondent)


def _side_by_side(readings: Sequence[InputFile], first_number: int) -> Iterator[Row]:
    with located(readings[0].name):
        names = [column_named(each.headings(), each.text_column) for each in readings]
        if len(set(names)) < len(names):
            raise EmocauseError("--text-column names one column twice")
    for rows in zip(*(each.rows(first_number) for each in readings), strict=True):
        for name, row in zip(names, rows, strict=True):
            others = {key: cell for key, cell in row.other_columns.items() if key not in names}
            yield replace(row, other_columns={SOURCE_COLUMN: name} | others)


def opened_by(arguments: Namespace) -> AbstractContextManager[Sources]:
    """As a command's arguments say."""
    reading = {name: getattr(arguments, name) for name in ("encoding", "sheet", "header", "many")}
    return opened(arguments.files, arguments.text_columns, arguments.question, **reading)


@contextmanager
def opened(
    paths: Sequence[Path],
    text_columns: Sequence[str] | None = None,
    questions: Sequence[str | None] | None = None,
    **reading: Any,
) -> Iterator[Sources]:
    """`reading` is for each `InputFile`. The path `-` is standard input."""
    paths, text_columns = list(dict.fromkeys(paths)), text_columns or ["text"]
    questions = questions or [None]
    if len(questions) not in (1, len(text_columns)):
        raise EmocauseError("give one --question, or one for each --text-column")
    with tempfile.TemporaryDirectory() as scratch:
        named = []
        for path in paths:
            # With several, two files may have one name, so each is known by its path.
            if str(path) == "-":
                named.append((_standard_input(Path(scratch)), "stdin"))
            elif path.is_dir():
                base = Path() if len(paths) == 1 else path
                named += [(path / each, (base / each).as_posix()) for each in _text_files(path)]
            else:
                named.append((path, path.as_posix() if len(paths) > 1 else path.name))
        reading["many"] = reading.get("many", False) and len(named) == 1
        files = [
            [
                InputFile(path, column, name=name, question=question, **reading)
                for column, question in zip(text_columns, cycle(questions))
            ]
            for path, name in named
        ]
        first = "standard input" if str(paths[0]) == "-" else paths[0].resolve().name
        yield Sources(files, first if len(paths) == 1 else f"{first} and {len(paths) - 1} more")


def _standard_input(folder: Path) -> Path:
    """Kept in a file, as the input is read twice: to check it, and to work on it."""
    path = folder / "stdin"
    with path.open("w+b") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        file.seek(0)
        start = file.read(10_000)
    text = start.decode(marked_encoding(start) or "utf-8", "replace").lstrip("\ufeff")
    suffix = next(suffix for suffix, pattern in _STARTS.items() if re.match(pattern, text))
    return path.rename(path.with_suffix(suffix))


def _text_files(folder: Path) -> list[Path]:
    """At any depth, and in the order of their names, with 2 before 10."""
    inside = [each.relative_to(folder) for each in folder.rglob("*") if each.is_file()]
    shown = [each for each in inside if not any(part.startswith(".") for part in each.parts)]
    texts = [each for each in shown if each.suffix.lower() in PROSE_SUFFIXES]
    advice = "of a folder only the .txt and .md files are read; name any others yourself"
    if not texts:
        raise EmocauseError(f"{folder} has no text file: {advice}")
    if others := sorted(set(shown) - set(texts)):
        warnings.warn(f"{advice} ({len(others):,} left out, such as {others[0]})", stacklevel=2)
    return sorted(texts, key=lambda each: re.sub(r"\d+", lambda m: m[0].zfill(20), str(each)))
