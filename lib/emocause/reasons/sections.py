"""The figures of a report, a section for each question. Page, terminal and tables show these."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from scipy.stats import pearsonr

from emocause.reasons.bases import BLANK, COUNTED, PLACEHOLDER, UNREAD, by_question, status_of
from emocause.reasons.columns import Periods, in_natural_order
from emocause.reasons.saved_themes import SavedTheme
from emocause.reasons.statistics import FEWEST, Cost, Share, compare, costs
from emocause.reasons.theme import (
    COMPLAINT,
    NO_CATEGORY,
    PRAISE,
    Theme,
    by_category,
    kind_of_category,
    length_in_words,
)
from emocause.result import Result
from emocause.text.document import Finding

TOP, TOP_TO_FIX = 5, 10
# A "new" theme is listed apart from the saved ones, and "any" is the whole of a kind.
Role = Literal["theme", "new", "rest", "any", "feeling"]
HEADINGS = {COMPLAINT: "Complaints and worries", PRAISE: "Praise and thanks"}
MARKS = {"higher": "▲", "lower": "▼", "": ""}
_CONNECTIVE = re.compile(
    r"(?i)((and|but|because|하지만|و?لكن|लेकिन)\b|而且|但是?|不[过過]|因[为為]|でも|しかし)[\s,，、]*"
)


@dataclass(eq=False)
class Line:
    """A theme, a feeling or a sum of them, with its figures in one section."""

    role: Role
    theme: Theme
    key: str
    quote: str
    groups: dict[str, Share] = field(default_factory=dict)
    periods: dict[str, Share] = field(default_factory=dict)
    cost: Cost | None = None

    @property
    def name(self) -> str:
        plain = self.role in ("feeling", "any")
        return self.theme.label if plain else f"{self.theme.kind}: {self.theme.label}"


@dataclass(frozen=True, eq=False)
class Section:
    question: str
    statuses: dict[str, list[int]]  # the positions of the texts that are counted, blank, and so on
    lines: list[Line]
    groups: dict[str, list[int]]  # of the counted ones, as are the periods
    periods: dict[str, list[int]]
    rated: int

    @property
    def size(self) -> int:
        return len(self.statuses[COUNTED])

    @property
    def tally(self) -> str:
        left_out = ", ".join(
            counted(count, name) if name == PLACEHOLDER else f"{count:,} {name}"
            for name in (BLANK, PLACEHOLDER, UNREAD)
            if (count := len(self.statuses[name]))
        )
        return f"{counted(self.size, 'text')} counted. Left out: {left_out or 'none'}."

    @property
    def kinds(self) -> dict[str, str]:
        """Each kind's heading. Complaints come first, unless a question brought more praise."""
        names = {line.theme.kind for line in self.lines if line.role != "feeling"}
        sizes = {x.theme.kind: len(x.theme.documents) for x in self.of("any") if self.question}
        ordered = sorted(names, key=lambda name: (name not in HEADINGS, -sizes.get(name, 0), name))
        return {name: HEADINGS.get(name, name.capitalize()) for name in ordered}

    def of(self, *roles: Role, kind: str | None = None) -> list[Line]:
        return [x for x in self.lines if x.role in roles and kind in (None, x.theme.kind)]

    def compared(self, in_time: bool = False) -> dict[str, list[Line]]:
        """Under each heading, the sum and the top themes unless rare, and any that stands out."""
        fewest, parts = min(FEWEST, self.size / 20), {}
        for kind, heading in self.kinds.items():
            whole, themes = self.of("any", kind=kind), self.of("theme", "new", kind=kind)
            parts[heading] = [
                line
                for line in whole + themes
                if (line not in themes[TOP:] and len(line.theme.documents) >= fewest)
                or any(x.differs for x in (line.periods if in_time else line.groups).values())
            ]
        return {heading: lines for heading, lines in parts.items() if lines}

    @property
    def to_fix(self) -> list[tuple[Line, Cost]]:
        """Complaints that surely cost something come first, each by what fixing it would gain."""
        costed = [(line, line.cost) for line in self.lines if line.cost]
        return sorted(costed, key=lambda each: (each[1].cost_low <= 0, -each[1].gain))


@dataclass(frozen=True, repr=False, eq=False)
class Survey:
    """Results with their themes, and what else is known of each."""

    results: list[Result]
    themes: list[Theme] = field(default_factory=list)  # those with the most documents first
    rest: list[Theme] = field(default_factory=list)  # what fits no theme, or has no cause
    groups: list[str] | None = None
    periods: Periods | None = None
    ratings: list[float | None] | None = None
    saved: list[SavedTheme] | None = None
    warning: str | None = None  # why there are no themes

    @cached_property
    def statuses(self) -> list[str]:
        return list(map(status_of, self.results))

    @cached_property
    def low_is_good(self) -> bool:
        """Whether the scale runs as marks do in some schools and surveys, with 1 for the best."""
        moods, ratings = [], []
        for at, rating in self._rated(range(len(self.results))).items():
            kinds = {kind_of_category(each.category) for each in self.results[at].findings}
            moods.append((PRAISE in kinds) - (COMPLAINT in kinds))
            ratings.append(rating)
        varied = len(set(moods)) > 1 and len(set(ratings)) > 1
        return varied and bool(pearsonr(moods, ratings, alternative="less").pvalue < 0.001)

    @cached_property
    def sections(self) -> list[Section]:
        questions = by_question(self.results).items()
        return [self._section(f"q{number}", *each) for number, each in enumerate(questions)]

    @property
    def with_costs(self) -> list[Section]:
        """If no section has any, the first one says why."""
        return [x for x in self.sections if x.to_fix] or self.sections[: bool(self.ratings)]

    def about_costs(self, section: Section) -> str:
        if not section.to_fix:
            return "Too few texts with a rating share a complaint to tell what any costs."
        return (
            "A cost is how many points worse people with that complaint rate you, allowing for "
            "their other complaints, with its 95% interval. The gain is how much better the mean "
            f"of the {section.rated:,} ratings would be if that gap closed."
            + " Low ratings count as good, since praise goes with them."
            * self.low_is_good
        )

    def about_periods(self, section: Section) -> str:
        undated = section.size - sum(map(len, section.periods.values()))
        marked = any(each.differs for line in section.lines for each in line.periods.values())
        return (
            "▲ and ▼ mark a share above or below that of all the time before by more than chance, "
            "or the start of such a stretch."
            if marked
            else "No share changed by more than chance explains."
        ) + f" Left out for want of a date: {counted(undated, 'text')}." * bool(undated)

    def _section(self, key: str, question: str, places: list[int]) -> Section:
        statuses = _members(places, self.statuses)
        answers, lines = statuses[COUNTED], list[Line]()
        for role, theme in self._themes(answers):
            quote = "" if role in ("feeling", "any") else self._quote(theme)
            lines.append(Line(role, theme, f"{key}-{len(lines)}", quote))
        groups = _members(answers, self.groups)
        groups = {name: groups[name] for name in in_natural_order(groups)}
        periods = dict(sorted(_members(answers, self.periods and self.periods.names).items()))
        holders = [line.theme.documents for line in lines]
        compared = zip(
            lines, compare(holders, groups), compare(holders, periods, True), strict=True
        )
        for line, by_group, by_period in compared:
            line.groups, line.periods = by_group, by_period

        rated = {at: -x if self.low_is_good else x for at, x in self._rated(answers).items()}
        section = Section(question, statuses, lines, groups, periods, len(rated))
        complaints = section.of("theme", "new", "rest", kind=COMPLAINT)
        found = costs([line.theme.documents for line in complaints], rated)
        for line, cost in zip(complaints, found, strict=True):
            line.cost = None if line.role == "rest" else cost
        return section

    def _rated(self, places: Iterable[int]) -> dict[int, float]:
        given = ((at, self.ratings and self.ratings[at]) for at in places)
        return {at: x for at, x in given if isinstance(x, float) and self.statuses[at] == COUNTED}

    def _themes(self, answers: list[int]) -> Iterator[tuple[Role, Theme]]:
        inside = set(answers)

        def here(themes: list[Theme]) -> list[Theme]:
            own = [replace(t, findings=[x for x in t.findings if x[0] in inside]) for t in themes]
            return [each for each in own if each.findings]

        for theme in sorted(here(self.themes), key=lambda each: -len(each.documents)):
            yield "new" if theme.new and self.saved else "theme", theme
        yield from (("rest", each) for each in here(self.rest))
        mentions = [(at, finding) for at in answers for finding in self.results[at].findings]
        for kind in HEADINGS:
            if own_kind := [x for x in mentions if kind_of_category(x[1].category) == kind]:
                yield "any", Theme(f"(any {kind})", kind, own_kind)
        for name in by_category(mentions):
            felt = [x for x in mentions if (x[1].category or NO_CATEGORY) == name]
            yield "feeling", Theme(name, kind_of_category(name), felt)

    def _quote(self, theme: Theme) -> str:
        """Of the typical causes, each in its own clause, the one nearest to ten words long."""
        excerpts = [_excerpt(self.results[at], finding) for at, finding in theme.findings[:5]]
        others = [each for each in excerpts if each.lower() != theme.label.lower()]
        return min(others or excerpts, key=lambda each: abs(length_in_words(each) - 10))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _members(places: Iterable[int], names: Sequence[str] | None) -> dict[str, list[int]]:
    members = defaultdict(list)
    for at in places:
        if names and names[at]:
            members[names[at]].append(at)
    return members


def _excerpt(result: Result, finding: Finding, room: int = 60) -> str:
    """The cause, with what else its clauses and those of its cue say within `room` characters."""
    cause = finding.spans[-1]
    others = [each.cause for each in result.findings if each.cause not in (None, cause)]
    near = [
        clause
        for clause in result.clauses
        if any(clause.start < span.end and span.start < clause.end for span in finding.spans)
    ]
    starts = [each.start for each in near if 0 < cause.start - each.start <= room]
    ends = [each.end for each in near if 0 < each.end - cause.end <= room]
    start, end = min(starts, default=cause.start), max(ends, default=cause.end)
    if connective := _CONNECTIVE.match(result.text, start, cause.start):
        start = connective.end()
    crowded = any(each and start < each.end and each.start < end for each in others)
    return result.text[cause.start : cause.end] if crowded else result.text[start:end]
