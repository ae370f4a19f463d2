"""`emocause.reasons`: what many texts feel, and why."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from emocause.errors import EmocauseError
from emocause.reasons.grouping import find_themes
from emocause.reasons.groups import Share, compare, group_names
from emocause.reasons.theme import (
    COMPLAINT,
    PRAISE,
    Theme,
    by_category,
    length_in_words,
    mentions_in,
)
from emocause.result import Result
from emocause.text.document import Finding

if TYPE_CHECKING:
    import pandas

TOP = 5
_CONNECTIVE = re.compile(r"(?i)(?:(?:and|but|because)\b|而且|但是?|不过|不過|因为|因為)[\s,，]*")
_SHARE = [each.name for each in fields(Share)]
_HEADINGS = {COMPLAINT: "Complaints and worries", PRAISE: "Praise and thanks"}


@dataclass(frozen=True, repr=False, eq=False)
class Reasons:
    """The themes of many results. In Jupyter it shows itself as a chart."""

    results: list[Result]
    themes: list[Theme]  # those with the most documents first
    rest: list[Theme]  # for each kind, the causes that fit no theme and the feelings without one
    groups: list[str] | None = None  # each result's group
    warning: str | None = None  # why there are no themes

    @cached_property
    def feelings(self) -> dict[str, list[int]]:
        """The positions of the results that hold each category, the commonest first."""
        return by_category(mentions_in(self.results))

    @cached_property
    def kinds(self) -> dict[str, tuple[list[Theme], list[Theme]]]:
        """Each kind's themes and its rest, under a heading for people. Complaints come first."""
        names = {each.kind for each in (*self.themes, *self.rest)}
        return {
            _HEADINGS.get(name, name.capitalize()): (
                [each for each in self.themes if each.kind == name],
                [each for each in self.rest if each.kind == name],
            )
            for name in sorted(names, key=lambda name: (name not in _HEADINGS, name))
        }

    @cached_property
    def shares(self) -> tuple[list[dict[str, Share]], list[dict[str, Share]]]:
        """By group: for each feeling, and for each of the themes and then the rest."""
        if self.groups is None:
            raise EmocauseError("there are no groups to compare; give `by` to emocause.reasons")
        themes = [each.documents for each in (*self.themes, *self.rest)]
        compared = compare([*self.feelings.values(), *themes], self.groups)
        return compared[: len(self.feelings)], compared[len(self.feelings) :]

    def to_dataframe(self, *, by_group: bool = False) -> "pandas.DataFrame":
        """A row for each theme and then the rest; or, `by_group`, for those in each group."""
        import pandas

        themes = [*self.themes, *self.rest]
        if by_group:
            sizes = Counter(self.groups)
            rows = [
                (theme.kind, theme.label, group, sizes[group], *astuple(share))
                for theme, shares in zip(themes, self.shares[1], strict=True)
                for group, share in shares.items()
            ]
            columns = ["group", "group_size", *_SHARE]
        else:
            rows = [self._row(theme) for theme in themes]
            columns = ["documents", "share", *self.feelings, "quote"]
        if not by_group and self.groups and themes:
            for at, shares in enumerate(self.shares[1]):
                rows[at] += tuple(cell for each in shares.values() for cell in astuple(each))
            columns += [f"{group}: {name}" for group in self.shares[1][0] for name in _SHARE]
        return pandas.DataFrame(rows, columns=["kind", "theme", *columns])

    def _row(self, theme: Theme) -> tuple[Any, ...]:
        count = len(theme.documents)
        counts = [theme.counts.get(name, 0) for name in self.feelings]
        quote = self.quote(theme)
        return theme.kind, theme.label, count, count / len(self.results), *counts, quote

    def quote(self, theme: Theme) -> str:
        """Of the typical causes, each in its own clause, the one nearest to ten words long."""
        excerpts = [_excerpt(self.results[at], finding) for at, finding in theme.findings[:5]]
        others = [each for each in excerpts if each.lower() != theme.label.lower()]
        return min(others or excerpts, key=lambda each: abs(length_in_words(each) - 10))

    def __repr__(self) -> str:
        total = len(self.results)
        felt = ", ".join(f"{name} {len(places):,}" for name, places in self.feelings.items())
        lines = [f"Texts: {total:,}. " + (f"With {felt}." if felt else "None has a finding.")]
        for heading, (themes, rest) in self.kinds.items():
            lines += ["", heading]
            for theme in (*themes[:TOP], *rest):
                count = len(theme.documents)
                lines.append(f"{count:>7,} {percent(count / total):>4}  {theme.label}")
            if themes[TOP:]:
                lines.append(f"{'':14}Smaller themes: {len(themes[TOP:]):,}")
        if self.groups:
            standing_out = list(self._standing_out()) or ["  None"]
            lines += ["", "Groups with a higher share than chance explains", *standing_out]
        return "\n".join(lines)

    def _standing_out(self) -> Iterator[str]:
        names = [*self.feelings, *(f"{t.kind}: {t.label}" for t in (*self.themes, *self.rest))]
        for name, shares in zip(names, chain(*self.shares), strict=True):
            for group, each in shares.items():
                if each.differs == "higher":
                    interval = f"95% interval {each.low:.0%} to {each.high:.0%}"
                    yield f"  {group}, {name}: {percent(each.share)} ({interval})"

    def _repr_html_(self) -> str:
        from emocause.reasons.charts import standalone_charts

        return standalone_charts(self)


def reasons(
    results: Iterable[Result], *, by: Iterable[Any] | None = None, progress: bool = False
) -> Reasons:
    """Group the results' causes into themes. `by` gives each result's group, such as its branch."""
    return _with_themes(_without_themes(results, by), progress)


def reasons_if_possible(
    results: Iterable[Result], by: Iterable[Any] | None = None, progress: bool = False
) -> Reasons:
    """As `reasons`; but without the embedding model it gives the feelings, and a warning."""
    found = _without_themes(results, by)
    try:
        return _with_themes(found, progress)
    except EmocauseError as error:
        return replace(found, warning=f"There are no themes: {error}")


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _without_themes(results: Iterable[Result], by: Iterable[Any] | None) -> Reasons:
    listed = list(results) if isinstance(results, Iterable) else []
    if not isinstance(results, Iterable) or not all(isinstance(each, Result) for each in listed):
        raise EmocauseError("reasons takes a list of results, as `extract_many` gives")
    if isinstance(by, str):
        raise EmocauseError(f"`by` takes a value for each result, such as frame[{by!r}]")
    groups = None if by is None else group_names(by)
    if groups is not None and len(groups) != len(listed):
        raise EmocauseError(f"`by` has {len(groups):,} values for {len(listed):,} results")
    return Reasons(listed, [], [], groups)


def _with_themes(found: Reasons, progress: bool) -> Reasons:
    themes, rest = find_themes(found.results, progress=progress)
    return replace(found, themes=themes, rest=rest)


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
    return cause.text if crowded else result.text[start:end]
