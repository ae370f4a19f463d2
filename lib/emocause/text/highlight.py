"""A result as HTML: the text with its cues and causes marked, and its findings listed.

JupyterLab and GitHub drop `<style>` and classes from a notebook that is not trusted, so styles are
inline, and the tags read well even without those. Colours are see-through, to suit any theme.
"""

import html
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from emocause.text.document import Finding, Span

# A cue is also bold and a cause's underline dotted, for readers without colour vision.
_CUE = "background-color:rgba(230,159,0,0.3);border-bottom:2px solid #e69f00"
_CAUSE = "background-color:rgba(60,160,230,0.26);border-bottom:2px dotted #3c9fe0"
_TAG_LOOK = "font-size:11px;white-space:nowrap;opacity:0.8"
_TAG = f'<small class="tag" dir="ltr" style="{_TAG_LOOK}"> [{{}}]</small>'
_CELL = (
    "text-align:left;vertical-align:top;padding:4px 8px;max-width:none;"
    "border-bottom:1px solid rgba(128,128,128,0.35)"
)


def escape(text: object) -> str:
    # Jupyter would typeset whatever stands between two dollar signs, unless a tag parts them.
    escaped = html.escape(str(text))
    return escaped.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


# From here on, `content` is HTML: a user's text goes through `escape` first.
def as_cue(content: str) -> str:
    return f'<b class="cue" style="{_CUE}">{content}</b>'


def as_cause(content: str) -> str:
    return f'<u class="cause" style="{_CAUSE};text-decoration:none">{content}</u>'


def quiet(content: str) -> str:
    return f'<small style="font-size:13px;opacity:0.8">{content}</small>'


def notice(content: str) -> str:
    look = "border-left:4px solid #d55e00;background-color:rgba(213,94,0,0.14);padding:6px 10px"
    return f'<p class="notice" style="{look}">{content}</p>'


def framed(content: str) -> str:
    look = "font-size:15px;line-height:1.5;overflow-wrap:break-word;overflow-x:auto"
    return f'<div class="emocause tex2jax_ignore mathjax_ignore" style="{look}">{content}</div>'


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Headings and cells are HTML."""

    def row(tag: str, cells: Iterable[str]) -> str:
        inside = "".join(f'<{tag} style="{_CELL}">{cell}</{tag}>' for cell in cells)
        return f'<tr style="background-color:transparent">{inside}</tr>'

    body = "".join(row("td", cells) for cells in rows)
    return (
        '<table style="border-collapse:collapse;table-layout:auto;margin:6px 0;font-size:14px">'
        f"<thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
    )


def bar(share: float, label: str, strong: bool = False) -> str:
    look = f"width:{share:.0%};background-color:rgba(0,158,115,0.45);white-space:nowrap"
    label = f"<b>{label}</b>" if strong else label
    return f'<div style="width:56px"><div style="{look}">{label}</div></div>'


LEGEND = f"{as_cue('cue')} {quiet('shows a feeling;')} {as_cause('cause')} {quiet('says why.')}"


class Piece(NamedTuple):
    """Characters that all lie in the same spans. Findings are given by their place in the list."""

    start: int
    end: int
    cue_of: list[int]
    cause_of: list[int]
    tags: list[str]  # the names of the spans that end here


def pieces(findings: Sequence[Finding], characters: range) -> Iterator[Piece]:
    """These characters, cut wherever a span starts or ends, so that spans may overlap."""
    opening: dict[int, list[tuple[int, bool, Span]]] = defaultdict(list)
    cuts = {characters.start, characters.stop}
    for index, finding in enumerate(findings):
        for is_cue, span in ((True, finding.cue), (False, finding.cause)):
            if span and span.start < characters.stop and span.end > characters.start:
                start = max(span.start, characters.start)
                opening[start].append((index, is_cue, span))
                cuts |= {start, min(span.end, characters.stop)}
    inside: list[tuple[int, bool, Span]] = []
    for start, end in pairwise(sorted(cuts)):
        inside = [each for each in inside + opening[start] if each[2].end > start]
        numbers = defaultdict(list)
        for index, is_cue, span in inside:
            if span.end == end:
                numbers[_role(findings[index].category, is_cue)].append(str(index + 1))
        yield Piece(
            start,
            end,
            [index for index, is_cue, _ in inside if is_cue],
            [index for index, is_cue, _ in inside if not is_cue],
            [f"{', '.join(n)}: {role}" if findings[1:] else role for role, n in numbers.items()],
        )


def _role(category: str | None, is_cue: bool) -> str:
    if is_cue:
        return category or "feeling"
    return f"cause of {category}" if category else "cause"


def highlighted(text: str, findings: Sequence[Finding]) -> str:
    """The text. Each span is followed by its category and, among several, its finding's number."""
    parts = []
    for piece in pieces(findings, range(len(text))):
        words = escape(text[piece.start : piece.end])
        words = as_cue(words) if piece.cue_of else words
        parts.append(as_cause(words) if piece.cause_of else words)
        parts += [_TAG.format(escape(tag)) for tag in piece.tags]
    look = "white-space:pre-wrap;line-height:2;margin:6px 0"
    return f'<div class="text" dir="auto" style="{look}">{"".join(parts)}</div>'


def finding_list(findings: Sequence[Finding]) -> str:
    if not findings:
        return f"<p>{quiet('No feeling found.')}</p>"
    rows = (
        [
            str(number),
            escape(each.category or ""),
            as_cue(escape(each.cue.text)) if each.cue else quiet("no cue"),
            as_cause(escape(each.cause.text)) if each.cause else quiet("no cause"),
            "by hand" if each.score is None else f"{each.score:.2f}",
        ]
        for number, each in enumerate(findings, 1)
    )
    return table(["", "Feeling", "Cue", "Cause", "Score"], rows)


def standalone(text: str, findings: Sequence[Finding], warning: str | None) -> str:
    doubt = notice(escape(warning)) if warning else ""
    return framed(doubt + highlighted(text, findings) + finding_list(findings))
