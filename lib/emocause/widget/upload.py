"""An uploaded file, and the lists from which its sheet, column and encoding are picked."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError
from emocause.files.inputs import InputFile, Row
from emocause.files.sheets import same_name

MOST_TEXTS, MOST_CHARACTERS = 50_000, 5_000_000
_ENCODINGS = ["utf-8", "gbk", "big5", "cp1252", "utf-16"]


class Upload:
    """It keeps the bytes, so another choice needs no second upload."""

    def __init__(self, on_change: Callable[[Any], None]) -> None:
        self.name, self._content = "", b""
        look = {"layout": {"width": "230px"}, "style": {"description_width": "initial"}}
        self.sheet = ui.Dropdown(description="Sheet", **look)
        self.column = ui.Dropdown(description="Text column", **look)
        self.encoding = ui.Combobox(
            description="Encoding", options=_ENCODINGS, continuous_update=False, **look
        )
        self.view = ui.HBox(layout={"flex_flow": "row wrap"})
        for control in (self.sheet, self.column, self.encoding):
            control.observe(on_change, "value")

    def receive(self, name: str, content: bytes) -> None:
        self.name, self._content = Path(name).name, content
        self.sheet.options = self.column.options = ()
        self.encoding.value = "utf-8"

    def read(self) -> tuple[list[Row], bool]:
        """The rows under the present choices, and whether they come with findings."""
        labelled = False
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / self.name
                path.write_bytes(self._content)
                file = self._as_chosen(InputFile(path, encoding=self.encoding.value))
                if not file.has_labels():
                    return self._limited(file.rows()), False
                rows, labelled = self._limited(file.labelled_rows()), True
                return rows, True
        except EmocauseError as error:
            message = str(error).replace("--encoding", "the Encoding list")
            raise EmocauseError(message.replace("--text-column", "the Text column list")) from error
        finally:
            has_choice = {
                self.sheet: len(self.sheet.options) > 1,
                self.column: not labelled and set(self.column.options) - {self.column.value},
                self.encoding: not self.sheet.options,
            }
            self.view.children = [each for each, shown in has_choice.items() if shown]

    def _as_chosen(self, file: InputFile) -> InputFile:
        sheets = file.sheets()
        _offer(self.sheet, sheets, sheets)
        file = replace(file, sheet=self.sheet.value)
        columns = file.columns()
        usual = [name for name in columns if same_name(name) == "text"]
        _offer(self.column, columns, usual)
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


def _offer(dropdown: Any, options: list[str], defaults: list[str]) -> None:
    """New options, with the present choice if it is among them."""
    choice = dropdown.value if dropdown.value in options else next(iter(defaults), None)
    dropdown.options = options
    dropdown.value = choice
