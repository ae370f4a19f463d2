"""A report's figures as HTML bars, for the page, the widget and Jupyter.

Their styles are inline, because a notebook that is not trusted loses its style sheets.
"""

import html
import math
from collections.abc import Iterable

import regex

from emocause.reasons.sections import (
    MARKS,
    TOP,
    TOP_TO_FIX,
    Line,
    Section,
    Survey,
    counted,
    percent,
)
from emocause.reasons.statistics import FEWEST, Share
from emocause.reasons.theme import COMPLAINT, PRAISE
from emocause.text.highlight import escape, notice, quiet

_COLOURS = {COMPLAINT: "#d9722b", PRAISE: "#2b8fd0"}
_GREY = "#909090"
_TRACK = "background-color:rgba(128,128,128,.14)"
_RULE = "border-bottom:1px solid rgba(128,128,128,.3)"
_GROUPS_ACROSS = 6  # as many as fit on A4
_QUOTE = regex.compile(r"(?s)^(\X{160}).+")
# A browser takes fonts, the shapes of Han characters and line breaks from the language.
_LANGUAGES = {"ja": r"Hiragana}\p{Katakana", "ko": "Hangul", "zh": "Han", "th": "Thai"}
_LANGUAGES |= {"ar": "Arabic", "he": "Hebrew", "hi": "Devanagari"}
_SCRIPTS = {code: regex.compile(rf"[\p{{{name}}}]") for code, name in _LANGUAGES.items()}


def charts(survey: Survey, clickable: bool, by: str = "group") -> str:
    """With `clickable`, each bar is a button that names the texts behind it by their keys."""
    drawn = [_Charts(survey, section, clickable) for section in survey.sections]
    # Every question's top reasons come before any comparison.
    parts = [notice(escape(survey.warning))] if survey.warning else []
    parts += [_side_by_side((f"<div>{each.top_reasons()}</div>" for each in drawn), 400, 40)]
    parts += [each.costs() for each in drawn]
    parts += [_side_by_side((f"<div>{each.periods()}</div>" for each in drawn), 400, 40)]
    return "".join(parts + [each.groups(by) for each in drawn])


def language_of(text: str) -> str:
    """An attribute for the element that holds this text, if its script tells its language."""
    return next((f' lang="{code}"' for code, its in _SCRIPTS.items() if its.search(text)), "")


def isolated(text: object) -> str:
    """A user's words, whose direction must not reorder what stands beside them."""
    return f"<bdi{language_of(str(text))}>{escape(text)}</bdi>"


class _Charts:
    def __init__(self, survey: Survey, section: Section, clickable: bool) -> None:
        self._survey, self._section, self._clickable = survey, section, clickable

    def top_reasons(self) -> str:
        section = self._section
        tiles = (
            self._control(
                line,
                f'<span style="font-size:20px">{self._figures(line)}</span><br>{_title(line)}'
                + _bar(len(line.theme.documents) / section.size, _colour(line)),
            )
            for line in section.of("feeling")
        )
        return (
            (_heading(isolated(section.question)) if section.question else "")
            + f'<p style="margin:4px 0">{section.tally}</p>{_side_by_side(tiles, 90, 16)}'
            + _side_by_side(map(self._kind, section.kinds), 400, 40)
        )

    def _kind(self, kind: str) -> str:
        section = self._section
        rows = [self._row(line, _title(line)) for line in section.of("any", kind=kind)]
        rows += self._themes(section.of("theme", kind=kind))
        if new := section.of("new", kind=kind):
            rows += ['<h4 style="margin:10px 0 0">New, and not among the saved themes</h4>']
            rows += self._themes(new)
        rows += [self._row(line, _title(line)) for line in section.of("rest", kind=kind)]
        return f'<div class="kind">{_heading(escape(section.kinds[kind]), 3)}{"".join(rows)}</div>'

    def _themes(self, lines: list[Line]) -> list[str]:
        rows, sizes = [], [len(line.theme.documents) for line in self._section.of("theme", "new")]
        for line in lines:
            new = f" {quiet('new')}" if line.theme.new and line.role == "theme" else ""
            bar = _bar(len(line.theme.documents) / max(sizes), _colour(line))
            quote = quiet("“" + isolated(_QUOTE.sub(r"\1…", line.quote)) + "”")
            rows.append(self._row(line, f"<b>{_title(line)}</b>{new}{bar} {quote}"))
        if smaller := lines[TOP:]:
            count = len({at for line in smaller for at in line.theme.documents})
            rows[TOP:] = [
                '<details><summary style="padding:5px 0;cursor:pointer">'
                f"{counted(len(smaller), 'smaller theme')}, in {counted(count, 'text')}"
                f"</summary>{''.join(rows[TOP:])}</details>"
            ]
        return rows

    def _row(self, line: Line, content: str) -> str:
        return self._control(line, _right(self._figures(line)) + content)

    def _figures(self, line: Line) -> str:
        count = len(line.theme.documents)
        return f"<b>{count:,}</b> " + quiet(f"({escape(percent(count / self._section.size))})")

    def costs(self) -> str:
        section = self._section
        if section not in self._survey.with_costs:
            return ""
        least = min((cost.cost_low for _, cost in section.to_fix), default=0)
        most = max((cost.cost_high for _, cost in section.to_fix), default=0)
        start, span, rows = min(least, 0), (max(most, 0) - min(least, 0)) or 1, []
        for number, (line, cost) in enumerate(section.to_fix[:TOP_TO_FIX], 1):
            sure, ends = cost.cost_low > 0, f"({cost.cost_low:.1f} to {cost.cost_high:.1f})"
            gain = f"fixing it gains {cost.gain:.2f}" if sure else "may cost nothing"
            dot, low, high = ((each - start) / span for each in cost[:3])
            rows.append(
                self._control(
                    line,
                    _right(f"costs <b>{cost.cost:.1f}</b> {quiet(ends)}")
                    + f"{number}. <b>{_title(line)}</b>"
                    + _interval(dot, low, high, _colour(line) if sure else _GREY)
                    + quiet(f"{counted(len(line.theme.documents), 'text')}; {gain}"),
                )
            )
        listed = f'<div class="costs" style="columns:400px 2;gap:40px">{"".join(rows)}</div>'
        return self._part("What to fix first", self._survey.about_costs(section), listed)

    def groups(self, by: str) -> str:
        section, names = self._section, list(self._section.groups)
        if not names or not section.lines:
            return ""
        parts = section.compared() | {"Feelings": section.of("feeling")}
        across = math.ceil(len(names) / math.ceil(len(names) / _GROUPS_ACROSS))
        tables = (
            self._table(parts, names[at : at + across]) for at in range(0, len(names), across)
        )
        marked = any(x.differs for line in section.lines for x in line.groups.values())
        about = "A dot is the share of a group's texts, and its line the 95% interval. " + (
            "▲ and ▼ mark a share above or below that of the other groups by more than chance."
            if marked
            else "No group differs from the others by more than chance explains."
        )
        return self._part(f"By {isolated(by)}", about, "".join(tables))

    def _table(self, parts: dict[str, list[Line]], names: list[str]) -> str:
        groups, rows = self._section.groups, []
        for heading, lines in parts.items():
            rows.append(f"<tr>{_cell('th', escape(heading), f' colspan={len(names) + 1}')}</tr>")
            for line in lines:
                peers = [x for x in lines if (x.role == "any") == (line.role == "any")]
                scale = max(share.high for each in peers for share in each.groups.values())
                cells = [_cell("td", _title(line))]
                for name in names:
                    drawn = _share(line.groups[name], len(groups[name]), scale, _colour(line))
                    control = self._control(line, drawn, f"g{list(groups).index(name)}", name)
                    cells.append(_cell("td", control, f' data-group="{html.escape(name)}"'))
                rows.append(f"<tr>{''.join(cells)}</tr>")
        heads = "".join(_cell("th", isolated(name), ' scope="col"') for name in names)
        return (
            '<table class="groups" style="border-collapse:collapse;table-layout:fixed;width:100%;'
            f'margin:0 0 20px"><thead><tr><td style="width:22%"></td>{heads}</tr></thead>'
            f"<tbody>{''.join(rows)}</tbody></table>"
        )

    def periods(self) -> str:
        section = self._section
        if not self._survey.periods or not section.periods or not section.lines:
            return ""
        upright = "writing-mode:vertical-lr;margin:auto;" * (len(section.periods) > 6)
        axis = _strip(_block(f"{upright}padding:4px 0", name) for name in section.periods)
        kinds = (
            f'<div class="periods" style="overflow-x:auto">{_heading(escape(heading), 3)}{axis}'
            + "".join(map(self._trend, lines))
            + "</div>"
            for heading, lines in section.compared(in_time=True).items()
        )
        unit = self._survey.periods.unit
        about = f"A bar is the percentage of a {unit}'s texts, if it has {FEWEST} or more. "
        about += self._survey.about_periods(section)
        return self._part(f"By {unit}", about, _side_by_side(kinds, 400, 40))

    def _trend(self, line: Line) -> str:
        sizes = {name: len(places) for name, places in self._section.periods.items()}
        shown = {name: each for name, each in line.periods.items() if sizes[name] >= FEWEST}
        scale, bars = max([0.01, *(each.share for each in shown.values())]), []
        for at, (name, each) in enumerate(line.periods.items()):
            colour = _colour(line) if each.differs else _GREY
            drawn = _block("", MARKS[each.differs]) + f"{each.share * 100:.0f}"
            drawn += _block(f"height:{1 + 30 * each.share / scale:.0f}px;background-color:{colour}")
            about = f"{name}: {each.documents} of {sizes[name]} ({each.low:.0%} to {each.high:.0%})"
            drawn = f'<span title="{about}" style="display:block;text-align:center">{drawn}</span>'
            bars.append(self._control(line, drawn, f"p{at}", name) if name in shown else "<i></i>")
        return f'<div style="break-inside:avoid;margin-top:6px">{_title(line)}{_strip(bars)}</div>'

    def _part(self, heading: str, about: str, content: str) -> str:
        question = f": {isolated(self._section.question)}" * (len(self._survey.sections) > 1)
        return f'{_heading(heading + question)}<p style="margin:4px 0">{about}</p>{content}'

    def _control(self, line: Line, content: str, within: str = "", name: str = "") -> str:
        style = "display:block;padding:5px 0;overflow-wrap:anywhere;break-inside:avoid"
        if not self._clickable:
            return f'<div style="{style}">{content}</div>'
        style += ";width:100%;border:0;text-align:left;font:inherit;color:inherit;cursor:pointer"
        keys, name = f"{line.key} {within}".strip(), line.name + f", in {name}" * bool(name)
        about = f'data-show="{keys}" data-name="{html.escape(name)}"'
        return f'<button {about} style="{style};background:none">{content}</button>'


def _colour(line: Line) -> str:
    return _COLOURS.get(line.theme.kind, "#a678c2")


def _title(line: Line) -> str:
    label = line.theme.label.strip("()") if line.role == "any" else line.theme.label
    return isolated(label[0].upper() + label[1:] if label[:2].islower() else label)


def _heading(content: str, level: int = 2) -> str:
    look = "font-size:19px;margin:24px 0 0" if level == 2 else "font-size:16px;margin:12px 0 0"
    return f'<h{level} style="{look}">{content}</h{level}>'


def _side_by_side(parts: Iterable[str], width: int, gap: int) -> str:
    grid = f"grid-template-columns:repeat(auto-fit,minmax(min({width}px,100%),1fr));gap:0 {gap}px"
    return f'<div style="display:grid;{grid}">{"".join(parts)}</div>'


def _strip(parts: Iterable[str]) -> str:
    grid = "display:grid;grid-auto-flow:column;grid-auto-columns:minmax(13px,1fr);gap:1px"
    look = "align-items:end;font-size:10px;line-height:1.2;white-space:nowrap;text-align:center"
    return f'<div style="{grid};{look}">{"".join(parts)}</div>'


def _block(style: str, content: str = "") -> str:
    return f'<span style="display:block;{style}">{content}</span>'


def _right(content: str) -> str:
    return f'<span style="float:right;margin-left:12px">{content}</span> '


def _bar(length: float, colour: str) -> str:
    filled = _block(f"height:8px;min-width:2px;width:{length:.1%};background-color:{colour}")
    return _block(f"clear:both;margin:2px 0;{_TRACK}", filled)


def _interval(dot: float, low: float, high: float, colour: str) -> str:
    line = f"margin-left:{low:.1%};width:{high - low:.1%};height:2px;background-color:{colour}"
    ball = (
        f"margin:-6px 0 0 -5px;width:10px;height:10px;border-radius:5px;background-color:{colour}"
    )
    drawn = _block(_TRACK, _block(line)) + _block(f"margin-left:{dot:.1%}", _block(ball))
    return _block("clear:both;margin:7px 5px 0", drawn)


def _share(each: Share, size: int, scale: float, colour: str) -> str:
    dot, low, high = each.share / scale, each.low / scale, each.high / scale
    figure = escape(percent(each.share)) + MARKS[each.differs]
    return (
        f'<span title="95% interval: {each.low:.0%} to {each.high:.0%}" style="font-weight:'
        f'{700 if each.differs else 400}">{figure}</span> '
        + f'<span style="white-space:nowrap">{quiet(f"{each.documents:,} of {size:,}")}</span>'
        + _interval(dot, low, high, colour if each.differs else _GREY)
    )


def _cell(tag: str, content: str, attributes: str = "") -> str:
    padding = "12px 12px 4px 0" if tag == "th" else "0 12px 0 0"
    look = f"text-align:left;overflow-wrap:anywhere;{_RULE};padding:{padding}"
    return f'<{tag}{attributes} style="{look}">{content}</{tag}>'
