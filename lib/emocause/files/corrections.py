"""The labels in our table, once a person has corrected it.

A row says the same thing up to three times: by words, by clause index and by clause text. Any of
them may be corrected, and the offsets, which people leave alone, show which one was.
"""

import warnings
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from emocause.errors import EmocauseError, located
from emocause.files.finding_table import ROLES, WORDS, findings_checksum
from emocause.files.rows import Row, is_marked
from emocause.files.table_texts import TableRow, TableText, was_retyped
from emocause.text.build import user_category, user_name, user_score
from emocause.text.document import CATEGORIES, Document, Finding, Label, Span, clause_pair
from emocause.text.spans import Typed, find_cue_and_cause, find_span, folded

_Spans = list[Span | None]  # the cue and the cause


@dataclass(frozen=True)
class _End:
    """The emotion's or the cause's clause, as a row has it now and as we wrote it."""

    chosen: int | None
    written: int | None
    traceable: bool  # whether the offsets show what we wrote, be that nothing
    drift: int  # how far the text has moved since, by lost spaces and line ends


def unlabelled_row(text: TableText) -> Row:
    others: dict[str, str] = {}
    for row in text.rows:
        others |= {name: cell for name, cell in row.others.items() if not others.get(name)}
    return Row(text.id, text.document, others)


def corrected_row(text: TableText) -> Row:
    document = _labelled(text)
    findings = document.labelled_findings()
    if written := {row.cell("findings_checksum") for row in text.rows} - {""}:
        edited = written != {findings_checksum(findings)}
    else:  # an older table shows it only by a lost score or a category that no model ships with
        scored = [x for x in findings if x.score is not None and x.category in (*CATEGORIES, None)]
        had = sum(bool(row.cell("pair_score")) for row in text.rows)
        edited = document.findings is not None and not len(findings) == len(scored) == had
    return replace(
        unlabelled_row(text),
        document=document,
        checked=any(is_marked(row.cell("checked")) for row in text.rows),
        warning=next(filter(None, (row.cell("warning") for row in text.rows)), None),
        edited=edited,
    )


def _labelled(text: TableText) -> Document:
    document, has_words = text.document, any(name in text.rows[0].ours for name in WORDS)
    labels, findings = [], dict[Finding, Finding]()
    for row in text.rows:
        with located(f"{row.place}: document {document.id!r}"):
            ends = _ends(text, row)
            category = user_category(row.cell("pair_category"))
            if not has_words:
                pair = _pair(ends)
            elif finding := _finding(document, row, ends, category):
                findings.setdefault(replace(finding, score=None), finding)  # a repeat counts once
                pair = clause_pair(document.clauses, finding) if document.clauses else None
            else:
                pair = None
        if pair:
            labels.append(Label(*pair, category, user_name(row.cell("pair_keyword"))))
    if has_words:
        document = document.with_findings(findings.values())
    return replace(document, labels=tuple(labels))


def _pair(ends: list[_End]) -> tuple[int, int] | None:
    emotion, cause = (end.chosen for end in ends)
    if emotion is None and cause is None:
        return None
    if emotion is None or cause is None:
        raise EmocauseError("a pair needs both an emotion and a cause; to remove it, clear both")
    return emotion, cause


def _finding(
    document: Document, row: TableRow, ends: list[_End], category: str | None
) -> Finding | None:
    typed = [_typed(document.text, row, *each) for each in zip(WORDS, ends, strict=True)]
    with warnings.catch_warnings(action="ignore"):  # of repeated words, which are checked below
        spans = find_cue_and_cause(document.text, *typed)
    retyped = [
        not _as_written(document, row, *each) for each in zip(WORDS, spans, ends, strict=True)
    ]
    _check_clear(document, row, spans, retyped, ends)
    moved = any(end.chosen != end.written for end in ends)
    cue, cause = _following_clauses(document, spans, retyped, ends) if moved else spans
    if cue is None and cause is None:
        is_new = row.ours.get("pair_score") == "" and not (moved or any(retyped))
        if category and is_new:
            warnings.warn(
                f"{row.place} has a category but neither cue_words nor cause_words, so it is no "
                "finding",
                stacklevel=2,
            )
        return None
    score = None if moved or any(retyped) else user_score(row.cell("pair_score"))
    return Finding(category, cue, cause, score)


def _check_clear(
    document: Document, row: TableRow, spans: _Spans, retyped: list[bool], ends: list[_End]
) -> None:
    """Refuse a correction that would change nothing, or that would be guessed at."""
    for at, (span, other, end) in enumerate(zip(spans, spans[::-1], ends, strict=True)):
        cell = row.cell(f"{ROLES[at]}_text")
        kept = document.texts[end.written] if end.chosen == end.written is not None else ""
        if cell and not (retyped[at] or was_retyped(cell)) and folded(kept) not in folded(cell):
            raise EmocauseError(f"{ROLES[at]}_text only names a clause; retype {WORDS[at]} instead")
        # A cue is the one nearest to its cause, so that has to be beyond doubt.
        if span and retyped[at] and not (at == 0 and other):
            sure = other and not (retyped[1 - at] and _is_repeated(document.text, other))
            near = [end.chosen, _clause_of(document, other) if other and sure else None]
            if _is_repeated(document.text, span) and _clause_of(document, span) not in near:
                doubt = f"{span.text[:40]!r} is in the text more than once; give more words"
                raise EmocauseError(f"{WORDS[at]} {doubt}")


def _is_repeated(text: str, span: Span) -> bool:
    return find_span(text, span.text, 0) != find_span(text, span.text, len(text))


def _clause_of(document: Document, span: Span) -> int:
    return bisect_right(document.clauses, span.start, key=lambda clause: clause.start) - 1


def _typed(text: str, row: TableRow, column: str, end: _End) -> Typed:
    words, start = row.ours.get(column, ""), row.integer(f"{column}_start")
    if start is None:
        return words, None
    if was_retyped(words) and folded(words) not in folded(text):
        written = text[start + end.drift : (row.integer(f"{column}_end") or 0) + end.drift]
        if sum(map(str.isalpha, written)) < 10 or words.startswith("#"):
            words = written or words
    return words, start + end.drift


def _as_written(
    document: Document, row: TableRow, column: str, span: Span | None, end: _End
) -> bool:
    start, stop = row.integer(f"{column}_start"), row.integer(f"{column}_end")
    if span is None or start is None or stop is None:
        return span is None and start is None
    anchor = span.start if end.written is None else document.clauses[end.written].start
    line_ends = document.text.count("\n", min(anchor, span.start), max(anchor, span.end))
    return max(abs(start + end.drift - span.start), abs(stop + end.drift - span.end)) <= line_ends


def _following_clauses(
    document: Document, spans: _Spans, retyped: list[bool], ends: list[_End]
) -> _Spans:
    """The cue and the cause, where the columns of clauses have been corrected."""
    clauses, followed = document.clauses, list(spans)
    held = clause_pair(clauses, Finding(None, spans[0], spans[1])) if any(spans) else (None, None)
    for at, end in enumerate(ends):
        if end.chosen in (end.written, held[at]):
            continue
        if end.chosen is None:
            followed[at] = spans[at] if any(retyped) else None
        elif end.traceable and (spans[at] is None or not retyped[at]):
            followed[at] = clauses[end.chosen].span
        else:
            role = ROLES[at]
            raise EmocauseError(
                f"{WORDS[at]} disagrees with {role}_index or {role}_text; clear those two to "
                "go by the words"
            )
    emotion, cause = (end.chosen for end in ends)
    if not any(retyped) and emotion is not None and cause is not None and emotion != cause:
        return [followed[0] or clauses[emotion].span, followed[1] or clauses[cause].span]
    return followed


def _ends(text: TableText, row: TableRow) -> list[_End]:
    ends = [_end(text, row, role) for role in ROLES]
    if any(end.traceable or end.chosen is None for end in ends):
        return ends
    whole = [folded(text.document.texts[end.chosen or 0]) for end in ends]
    for blank, filled in (("index", "text"), ("text", "index")):
        cleared = all(row.ours.get(f"{role}_{blank}", "absent").strip() == "" for role in ROLES)
        if cleared and (
            filled == "index" or whole == [folded(row.cell(f"{r}_text")) for r in ROLES]
        ):
            raise EmocauseError(
                f"emotion_{blank} and cause_{blank} are empty, but emotion_{filled} and "
                f"cause_{filled} are not, and without the offsets it is unclear which were "
                "corrected; clear all four to remove the pair, or fill them to keep it"
            )
    return ends


def _end(text: TableText, row: TableRow, role: str) -> _End:
    by_index, start = row.integer(f"{role}_index"), row.integer(f"{role}_start")
    last = len(text.document.clauses) - 1
    if by_index is not None and not 0 <= by_index <= last:
        raise EmocauseError(f"{role}_index {by_index} points outside its clauses, 0 to {last}")
    written = None if start is None else _written_clause(text, row, role, start, by_index)
    given = [by_index] if f"{role}_index" in row.ours else []
    if f"{role}_text" in row.ours:
        given.append(_clause_with(text.document, row.cell(f"{role}_text"), role, by_index, written))
    edits = {each for each in given if each != written}
    if len(edits - {None}) > 1:
        raise EmocauseError(
            f"{role}_index and {role}_text name different clauses; clear one of them"
        )
    chosen = next(iter(edits - {None}), None) if edits else written
    if start is None or written is None:
        is_new = start is None and f"{role}_start" in row.ours and not row.cell("pair_score")
        return _End(chosen, None, is_new, 0)
    return _End(chosen, written, True, text.document.clauses[written].start - start)


def _written_clause(
    text: TableText, row: TableRow, role: str, start: int, by_index: int | None
) -> int | None:
    """The nearest clause of the written length. Reading may have moved it a little."""
    texts, end = text.document.texts, row.integer(f"{role}_end")
    options = []
    for starts in text.written_starts:
        middle = bisect_left(starts, start)
        for at in range(max(middle - 4, 0), min(middle + 2, len(starts))):
            if end is None or 0 <= end - start - len(texts[at]) <= texts[at].count("\n"):
                named = (at == by_index) + (texts[at] == row.cell(f"{role}_text"))
                options.append((abs(starts[at] - start), -named, at))
    return min(options)[-1] if options else None


def _clause_with(
    document: Document, words: str, role: str, by_index: int | None, written: int | None
) -> int | None:
    if not words:
        return None
    likely = [at for at in (by_index, written) if at is not None]
    for at in likely:
        if document.texts[at] == words:
            return at
    wanted, texts = folded(words), list(map(folded, document.texts))
    bare = wanted.strip(".,;!?") or wanted
    matches = [at for at, each in enumerate(texts) if each in (wanted, bare)]
    matches = matches or [at for at, each in enumerate(texts) if bare in each]
    if len(matches) == 1:
        return matches[0]
    for at in likely:
        if at in matches:
            return at
    if not matches and likely and was_retyped(words):
        return likely[-1]
    raise EmocauseError(
        f"{role}_text {words[:40]!r} is in {'several' if matches else 'none'} of its clauses; "
        f"give {role}_index instead"
    )
