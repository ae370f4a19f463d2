"""Feelings, top reasons and groups as HTML bars, for the report, the widget and Jupyter.

Their styles are inline, because a notebook that is not trusted loses its style sheets.
"""

import html
from collections import Counter
from collections.abc import Iterable

from emocause.reasons.groups import Share, in_natural_order
from emocause.reasons.summary import TOP, Reasons, percent
from emocause.reasons.theme import COMPLAINT, PRAISE, Theme, kind_of_category
from emocause.text.highlight import escape, framed, notice, quiet

_COLOURS = {COMPLAINT: "#d9722b", PRAISE: "#2b8fd0"}
_GREY = "#909090"
_QUOTE_CHARACTERS = 160
_COLUMN_PIXELS = 135
_TRACK = "background-color:rgba(128,128,128,.14)"
_MARKS = {"higher": " ▲", "lower": " ▼", "": ""}


class Charts:
    """With `clickable`, each bar is a button that names the texts behind it by their keys."""

    def __init__(self, found: Reasons, clickable: bool = False) -> None:
        self._found, self._clickable = found, clickable
        self._themes = [*found.themes, *found.rest]
        self._theme_keys = {id(theme): f"t{at}" for at, theme in enumerate(self._themes)}
        self.feeling_keys = {name: f"f{at}" for at, name in enumerate(found.feelings)}
        groups = in_natural_order(found.groups or ())
        self.group_keys = {name: f"g{at}" for at, name in enumerate(groups)}

    def theme_key(self, theme: Theme) -> str:
        return self._theme_keys[id(theme)]

    def feelings(self) -> str:
        tiles = (
            self._control(
                self.feeling_keys[name],
                name,
                f'<span style="font-size:22px;font-weight:600">{len(places):,}</span> '
                f"{self._share(len(places))}<br>{_title(name)}"
                + _bar(len(places) / len(self._found.results), _colour(kind_of_category(name))),
            )
            for name, places in self._found.feelings.items()
        )
        return _side_by_side(tiles, 105, 16)

    def themes(self) -> str:
        longest = max((len(theme.documents) for theme in self._found.themes), default=0)
        sections = []
        for heading, (themes, rest) in self._found.kinds.items():
            rows = [self._theme(each, longest) for each in themes]
            if smaller := themes[TOP:]:
                count = len({at for theme in smaller for at in theme.documents})
                rows[TOP:] = [
                    '<details><summary style="padding:5px 0;cursor:pointer">'
                    f"{counted(len(smaller), 'smaller theme')}, in {counted(count, 'text')}"
                    f"</summary>{''.join(rows[TOP:])}</details>"
                ]
            rows += [self._row(each, escape(each.label)) for each in rest]
            sections.append(
                '<div class="kind">'
                f'<h3 style="margin:14px 0 2px">{escape(heading)}</h3>{"".join(rows)}</div>'
            )
        return _side_by_side(sections, 400, 40)

    def _theme(self, theme: Theme, longest: int) -> str:
        quote = self._found.quote(theme)
        shown = quote[:_QUOTE_CHARACTERS] + "…" * (len(quote) > _QUOTE_CHARACTERS)
        bar = _bar(len(theme.documents) / longest, _colour(theme.kind))
        return self._row(theme, f"<b>{_title(theme.label)}</b>{bar} {quiet(f'“{escape(shown)}”')}")

    def _row(self, theme: Theme, content: str) -> str:
        count = len(theme.documents)
        figures = (
            f'<span style="float:right;margin-left:12px"><b>{count:,}</b> {self._share(count)}'
        )
        name = f"{theme.kind}: {theme.label}"
        return self._control(self.theme_key(theme), name, f"{figures}</span> {content}")

    def groups(self) -> str:
        """The feelings, the top themes, and any smaller theme in which a group stands out."""
        if not self.group_keys or not self._found.feelings:
            return ""
        by_feeling, by_theme = self._found.shares
        shares = dict(zip(self.feeling_keys.values(), by_feeling, strict=True))
        shares |= zip(self._theme_keys.values(), by_theme, strict=True)
        keys = self.feeling_keys.items()
        parts = {"Feelings": [(key, name, kind_of_category(name)) for name, key in keys]}
        for heading, (themes, _) in self._found.kinds.items():
            parts[heading] = [
                (key, theme.label, theme.kind)
                for at, (theme, key) in enumerate((each, self.theme_key(each)) for each in themes)
                if at < TOP or any(share.differs for share in shares[key].values())
            ]
        sizes, rows = Counter(self._found.groups), []
        for heading, listed in parts.items():
            if not listed:
                continue
            names = [
                f"{escape(name)}<br>{quiet(counted(sizes[name], 'text'))}"
                for name in self.group_keys
            ]
            rows.append(_table_row("th", [escape(heading), *names]))
            scale = max(share.high for key, *_ in listed for share in shares[key].values())
            for key, label, kind in listed:
                cells = [
                    self._control(
                        f"{key} {self.group_keys[name]}",
                        f"{label}, in {name}",
                        _interval(share, scale, _colour(kind)),
                    )
                    for name, share in shares[key].items()
                ]
                rows.append(_table_row("td", [_title(label), *cells]))
        layout = "border-collapse:collapse;table-layout:fixed;width:100%;"
        layout += f"min-width:{_COLUMN_PIXELS * (len(sizes) + 1)}px"
        marked = any(share.differs for each in shares.values() for share in each.values())
        return (
            "<p>A dot is the share of a group's texts, whose number is in brackets. Its line is "
            "the 95% interval: where the share might lie if more people had written. "
            + (
                "▲ and ▼ mark a share above or below that of the other groups by more than "
                "chance explains. Any other difference may be chance."
                if marked
                else "<b>No group differs from the others by more than chance explains.</b>"
            )
            + '</p><div style="overflow-x:auto"><table class="groups" '
            f'style="{layout}">{"".join(rows)}</table></div>'
        )

    def _share(self, count: int) -> str:
        return quiet(f"({escape(percent(count / len(self._found.results)))})")

    def _control(self, keys: str, name: str, content: str) -> str:
        style = 'style="display:block;padding:5px 0;overflow-wrap:anywhere"'
        if not self._clickable:
            return f"<div {style}>{content}</div>"
        about = f'data-show="{keys}" data-name="{html.escape(name)}"'
        return f"<button {about} {style}>{content}</button>"


def standalone_charts(found: Reasons) -> str:
    charts = Charts(found)
    warning = notice(escape(found.warning)) if found.warning else ""
    parts = [warning, f"<p>{tally(found)}</p>", charts.feelings(), charts.themes(), charts.groups()]
    return framed("".join(parts))


def tally(found: Reasons) -> str:
    felt = sum(bool(result.findings) for result in found.results)
    return (
        f"{counted(len(found.results), 'text')}, {felt:,} with a feeling. "
        "Every count is of texts, and a text can hold several feelings and reasons."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _colour(kind: str) -> str:
    return _COLOURS.get(kind, "#a678c2")


def _side_by_side(parts: Iterable[str], width: int, gap: int) -> str:
    grid = f"grid-template-columns:repeat(auto-fit,minmax(min({width}px,100%),1fr));gap:0 {gap}px"
    return f'<div style="display:grid;{grid}">{"".join(parts)}</div>'


def _title(label: str) -> str:
    return escape(label[0].upper() + label[1:] if label[:2].islower() else label)


def _block(style: str, content: str = "") -> str:
    return f'<span style="display:block;{style}">{content}</span>'


def _bar(length: float, colour: str) -> str:
    filled = _block(f"height:8px;min-width:2px;width:{length:.1%};background-color:{colour}")
    return _block(f"clear:both;margin:2px 0;{_TRACK}", filled)


def _interval(share: Share, scale: float, colour: str) -> str:
    ends = f"{share.low * 100:.0f}–{share.high:.0%}"
    colour = colour if share.differs else _GREY
    line = f"margin-left:{share.low / scale:.1%};width:{(share.high - share.low) / scale:.1%}"
    dot = f"margin:-6px 0 0 -5px;width:10px;height:10px;border-radius:5px;background-color:{colour}"
    return (
        f'<span style="font-weight:{700 if share.differs else 400}">'
        f"{escape(percent(share.share))}{_MARKS[share.differs]}</span> "
        + quiet(f"({share.documents:,})")
        + f' <span style="white-space:nowrap">{quiet(ends)}</span>'
        + _block(
            "clear:both;margin:7px 5px 0",
            _block(_TRACK, _block(f"{line};height:2px;background-color:{colour}"))
            + _block(f"margin-left:{share.share / scale:.1%}", _block(dot)),
        )
    )


def _table_row(tag: str, cells: Iterable[str]) -> str:
    style = "text-align:left;border-bottom:1px solid rgba(128,128,128,.3);padding:"
    style += "16px 14px 4px 0" if tag == "th" else "0 14px 0 0"
    return "<tr>" + "".join(f'<{tag} style="{style}">{cell}</{tag}>' for cell in cells) + "</tr>"
