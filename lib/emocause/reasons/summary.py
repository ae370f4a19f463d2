"""`emocause.reasons`: what many texts feel, and why."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from emocause.errors import EmocauseError, located
from emocause.reasons import frames
from emocause.reasons.bases import COUNTED
from emocause.reasons.charts import charts
from emocause.reasons.columns import group_names, periods_of, ratings_of
from emocause.reasons.grouping import find_themes
from emocause.reasons.saved_themes import load_themes
from emocause.reasons.sections import Survey
from emocause.reasons.terminal import printed
from emocause.reasons.theme import Theme
from emocause.result import Result
from emocause.text.highlight import framed


class Reasons(Survey):
    """The themes of many results. In Jupyter it shows itself as a chart."""

    def to_dataframe(
        self, *, by_group: bool = False, by_period: bool = False, by_text: bool = False
    ) -> pd.DataFrame:
        """A row for each theme; or for each theme in each group or period; or for each text."""
        if by_group + by_period + by_text > 1:
            raise EmocauseError("choose one of `by_group`, `by_period` and `by_text`")
        if (by_group and self.groups is None) or (by_period and self.periods is None):
            needed = "by" if by_group else "dates"
            raise EmocauseError(f"there is nothing to compare; give `{needed}` to emocause.reasons")
        if by_group or by_period:
            return frames.side_by_side(self, by_period)
        return frames.by_text(self) if by_text else frames.by_theme(self)

    def chart(self, clickable: bool = False) -> str:
        return framed(charts(self, clickable))

    def behind(self, key: str) -> Theme:
        """What the clickable chart's bar with this `data-show` counts."""
        return next(x.theme for each in self.sections for x in each.lines if x.key == key)

    def __repr__(self) -> str:
        return printed(self)

    def _repr_html_(self) -> str:
        return self.chart()


def reasons(
    results: Iterable[Result],
    *,
    by: Iterable[Any] | None = None,
    dates: Iterable[Any] | None = None,
    ratings: Iterable[Any] | None = None,
    themes: Any = None,
    progress: bool = False,
) -> Reasons:
    """Group the results' causes into themes, or sort them into the saved `themes`.

    `by`, `dates` and `ratings` have a value for each result; `by` is its group, such as a branch.
    """
    listed = list(results) if isinstance(results, Iterable) else []
    if not isinstance(results, Iterable) or not all(isinstance(each, Result) for each in listed):
        raise EmocauseError("reasons takes a list of results, as `extract_many` gives")

    def column(name: str, values: Iterable[Any] | None, read: Callable[[Any], Any]) -> Any:
        if values is None:
            return None
        if isinstance(values, str | pd.DataFrame) or not isinstance(values, Iterable):
            raise EmocauseError(f"`{name}` takes a value for each result, such as a frame's column")
        if len(cells := list(values)) != len(listed):
            raise EmocauseError(f"`{name}` has {len(cells):,} values for {len(listed):,} results")
        with located(f"`{name}`"):
            return read(cells)

    found = Reasons(
        listed,
        groups=column("by", by, group_names),
        periods=column("dates", dates, periods_of),
        ratings=column("ratings", ratings, ratings_of),
        saved=None if themes is None else load_themes(themes),
    )
    return with_themes(found, progress)


def with_themes(found: Reasons, progress: bool = False, needed: bool = True) -> Reasons:
    """If they are not `needed`, a missing embedding model gives the feelings and a warning."""
    pairs = zip(found.results, found.statuses, strict=True)
    answers = [each if status == COUNTED else replace(each, findings=[]) for each, status in pairs]
    try:
        themes, rest = find_themes(answers, found.saved, progress)
    except EmocauseError as error:
        if needed:
            raise
        return replace(found, warning=f"There are no themes: {error}")
    return replace(found, themes=themes, rest=rest)


def reasons_if_possible(results: Iterable[Result]) -> Reasons:
    return with_themes(Reasons(list(results)), needed=False)
