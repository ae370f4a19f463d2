"""The report: one self-contained page with the feelings, the top reasons and the texts behind them.

Its script is fixed and holds no data, so users' text only ever stands in escaped HTML.
"""

import html
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from emocause.reasons.bases import BLANK, COUNTED
from emocause.reasons.charts import charts, isolated, language_of
from emocause.reasons.columns import POOLED
from emocause.reasons.privacy import masked, safe_to_send
from emocause.reasons.sections import Survey, counted
from emocause.reasons.statistics import FEWEST
from emocause.reasons.theme import NO_CATEGORY
from emocause.result import Result
from emocause.text.highlight import LEGEND, escape, highlighted, notice, quiet

_TEXTS_AT_FIRST = 50  # the others are hidden until asked for, so that a long page opens quickly


def write_report(
    file: TextIO, found: Survey, shown: Sequence[Mapping[str, Any]], title: str, by: str | None
) -> None:
    """`shown` has the cells to write beside each text, and `by` names the column of its group."""
    survey = safe_to_send(found)
    script, sheet = (
        (Path(__file__).parent / name).read_text("utf-8") for name in ("report.js", "report.css")
    )
    warned = Counter(masked(each.warning) for each in survey.results if each.warning).most_common()
    file.write(
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Reasons in {html.escape(title)}</title><style>{sheet}</style>"
        "<noscript><style>article[hidden] { display: block } #tools, .more { display: none }"
        "</style></noscript></head>\n<body>"
        f'<h1 tabindex="-1">Feelings and their reasons in {isolated(title)}</h1>'
        "<p>Every count is of texts, and a text can hold several feelings and reasons. "
        '<span class="screen">Click a bar to read its texts.</span></p>'
        + "".join(notice(f"In {counted(n, 'text')}: {escape(warning)}") for warning, n in warned)
        + f"{charts(survey, True, by or '')}\n"
        f"<h2>How to read this</h2><p>{_method(survey.results)}</p><p>E-mail addresses and phone "
        f"numbers are masked, and groups of fewer than {FEWEST} texts pooled.</p><p>{LEGEND}</p>\n"
        '<h2 id="texts" tabindex="-1">The texts</h2><div id="tools">'
        '<input type="search" dir="auto" placeholder="Search the texts" aria-label="Search the '
        'texts"><span id="status" role="status"></span>'
        '<button id="clear" class="action" hidden>Show all texts</button>'
        '<button id="back" class="action">Back to the summary</button></div>\n'
    )
    felt, silent = list[str](), list[str]()
    for has_finding, article in _articles(survey, shown, by or ""):
        listed = felt if has_finding else silent
        listed.append(
            f"<article{' hidden' * (len(listed) >= _TEXTS_AT_FIRST)} {article}</article>\n"
        )
    more = (
        '</div><p class="more" hidden><span></span> <button class="action">Show more</button></p>'
    )
    file.writelines(['<div class="list">', *felt, more])
    if silent:
        file.write(f'<details id="silent"><summary>Texts with no finding: <b>{len(silent):,}</b>')
        file.writelines(['</summary><div class="list">', *silent, more, "</details>"])
    file.write(f"<script>{script}</script></body></html>\n")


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
        "is. A theme gathers the causes that are about one subject; a new one is named in the "
        "texts' own words. Shares leave out blanks, placeholders such as “n/a”, and texts that "
        "were not read. Models miss some feelings and mistake others, so read a theme's texts "
        "before you act on it."
    )


def _articles(
    survey: Survey, shown: Sequence[Mapping[str, Any]], by: str
) -> Iterator[tuple[bool, str]]:
    """Whether each text has a finding that counts, and its element from the keys on."""
    keys, labels = defaultdict[Any, list[str]](list), {}
    for section in survey.sections:
        for line in section.lines:
            for mention in line.theme.findings:
                keys[mention].append(line.key)
                if line.role not in ("feeling", "any"):
                    labels[mention] = line.theme.label
        for letter, members in (("g", section.groups), ("p", section.periods)):
            for number, places in enumerate(members.values()):
                for at in places:
                    keys[at].append(f"{letter}{number}")
    for at, (result, status) in enumerate(zip(survey.results, survey.statuses, strict=True)):
        if status == BLANK:
            continue
        findings, items = result.findings if status == COUNTED else [], []
        for number, finding in enumerate(findings, 1):
            label = labels.get((at, finding)) or finding.category or NO_CATEGORY
            score = "" if finding.score is None else f", score {finding.score:.2f}"
            own = " ".join(keys[at, finding])
            items.append(f'<li data-keys="{own}">{number}: {isolated(label)}{score}</li>')
        cells = dict(shown[at])
        if survey.groups:
            cells[by] = None if survey.groups[at] == POOLED else survey.groups[at]
        if survey.periods:
            cells.setdefault(survey.periods.unit, survey.periods.names[at])
        about = [isolated(result.question)] * bool(result.question and survey.sections[1:])
        about += [f"{isolated(k)}: {isolated(v)}" for k, v in cells.items() if v not in (None, "")]
        about += [f"left out: {status}"] * (status != COUNTED)
        held = dict.fromkeys([*keys[at], *(key for each in findings for key in keys[at, each])])
        yield (
            bool(findings),
            (
                f'data-keys="{" ".join(held)}" tabindex="-1">{quiet(" · ".join(about))}'
                f"<div{language_of(result.text)}>{highlighted(result.text, findings)}</div>"
                + f"<ul>{''.join(items)}</ul>" * bool(items)
                + (notice(escape(masked(result.warning))) if result.warning else "")
            ),
        )
