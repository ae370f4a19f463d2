"""The report: one self-contained page with the feelings, the top reasons and the texts behind them.

Its script is fixed and holds no data, so users' text only ever stands in escaped HTML.
"""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from emocause.files.rows import Row
from emocause.reasons.charts import Charts, counted, tally
from emocause.reasons.summary import Reasons
from emocause.reasons.theme import NO_CATEGORY, Theme
from emocause.result import Result
from emocause.text.document import Finding
from emocause.text.highlight import LEGEND, escape, highlighted, notice, quiet

_TEXTS_AT_FIRST = 50  # the others are hidden until asked for, so that a long page opens quickly


def write_report(
    file: TextIO, found: Reasons, rows: Sequence[Row], title: str, by: str | None
) -> None:
    """`rows` are those of `found.results`, and `by` names the column of its groups."""
    charts = Charts(found, clickable=True)
    script, sheet = (
        (Path(__file__).parent / name).read_text("utf-8") for name in ("report.js", "report.css")
    )
    groups = charts.groups()
    file.write(
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Reasons in {html.escape(title)}</title><style>{sheet}</style>"
        "<noscript><style>article[hidden] { display: block } #tools, .more { display: none }"
        "</style></noscript></head>\n<body>"
        f"<h1>Feelings and their reasons in {escape(title)}</h1><p>{tally(found)} "
        '<span class="screen">Click a bar to read its texts.</span></p>'
        f"{_warnings(found, rows)}{charts.feelings()}{charts.themes()}\n"
        + (f"<h2>By {escape(by)}</h2>{groups}\n" if groups else "")
        + f"<h2>How to read this</h2><p>{_method(found.results)}</p><p>{LEGEND}</p>\n"
        '<h2 id="texts">The texts</h2><div id="tools">'
        '<input type="search" placeholder="Search the texts" aria-label="Search the texts">'
        '<span id="status" role="status"></span>'
        '<button id="clear" class="action" hidden>Show all texts</button>'
        '<a class="screen" href="#top">Back to the top</a></div>\n'
    )
    themes: dict[int, dict[Finding, Theme]] = defaultdict(dict)
    for theme in (*found.themes, *found.rest):
        for position, finding in theme.findings:
            themes[position][finding] = theme

    def write_texts(positions: Iterable[int]) -> None:
        file.write('<div class="list">')
        for number, at in enumerate(positions):
            keys = [charts.group_keys[found.groups[at]]] if found.groups else []
            hidden = number >= _TEXTS_AT_FIRST
            file.write(_article(rows[at], found.results[at], themes[at], charts, keys, hidden))
        file.write('</div><p class="more" hidden><span></span> <button class="action">')
        file.write("Show more</button></p>\n")

    write_texts(at for at, result in enumerate(found.results) if result.findings)
    if silent := [at for at, result in enumerate(found.results) if not result.findings]:
        file.write(f'<details id="silent"><summary>Texts with no finding: <b>{len(silent):,}</b>')
        file.write("</summary>")
        write_texts(silent)
        file.write("</details>")
    file.write(f"<script>{script}</script></body></html>\n")


def _warnings(found: Reasons, rows: Sequence[Row]) -> str:
    pairs = zip(rows, found.results, strict=True)
    warned = Counter(filter(None, (_warning(*each) for each in pairs)))
    notices = [f"In {counted(count, 'text')}: {warning}" for warning, count in warned.most_common()]
    return "".join(notice(escape(each)) for each in [found.warning, *notices] if each)


def _warning(row: Row, result: Result) -> str | None:
    return result.warning or row.warning


def _method(results: Sequence[Result]) -> str:
    readers = {(each.model, each.threshold) for each in results if each.model}
    named = " and ".join(
        f"the model <b>{escape(model)}</b>"
        + ("" if threshold is None else f" at a threshold of {threshold:g}")
        for model, threshold in sorted(readers, key=str)
    )
    source = (
        f"The findings were made by emocause, with {named}."
        if readers
        else "The findings are those in the file, with any corrections. The file does not say "
        "which model and threshold first made them."
    )
    return (
        f"{source} A finding is a feeling, with the words that show it or the words that give its "
        "cause. Its score, from 0 to 1, is how sure the model is, and not how strong the feeling "
        "is; findings that score below the threshold are left out. A theme gathers causes that "
        "mean much the same, and takes its name from one of them. Models miss some feelings and "
        "mistake others, so read a theme's texts before you act on it."
    )


def _article(
    row: Row,
    result: Result,
    themes: dict[Finding, Theme],
    charts: Charts,
    keys: list[str],
    hidden: bool,
) -> str:
    items = []
    for number, finding in enumerate(result.findings, 1):
        category, theme = finding.category or NO_CATEGORY, themes.get(finding)
        own = [charts.feeling_keys[category], *([charts.theme_key(theme)] if theme else [])]
        keys = [*keys, *own]
        items.append(
            f'<li data-keys="{" ".join(own)}">{number}: '
            + escape(theme.label if theme else category)
            + ("" if finding.score is None else f", score {finding.score:.2f}")
            + "</li>"
        )
    columns = [("id", row.id), *row.other_columns.items()]
    columns = [(name, value) for name, value in columns if value not in (None, "")]
    about = " · ".join(f"{escape(name)}: {escape(value)}" for name, value in columns)
    words = html.escape(" ".join([result.text, *(str(value) for _, value in columns)]))
    warning = _warning(row, result)
    return (
        f'<article data-keys="{" ".join(dict.fromkeys(keys))}" data-words="{words}"'
        f"{' hidden' * hidden}>{quiet(about)}{highlighted(result.text, result.findings)}"
        + (f"<ul>{''.join(items)}</ul>" if items else "")
        + (notice(escape(warning)) if warning else "")
        + "</article>\n"
    )
