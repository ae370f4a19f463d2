"""A report's figures as plain text."""

from collections.abc import Iterator

import pandas as pd

from emocause.reasons.sections import MARKS, TOP, TOP_TO_FIX, Line, Section, Survey, percent

_WIDTH = 100


def printed(survey: Survey) -> str:
    return "\n\n\n".join("\n".join(_section(survey, each)) for each in survey.sections)


def _section(survey: Survey, section: Section) -> Iterator[str]:
    def rows(lines: list[Line]) -> Iterator[str]:
        for line in lines[:TOP]:
            count = len(line.theme.documents)
            name = line.theme.label + " (new)" * (line.theme.new and line.role == "theme")
            yield f"{count:>7,} {percent(count / section.size):>4}  {name}"
        if lines[TOP:]:
            yield f"{'':14}Smaller themes: {len(lines[TOP:]):,}"

    if section.question:
        yield f"# {section.question}"
    felt = ", ".join(f"{x.name} {len(x.theme.documents):,}" for x in section.of("feeling"))
    yield from (section.tally, f"With {felt}." if felt else "None has a finding.")
    for kind, heading in section.kinds.items():
        yield from ("", heading)
        for role in ("any", "theme", "rest"):
            yield from rows(section.of(role, kind=kind))
        if new := section.of("new", kind=kind):
            yield from ("  New, and not among the saved themes", *rows(new))
    if section in survey.with_costs:
        yield from ("", f"What to fix first. {survey.about_costs(section)}")
        for number, (line, x) in enumerate(section.to_fix[:TOP_TO_FIX], 1):
            gain = f"gains {x.gain:.2f}" if x.cost_low > 0 else "may cost nothing"
            cost = f"costs {x.cost:.1f} ({x.cost_low:.1f} to {x.cost_high:.1f})"
            yield f"{number:>4}. {line.theme.label}: {cost}, {gain}"
    if section.groups and section.lines:
        about = "▲ and ▼ mark a share that differs from the other groups' by more than chance."
        yield from ("", f"By group. {about}", _shares(section, in_time=False))
    if survey.periods and section.periods and section.lines:
        about = f"By {survey.periods.unit}. {survey.about_periods(section)}"
        yield from ("", about, _shares(section, in_time=True))


def _shares(section: Section, in_time: bool) -> str:
    members = section.periods if in_time else section.groups
    rows = {"texts counted": [f"{len(places):,} " for places in members.values()]}
    lines = [line for part in section.compared(in_time).values() for line in part]
    for line in lines + section.of("feeling"):
        shares = (line.periods if in_time else line.groups).values()
        rows[line.name] = [f"{percent(x.share)}{MARKS[x.differs]:1}" for x in shares]
    with pd.option_context("display.unicode.east_asian_width", True):
        return pd.DataFrame(rows, index=list(members)).T.to_string(line_width=_WIDTH)
