"""Finding a table's headings among its top rows, and a column by any of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from statistics import median_low

from emocause.errors import EmocauseError
from emocause.files.finding_table import has_label_columns
from emocause.files.rows import column_key

TOP_ROWS = 51  # filled ones, of which the header must be one
_NUMBER = re.compile(r"[\d\s.,:/+-]*")
_IMPORT_ID = re.compile(r"""\{["']ImportId""")
_KINDS = ("Open-Ended Response", "Response")  # of answer, as SurveyMonkey names them
_QUALTRICS = {("responseid", "Response ID"), ("startdate", "Start Date"), ("v1", "ResponseID")}

Headings = dict[str, list[str]]  # all that each column is called, by name; the wording is last


@dataclass
class Cells:
    """A filled row, from its first line or row number to its last."""

    first: int
    last: int
    cells: list[str]
    merged: dict[int, str] = field(default_factory=dict)  # what its blank cells share with above
    typed: str = ""  # a line of it, in a delimited file

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def width(self) -> int:
        return max((at for at, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    def at(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def column_named(headings: Headings, asked: str) -> str:
    """The column that has this name or heading, in whatever case."""
    found = {
        name: its
        for name, its in headings.items()
        if column_key(asked) in map(column_key, [name, *its])
    }
    if len(found) > 1:
        raise EmocauseError(f"two columns are named {asked!r} ({listed(found)}); rename one")
    if not found:
        raise EmocauseError(f"no column is named {asked!r} (found {listed(headings)})")
    return next(iter(found))


def listed(headings: Headings) -> str:
    names = (dict.fromkeys([name, *its]) for name, its in islice(headings.items(), 100))
    said = (" or ".join(repr(" ".join(name.split())[:200]) for name in each) for each in names)
    return ", ".join(said) or "none"


def text_heading(cells: Sequence[str], asked: str) -> str | None:
    """Our own tables have `text`, whatever the input had, and predictions need only `id`."""
    options = (asked, "text", "id") if has_label_columns(cells) else (asked,)
    keys = set(map(column_key, cells))
    return next((name for name in options if column_key(name) in keys), None)


def heading_rows(top: Sequence[Cells], column: str) -> Sequence[Cells]:
    """Those that name the text column, and are neither a title nor answers. There may be none."""
    if stacked := _stacked_headings(top):
        return stacked if text_heading([*chain(*named(stacked)[1].values())], column) else []
    naming = [at for at, row in enumerate(top) if text_heading(row.cells, column)]
    for at in naming:
        row = top[at]
        if len(row.filled) == 1:
            wider = (later for later in naming if later > at and len(top[later].filled) > 1)
            if any(len(row.cells) > 1 or _stands_out(top, later) for later in wider):
                continue
        rivals = (above for above in top[:at] if len(above.filled) > 1 and above.width >= row.width)
        if not any(rivals) or _stands_out(top, at):
            return [row]
    return []


def likely_headings(top: Sequence[Cells]) -> Headings:
    """Those of a survey, or of the first row that is as wide as most, when no name is known."""
    usual = median_low([row.width for row in top[len(top) // 2 :]] or [0])
    wide = (row for row in top if row.width >= usual and len(row.filled) >= min(usual, 2))
    return named(_stacked_headings(top) or [next(chain(wide, top))])[1] if top else {}


def named(rows: Sequence[Cells]) -> tuple[dict[int, str], Headings]:
    """The name of each column that has one, by its position, and all that it is called."""
    names, headings, seen, question = {}, {}, set(), ""
    # SurveyMonkey puts a question above its boxes, and Qualtrics a code above its question.
    width, second = max(row.width for row in rows), rows[1] if len(rows) > 1 else Cells(0, 0, [])
    pairs = [(rows[0].at(at), second.at(at)) for at in range(width)]
    boxes = second.merged or any(lower in _KINDS or (lower and not upper) for upper, lower in pairs)
    for at, (upper, lower) in enumerate(pairs):
        question = upper or question
        called = [each for each in (upper, lower) if each and not _IMPORT_ID.match(each)]
        if lower in _KINDS:
            called = called[:1]
        elif boxes and lower:
            called = [*reversed(called), f"{question} - {lower}"]
        if called:
            names[at] = called[0] + f" (column {at + 1})" * (called[0].casefold() in seen)
            headings[names[at]] = called
            seen.add(called[0].casefold())
    return names, headings


def _stacked_headings(top: Sequence[Cells]) -> Sequence[Cells]:
    """Two or three rows of them: from Qualtrics or SurveyMonkey, or with merged cells."""
    for at, (first, second) in enumerate(pairwise(top)):
        for count, row in enumerate(top[at + 1 : at + 3], 2):
            if _IMPORT_ID.match(row.filled[0]) and first.width >= row.width:
                return top[at : at + count]
        pairs = {(column_key(name), second.at(column)) for column, name in enumerate(first.cells)}
        no_respondent = {("respondent_id", ""), ("collector_id", "")} <= pairs
        open_ended = not second.at(0) and [row for row in top if _KINDS[0] in row.cells] == [second]
        merged = second.merged and all(len(above.filled) < 2 for above in top[:at])
        if pairs & _QUALTRICS or no_respondent or open_ended or merged:
            return [first, second]
    return []


def _stands_out(top: Sequence[Cells], at: int) -> bool:
    """Whether a row is unlike those below it, as a header is."""
    row, below = top[at], top[at + 1 : at + 6]
    if not below or any(_NUMBER.fullmatch(cell) for cell in row.filled):
        return False
    set_apart = row.first - top[at - 1].last > below[0].first - row.last
    return set_apart or any(
        cell.strip()
        and not re.search(r"\d", cell)
        and all(re.search(r"\d", each.at(column)) for each in below)
        for column, cell in enumerate(row.cells)
    )
