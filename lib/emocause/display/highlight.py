"""A result as HTML: the text with its clauses marked, and its pairs listed. All text is escaped."""

import html
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from emocause.result import Pair, Result

LEGEND = (
    '<span class="emotion">emotion</span> <span class="cause">cause</span> '
    '<span class="quiet">E1 and C1 are the two ends of pair 1.</span>'
)


def escape(text: object) -> str:
    # Jupyter would typeset whatever stands between two dollar signs, unless a tag parts them.
    escaped = html.escape(str(text))
    return escaped.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


@cache
def style() -> str:
    return f"<style>{(Path(__file__).parent / 'style.css').read_text('utf-8')}</style>"


def framed(content: str) -> str:
    return f'<div class="emocause tex2jax_ignore mathjax_ignore">{content}</div>'


def standalone(result: Result) -> str:
    return style() + framed(highlighted(result) + pair_list(result.pairs))


def highlighted(result: Result, clauses: range | None = None) -> str:
    """The text, or that of some of its clauses. Both ends of a pair carry its number."""
    roles: dict[int, set[str]] = defaultdict(set)
    tags: dict[int, list[str]] = defaultdict(list)
    for number, pair in enumerate(result.pairs, 1):
        for role, clause in (("emotion", pair.emotion), ("cause", pair.cause)):
            roles[clause.index].add(role)
            tags[clause.index].append(f'<span class="tag">{role[0].upper()}{number}</span>')
    shown = range(len(result.clauses)) if clauses is None else clauses
    at = result.clauses[shown.start].start if shown.start else 0
    end = result.clauses[shown.stop].start if shown.stop < len(result.clauses) else len(result.text)
    pieces = []
    for index in sorted(index for index in roles if index in shown):
        clause, classes = result.clauses[index], " ".join(sorted(roles[index], reverse=True))
        pieces.append(escape(result.text[at : clause.start]))
        pieces += [f'<span class="{classes}">{escape(clause.text)}</span>', *tags[index]]
        at = clause.end
    return f'<div class="text">{"".join(pieces)}{escape(result.text[at:end])}</div>'


def pair_list(pairs: list[Pair], clauses: range | None = None) -> str:
    rows = [
        (
            f"<td>{number}</td>",
            f'<td><span class="emotion">{escape(pair.emotion.text)}</span></td>',
            "<td>←</td>",
            f'<td><span class="cause">{escape(pair.cause.text)}</span>'
            + (' <span class="quiet">(same clause)</span>' if pair.cause == pair.emotion else "")
            + "</td>",
            f"<td>{escape(pair.category or '')}</td>",
            f"<td>{'by hand' if pair.score is None else f'{pair.score:.2f}'}</td>",
        )
        for number, pair in enumerate(pairs, 1)
        if clauses is None or pair.emotion.index in clauses
    ]
    if not rows:
        return '<p class="quiet">No pair found.</p>'
    return table(["Pair", "Emotion", "", "Cause", "Category", "Score"], rows)


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Headings are HTML; each row is its `<td>` elements."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<table class="grid"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def bar(share: float, label: str, strong: bool = False) -> str:
    return f'<td class="bar{" yes" * strong}" style="--share:{share:.0%}">{label}</td>'
