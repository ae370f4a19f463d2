"""A document as a file holds it, with whatever stands beside it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from emocause.text.document import Document

QUESTION, SOURCE_FILE, SOURCE_COLUMN = "question", "source_file", "source_column"


@dataclass(frozen=True)
class Row:
    id: Any  # as the file has it: a JSON number stays a number
    document: Document
    other_columns: dict[str, Any] = field(default_factory=dict)
    checked: bool = False  # a person has looked at its findings
    warning: str | None = None  # why it was not read, or may have been misread
    respondent: int | None = None  # from 1; one person's answers in several columns share it
    edited: bool = field(default=False, compare=False)  # a person has changed its findings

    def __post_init__(self) -> None:
        # Predictions are matched by the document's id, which a person's answers must not share.
        if self.column and self.document.id == str(self.id):
            document = replace(self.document, id=f"{self.id} ({self.column})")
            object.__setattr__(self, "document", document)

    @property
    def column(self) -> str | None:
        """The name of the column that it comes from, where several were read."""
        return self.other_columns.get(SOURCE_COLUMN) or None

    @property
    def cells(self) -> dict[str, Any]:
        """What is written beside its id and text: any question, and the other columns."""
        question = self.document.question
        return ({QUESTION: question} if question else {}) | self.other_columns


def column_key(name: str) -> str:
    """The form in which a column's name is compared."""
    return "_".join(name.split()).casefold()


def is_marked(value: Any) -> bool:
    return str(value).strip().casefold() not in ("", "none", "no", "n", "false", "0", "-", "否")


def renamed(columns: Iterable[str], ours: Collection[str]) -> list[str]:
    """The user's column names, with `input_` before any that is also one of ours."""
    names = list(columns)
    taken = {*ours, *map(column_key, names)}
    for at, name in enumerate(names):
        if column_key(name) in ours:
            while column_key(names[at]) in taken:
                names[at] = f"input_{names[at]}"
            taken.add(column_key(names[at]))
    return names
