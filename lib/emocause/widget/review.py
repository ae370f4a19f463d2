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
_INSIDE_WORD = regex.compile(r"[\p{Latin}\d][\p{Latin}\p{M}\d]")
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
    position: int = 0
    history: list[tuple[Entry, Edits]] = field(default_factory=list)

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
        self._typed_ids = count(1)
        self.changed: list[Entry] = []  # since the panel last looked
        self.type(text)

    # Which texts there are

    def type(self, text: str) -> None:
        entries = self.typed.entries
        entry = next((each for each in entries if each.row.document.text == text), None)
        if entry is None:
            id = f"typed-{next(self._typed_ids)}"
            entry = Entry(Row(id, build_document(id, text)))
            edited = {each for each, _ in self.typed.history}
            entries[:] = [*(each for each in entries if each in edited), entry]
        self.show(self.typed, entries.index(entry))

    def open(self, name: str, rows: list[Row], labelled: bool = False) -> None:
        """A labelled file resumes. Raw texts take over the work done on their last upload."""
        if not rows:
            raise EmocauseError(f"{name}: the file holds no text")
        pile = Pile(name, [_resumed(row) if labelled else Entry(row) for row in rows])
        for earlier in self.piles[:0:-1]:
            if earlier.name == name and not labelled:
                _take_over(earlier, pile)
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
        if self.entry.edits.fixed is None:
            self.prediction()
        return self.outcome(self.entry)

    def outcomes(self, progress: Callable[[int, int], None]) -> list[tuple[Row, Result]]:
        """Every text of the pile on show, corrected."""
        entries = self.pile.entries
        unread = [each for each in entries if not each.predicted and each.edits.fixed is None]
        for done, predicted in enumerate(self._read([each.row for each in unread])):
            unread[done].predicted = predicted
            progress(done + 1, len(unread))
        return [self.outcome(each) for each in entries]

    def outcome(self, entry: Entry) -> tuple[Row, Result]:
        if entry.predicted is None:
            result = labelled_result(entry.row.document)
        else:
            result = entry.predicted.decode(strategy=self.strategy, threshold=self.threshold)
        corrected = with_findings(result, entry.edits.applied_to(result.findings))
        return replace(entry.row, checked=entry.edits.checked), corrected

    @property
    def findings(self) -> list[Finding]:
        return self.current()[1].findings

    # Moving

    def show(self, pile: Pile, position: int | None = None) -> None:
        if position is not None:
            pile.position = min(max(position, 0), len(pile.entries) - 1)
        self.pile, self.page, self._chosen = pile, 0, None

    def step(self, by: int) -> None:
        """To the next or previous page, or text if there is no such page."""
        if 0 <= self.page + by < len(self.entry.pages):
            self.page += by
        elif 0 <= self.pile.position + by < len(self.pile.entries):
            self.show(self.pile, self.pile.position + by)

    def turn_to(self, page: int) -> None:
        self.page = min(max(page, 0), len(self.entry.pages) - 1)

    # Correcting

    @property
    def chosen(self) -> Finding | None:
        return self._chosen if self._chosen in self.findings else None

    def choose(self, index: int | None) -> None:
        self._chosen = next((each for at, each in enumerate(self.findings) if at == index), None)
        self._is_new = False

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

    def categorise(self, category: str) -> None:
        """This finishes the chosen finding, so that the next words begin another."""
        if old := self.chosen:
            name = user_category(category)
            self._replace(old, Finding(name, old.cue, old.cause))
            self._chosen = None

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
        self._change(self.entry.edits.replacing(old, new))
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
        earlier.entries = []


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
    while start and _INSIDE_WORD.match(text, start - 1):
        start -= 1
    while _INSIDE_WORD.match(text, end - 1):
        end += 1
    return Span.within(text, start, end)
