"""Our table, a row per finding: its columns, and the rows that results make of them."""

import re
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from emocause.files.rows import Row, column_key, renamed
from emocause.result import Result
from emocause.text.build import user_category
from emocause.text.document import Clause, Finding, clause_pair, spans_keeping_pairs
from emocause.text.spans import folded

SHEET_NAME = "emocause findings"
ROLES = ("emotion", "cause")  # of a pair's clauses
WORDS = ("cue_words", "cause_words")
_CLAUSES = tuple(f"{role}_{part}" for role in ROLES for part in ("index", "text"))
LABEL_COLUMNS = (*WORDS, *_CLAUSES)
# Version 1 had these, in a row per pair, version 2 adds the rest, and version 3 the last two.
COLUMNS_OF_PAIRS = (
    "pair_category",
    "pair_score",
    *_CLAUSES,
    *(f"{role}_{end}" for role in ROLES for end in ("start", "end")),
    "numbered_clauses",
    "text_start",
)
COLUMNS = (
    "pair_category",
    *WORDS,
    "pair_score",
    "warning",
    "checked",
    *COLUMNS_OF_PAIRS[2:],
    *(f"{words}_{end}" for words in WORDS for end in ("start", "end")),
    "text_number",
    "whole_text_length",
    "findings_checksum",
)
WIDE_COLUMNS = ("text", "cause_words")

# Every row repeats its text, so a longer one is divided into parts, to keep the size linear.
WHOLE_UP_TO, _PART = 2_000, 400
_NUMBERED = re.compile(r"^\[(\d{1,9})\] ?", re.MULTILINE)


def has_label_columns(columns: Iterable[str]) -> bool:
    """One of our names may be the user's own by chance, but not two."""
    keys = set(map(column_key, columns))
    by_clauses = all({f"{role}_index", f"{role}_text"} & keys for role in ROLES)
    ours = keys.intersection(COLUMNS) - {"warning", "checked"}
    return by_clauses or (len(ours) > 1 and not keys.isdisjoint(WORDS))


def findings_checksum(findings: Iterable[Finding]) -> str:
    """It shows later whether a text's findings were changed. The letter keeps it text in Excel."""
    said = {
        (user_category(x.category), *(y and folded(y.text) for y in (x.cue, x.cause)))
        for x in findings
    }
    return f"c{zlib.crc32(''.join(sorted(map(ascii, said))).encode())}"


def table_header(other_columns: Sequence[str]) -> list[str]:
    ours = {"id", "text", "pair_keyword", *COLUMNS}
    return ["id", "text", *renamed(other_columns, ours), *COLUMNS]


def table_rows(
    extracted: Iterable[tuple[Row, Result]], other_columns: Sequence[str]
) -> Iterator[list[Any]]:
    for number, (row, result) in enumerate(extracted, 1):
        others = list(map(row.cells.get, other_columns))
        of_text = {
            "warning": result.warning or row.warning,
            "checked": "yes" if row.checked else None,
            "text_number": number,
            "whole_text_length": len(result.text),
            "findings_checksum": "edited" if row.edited else findings_checksum(result.findings),
        }
        for start, end, clauses, findings in _parts(result):
            of_part = of_text | {"numbered_clauses": _numbered(clauses), "text_start": start}
            for of_finding in [_finding_cells(each, result.clauses) for each in findings] or [{}]:
                cells = of_part | of_finding
                yield [str(row.id), result.text[start:end], *others, *map(cells.get, COLUMNS)]
                others = [each if len(str(each)) <= WHOLE_UP_TO else None for each in others]


def _finding_cells(finding: Finding, clauses: Sequence[Clause]) -> dict[str, Any]:
    score = None if finding.score is None else round(finding.score, 4)
    cells: dict[str, Any] = {"pair_category": finding.category, "pair_score": score}
    for name, span in zip(WORDS, (finding.cue, finding.cause), strict=True):
        if span:
            cells |= {name: span.text, f"{name}_start": span.start, f"{name}_end": span.end}
    if clauses:
        for role, index in zip(ROLES, clause_pair(clauses, finding), strict=True):
            parts = ("index", "text", "start", "end")
            cells |= {f"{role}_{part}": getattr(clauses[index], part) for part in parts}
    return cells


def _parts(result: Result) -> Iterator[tuple[int, int, list[Clause], list[Finding]]]:
    """Each part's start and end, and what starts in it. Joined, the parts are the text."""
    cuts = _cuts(result)
    clauses, findings = defaultdict(list), defaultdict(list)
    for clause in result.clauses:
        clauses[bisect_right(cuts, clause.start)].append(clause)
    for finding in result.findings:
        findings[bisect_right(cuts, min(span.start for span in finding.spans))].append(finding)
    for number, (start, end) in enumerate(pairwise([*cuts, len(result.text)]), 1):
        yield start, end, clauses[number], findings[number]


def _cuts(result: Result) -> list[int]:
    """Between clauses, and outside any pair unless a part would grow past `WHOLE_UP_TO`."""
    starts = [clause.start for clause in result.clauses]
    pairs = [(pair.emotion.index, pair.cause.index) for pair in result.pairs]
    best = [starts[run.start] for run in spans_keeping_pairs(starts, pairs, _PART)[1:]]
    cuts = [0]
    for goal in [*best, len(result.text)] if len(result.text) > WHOLE_UP_TO else [0]:
        while goal - cuts[-1] > WHOLE_UP_TO:
            after = bisect_right(starts, cuts[-1] + _PART)
            cuts.append(min([*starts[after : after + 1], cuts[-1] + WHOLE_UP_TO]))
        if cuts[-1] < goal < len(result.text):
            cuts.append(goal)
    return cuts


def _numbered(clauses: Iterable[Clause]) -> str:
    # A wrapped clause's further lines are indented, so none can be taken for a new clause.
    return "\n".join(f"[{each.index}] " + re.sub(r"\r\n?|\n", "\n ", each.text) for each in clauses)


def numbered_clauses(cell: str) -> dict[int, str]:
    """The clauses that a cell of `numbered_clauses` lists, by index."""
    pieces = _NUMBERED.split(cell)[1:]
    return {
        int(index): piece.removesuffix("\n").replace("\n ", "\n")
        for index, piece in zip(pieces[::2], pieces[1::2], strict=True)
    }
