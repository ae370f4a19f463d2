"""What the widget holds: texts, their results, and a person's work on them. No interface."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from typing import Any, Literal

import regex

from emocause.errors import EmocauseError
from emocause.files.inputs import Row
from emocause.method.decoding import Strategy
from emocause.result import Result, labelled_result, with_findings
from emocause.text.build import build_document, user_category
from emocause.text.document import Finding, Span
from emocause.widget.edits import Edits

CLAUSES_PER_PAGE = 60
# What a selection never divides: a word, or a letter with its marks where words run together.
_RUN_TOGETHER = r"\p{Han}\p{Hira}\p{Kana}ー\p{Hang}\p{Thai}\p{Laoo}\p{Khmr}\p{Mymr}"
_UNIT = regex.compile(rf"(?:(?![{_RUN_TOGETHER}])(?=[\p{{L}}\d])\X)+|[เ-ไ]?\X[ะา]*")
_LONGEST_WORD = 200
_keys = count(1)

Read = Callable[[list[Row]], Iterable[Result]]
Role = Literal["cue", "cause"]


@dataclass(eq=False)
class Entry:
    """One text. A model reads it only when it is shown or downloaded."""

    row: Row
    edits: Edits = Edits()
    saved: Edits = Edits()  # as last uploaded or downloaded
    predicted: Result | None = None
    key: int = field(default_factory=_keys.__next__)

    @property
    def has_work(self) -> bool:
        return self.edits != Edits()

    @property
    def is_fixed(self) -> bool:
        return self.edits.fixed is not None

    @property
    def pages(self) -> list[range]:
        """The characters of each page."""
        document = self.row.document
        cuts = [each.start for each in document.clauses[CLAUSES_PER_PAGE::CLAUSES_PER_PAGE]]
        return [range(*ends) for ends in pairwise([0, *cuts, len(document.text)])]


@dataclass(eq=False)
class Pile:
    """The texts of one file, or those that were typed."""

    name: str
    entries: list[Entry]
    part: str = ""  # the sheet and column, where the file has a choice
    position: int = 0
    history: list[tuple[Entry, Edits]] = field(default_factory=list)
    key: int = field(default_factory=_keys.__next__)
    _categories: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.name}: {self.part}" if self.part else self.name

    def categories(self) -> list[str]:
        """Those in the person's work. A new one comes last, so that the others keep their keys."""
        found = (each for x in self.entries for each in x.edits.fixed or x.edits.added)
        used = dict.fromkeys(each.category for each in found if each.category)
        self._categories = [x for x in dict.fromkeys([*self._categories, *used]) if x in used]
        return self._categories

    @property
    def unsaved(self) -> bool:
        return any(each.edits != each.saved for each in self.entries)

    def mark_saved(self) -> None:
        for each in self.entries:
            each.saved = each.edits


class Review:
    """Nothing here drops a text that holds work, and every change to a text can be undone."""

    def __init__(self, read: Read, text: str) -> None:
        self._read = read
        self.strategy: Strategy | None = None
        self.threshold: float | None = None
        self.typed = self.pile = Pile("Typed texts", [])
        self.piles = [self.typed]
        self.page = 0
        self._chosen: Finding | None = None
        self._is_new = False  # whether the chosen finding is still being made
        self._chosen_before: tuple[Finding | None, bool] = None, False
        self.theme, self.within = "", list[int]()  # a theme, and the only positions to go through
        self._typed_ids = count(1)
        self.changed: list[Entry] = []  # since the panel last looked
        self.type(text)

    # Which texts there are

    def type(self, text: str, question: str | None = None) -> None:
        entries, id = self.typed.entries, f"typed-{next(self._typed_ids)}"
        new = build_document(id, text, question=question)
        entry = next((each for each in entries if replace(each.row.document, id=id) == new), None)
        if entry is None:
            entry = Entry(Row(id, new))
            edited = {each for each, _ in self.typed.history}
            entries[:] = [*(each for each in entries if each in edited), entry]
        self.show(self.typed, entries.index(entry))

    def open(self, name: str, rows: list[Row], labelled: bool = False, part: str = "") -> None:
        """A labelled file resumes. Raw texts take over the work done on their last upload."""
        if not rows:
            raise EmocauseError(f"{name}: the file holds no text")
        pile = Pile(name, [_resumed(row) if labelled else Entry(row) for row in rows], part)
        for earlier in self.piles[:0:-1]:
            if earlier.title == pile.title and not labelled:
                _take_over(earlier, pile)
        self.add(pile)

    def add(self, pile: Pile) -> None:
        self.piles[1:] = [each for each in self.piles[1:] if _holds_work(each)] + [pile]
        checked = [each.edits.checked for each in pile.entries]
        self.show(pile, checked.index(min(checked)))  # the first that is left to check

    def use(self, read: Read) -> None:
        """Have another model read every text, once it has proved able to read this one."""
        (predicted,) = read([self.entry.row])
        for pile in self.piles:
            for entry in pile.entries:
                entry.predicted = None
        self._read, self.entry.predicted = read, predicted

    # What they hold

    @property
    def entry(self) -> Entry:
        return self.pile.entries[self.pile.position]

    def prediction(self) -> Result:
        """What the model says of the text on show, before any correction."""
        if self.entry.predicted is None:
            (self.entry.predicted,) = self._read([self.entry.row])
        return self.entry.predicted.decode(strategy=self.strategy, threshold=self.threshold)

    def current(self) -> tuple[Row, Result]:
        if not self.entry.is_fixed:
            self.prediction()
        return self.outcome(self.entry)

    def outcomes(self, progress: Callable[[int, int], None]) -> list[tuple[Row, Result]]:
        """Every text of the pile on show, corrected."""
        entries = self.pile.entries
        unread = [each for each in entries if not each.predicted and not each.is_fixed]
        for done, predicted in enumerate(self._read([each.row for each in unread])):
            unread[done].predicted = predicted
            progress(done + 1, len(unread))
        return [self.outcome(each) for each in entries]

    def outcome(self, entry: Entry) -> tuple[Row, Result]:
        if entry.predicted is None:
            result = replace(labelled_result(entry.row.document), warning=entry.row.warning)
        else:
            result = entry.predicted.decode(strategy=self.strategy, threshold=self.threshold)
        edits = entry.edits
        edited = bool(edits.added or edits.removed) or (edits.resumed and entry.row.edited)
        row = replace(entry.row, checked=edits.checked, edited=edited)
        return row, with_findings(result, edits.applied_to(result.findings))

    @property
    def findings(self) -> list[Finding]:
        return self.current()[1].findings

    # Moving

    def show(self, pile: Pile, position: int | None = None) -> None:
        if position is not None:
            pile.position = min(max(position, 0), len(pile.entries) - 1)
        if pile is not self.pile or pile.position not in self.within:
            self.keep_to()
        self.pile, self.page, self._chosen = pile, 0, None

    def keep_to(self, theme: str = "", positions: Iterable[int] = ()) -> None:
        """Go through this theme's texts only or, with none, through all again."""
        self.theme, self.within = theme, sorted(positions)
        if self.within:
            self.show(self.pile, self.within[0])

    def step(self, by: int) -> None:
        """To the next or previous page, or text if there is no such page."""
        route = self.within or range(len(self.pile.entries))
        if 0 <= self.page + by < len(self.entry.pages):
            self.page += by
        elif 0 <= (to := route.index(self.pile.position) + by) < len(route):
            self.show(self.pile, route[to])

    def turn_to(self, page: int) -> None:
        self.page = min(max(page, 0), len(self.entry.pages) - 1)

    # Correcting

    @property
    def chosen(self) -> Finding | None:
        return self._chosen if self._chosen in self.findings else None

    def choose(self, index: int | None) -> None:
        self._chosen_before = self._chosen, self._is_new
        self._chosen = next((each for at, each in enumerate(self.findings) if at == index), None)
        self._is_new = False

    def choose_back(self) -> None:
        """The last click proved to be half of a double click, which only selects a word."""
        self._chosen, self._is_new = self._chosen_before

    def mark(self, role: Role, start: int, end: int) -> None:
        """Make these words the chosen finding's cue or cause, or those of a new finding."""
        span = _whole_words(self.entry.row.document.text, start, end)
        if span is None:
            return
        old = self.chosen
        if old is None or (self._is_new and getattr(old, role)):
            old, self._is_new = None, True
        category, cue, cause = (old.category, old.cue, old.cause) if old else (None, None, None)
        cue, cause = (span, cause) if role == "cue" else (cue, span)
        self._replace(old, Finding(category, cue, cause))

    def unmark(self, role: Role) -> None:
        if (old := self.chosen) and old.cue and old.cause:
            cue, cause = (None, old.cause) if role == "cue" else (old.cue, None)
            self._replace(old, Finding(old.category, cue, cause))

    def categorise(self, category: str, finish: bool = True) -> None:
        """Once the chosen finding is finished, the next words begin another."""
        if old := self.chosen:
            self._replace(old, Finding(user_category(category), old.cue, old.cause))
            self._chosen = None if finish else self._chosen

    def remove(self) -> None:
        if self.chosen:
            self._replace(self.chosen, None)

    def set_checked(self, checked: bool) -> None:
        now = self.entry.edits
        self._change(now.as_checked(self.findings) if checked else now.as_unchecked())

    def accept(self) -> None:
        """Go on. A long text counts as checked only from its last page."""
        if self.page == len(self.entry.pages) - 1:
            self.set_checked(True)
            self._chosen = None
        self.step(1)

    def start_over(self) -> None:
        self._change(Edits())

    def undo(self) -> None:
        if self.pile.history:
            entry, earlier = self.pile.history.pop()
            entry.edits = earlier
            self.changed.append(entry)
            self._chosen = None
            if entry is not self.entry:
                self.show(self.pile, self.pile.entries.index(entry))

    def _replace(self, old: Finding | None, new: Finding | None) -> None:
        self._change(self.entry.edits.replacing(old, new, self.findings))
        self._chosen = new

    def _change(self, edits: Edits) -> None:
        if edits != self.entry.edits:
            self.pile.history.append((self.entry, self.entry.edits))
            self.entry.edits = edits
            self.changed.append(self.entry)


def _resumed(row: Row) -> Entry:
    # A file does not say what was removed from a text, so even an unchecked one stays as saved.
    findings = tuple(row.document.labelled_findings())
    edits = Edits(fixed=findings, checked=row.checked, resumed=True)
    return Entry(row, edits, edits)


def _holds_work(pile: Pile) -> bool:
    return pile.unsaved or any(each.has_work for each in pile.entries if not each.saved.resumed)


def _take_over(earlier: Pile, pile: Pile) -> None:
    """Work moves to the row of the same id and text. If any finds no row, both piles keep it."""
    rows = dict(_identified(pile.entries))
    worked = {identity: each for identity, each in _identified(earlier.entries) if each.has_work}
    for identity, old in worked.items():
        if (new := rows.get(identity)) and not new.has_work:
            new.edits, new.saved, new.key = old.edits, old.saved, old.key
    if all(at in rows and rows[at].edits == old.edits for at, old in worked.items()):
        earlier.entries, pile.key = [], earlier.key


def _identified(entries: list[Entry]) -> Iterator[tuple[Any, Entry]]:
    seen = Counter[tuple[str, str]]()
    for entry in entries:
        same = entry.row.document.id, entry.row.document.text
        seen[same] += 1
        yield (same, seen[same]), entry


def _whole_words(text: str, start: int, end: int) -> Span | None:
    words = text[start:end]
    if not words.strip():
        return None
    start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
    units = _UNIT.finditer(text, max(start - _LONGEST_WORD, 0), end + _LONGEST_WORD)
    touched = [each for each in units if each.start() < end and each.end() > start]
    return Span.within(text, touched[0].start(), touched[-1].end())
