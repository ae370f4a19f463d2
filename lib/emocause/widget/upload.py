"""An uploaded file, and the lists from which its sheet, column and encoding are picked."""

import re
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError
from emocause.files.inputs import ENCODINGS, InputFile, Row
from emocause.files.sheets import same_name

MOST_TEXTS, MOST_CHARACTERS = 50_000, 5_000_000
# One of these shows that a first row holds headings. Of any other row, the person is asked.
_USUAL = r"(\w+[ _]|response)?id|text|comment|answer|response|feedback|review|timestamp|q\d+"
_HEADING = re.compile(f"({_USUAL})s?", re.IGNORECASE)
_TABLE = {"a table with headings": True, "a table with no headings": False}
_PROSE = {"one text": True, "a text to a line": False}
_CONTROLS = {
    "--encoding": "the Encoding list",
    "--text-column": "the Text column list",
    "--no-header": "the second choice under Read as",
    "--question": "the Question",
}


class Upload:
    """It keeps the bytes, so another choice needs no second upload."""

    def __init__(self, on_change: Callable[[Any], None]) -> None:
        self.name, self._content, self._first_row = "", b"", dict[str, str]()
        look = {"layout": {"width": "280px"}, "style": {"description_width": "initial"}}
        self.sheet, self.header, self.column = (
            ui.Dropdown(description=name, **look) for name in ("Sheet", "Read as", "Text column")
        )
        self.question, self.encoding = (
            ui.Combobox(description=name, placeholder=usual, continuous_update=False, **look)
            for name, usual in (("Question", "as the file has it"), ("Encoding", "utf-8"))
        )
        self.encoding.options = [f"{codec} ({where})" for codec, where in ENCODINGS.items()]
        self.view = ui.HBox(layout={"flex_flow": "row wrap"})
        for control in (self.sheet, self.header, self.column, self.question, self.encoding):
            control.observe(on_change, "value")

    def receive(self, name: str, content: bytes) -> None:
        self.name, self._content = Path(name).name, content
        self.sheet.options = self.header.options = self.column.options = ()
        self.question.value = self.encoding.value = ""

    def read(self) -> tuple[list[Row], bool, str]:
        """The rows as chosen, whether they come with findings, and any sheet and column picked."""
        labelled = False
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / self.name
                path.write_bytes(self._content)
                file = self._as_chosen(path)
                labelled = file.has_labels()
                rows = self._limited(file.labelled_rows() if labelled else file.rows())
            picked = (each.value for each in (self.sheet, self.column) if each.options[1:])
            return rows, labelled, ", ".join(x for x in picked if x and same_name(x) != "text")
        except EmocauseError as error:
            message = re.sub("|".join(_CONTROLS), lambda flag: _CONTROLS[flag[0]], str(error))
            raise EmocauseError(message) from error
        finally:
            has_choice = {
                self.sheet: len(self.sheet.options) > 1,
                self.header: not labelled and self.header.options,
                self.column: not labelled and self.column.options[1:],
                self.question: not labelled,
                self.encoding: not self.sheet.options,
            }
            self.view.children = [each for each, shown in has_choice.items() if shown]

    def _as_chosen(self, path: Path) -> InputFile:
        encoding = next(iter(self.encoding.value.split()), "utf-8")
        file = InputFile(path, encoding=encoding, question=self.question.value or None)
        _offer(self.sheet, {name: name for name in file.sheets()}, first_if=True)
        file = replace(file, sheet=self.sheet.value)
        columns = {name: name for name in file.columns()}
        usual = next((name for name in columns if same_name(name) == "text"), None)
        if columns != self._first_row:  # what was said of another sheet's is not true of this one
            self._first_row, self.header.options = columns, ()
        if not usual and "json" not in path.suffix.lower():
            is_clear = not columns or any(map(_HEADING.fullmatch, columns))
            _offer(self.header, _TABLE if columns else _PROSE, first_if=is_clear)
            if self.header.value is None:
                self.column.options = ()
                raise EmocauseError(
                    f"{self.name}: is its first row ({', '.join(columns)[:80]}) a row of headings, "
                    "or the first answer? Choose under Read as."
                )
            file = replace(file, header=self.header.value)
        if columns and not file.header:
            first = next(replace(file, text_column="1").rows())
            cells = {"column 1": first.document.text} | first.other_columns
            columns = {f"{name}: {cell[:40]}": name for name, cell in cells.items()}
        self.question.options = list(columns.values())
        lone = len(columns) == 1 and "clauses" not in columns
        _offer(self.column, {usual: usual} | columns if usual else columns, bool(usual) or lone)
        if columns and self.column.value is None and "clauses" not in columns:
            raise EmocauseError(f"{self.name}: choose the column that holds the texts.")
        return replace(file, text_column=self.column.value or "text")

    def _limited(self, rows: Iterable[Row]) -> list[Row]:
        kept, characters = [], 0
        for row in rows:
            kept.append(row)
            characters += len(row.document.text)
            if len(kept) > MOST_TEXTS or characters > MOST_CHARACTERS:
                raise EmocauseError(
                    f"{self.name}: the widget takes up to {MOST_TEXTS:,} texts and "
                    f"{MOST_CHARACTERS:,} characters. For a larger file, use 'emocause extract'."
                )
        return kept


def _offer(dropdown: Any, options: dict[str, Any], first_if: bool) -> None:
    """New options, by their labels, with the present choice if it is among them."""
    first = next(iter(options.values()), None) if first_if else None
    choice = dropdown.value if dropdown.value in options.values() else first
    dropdown.options = list(options.items())
    dropdown.value = choice
