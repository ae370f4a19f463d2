"""Our JSON Lines format, and any other JSON that holds texts."""

import json
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TextIO

from emocause.errors import EmocauseError, located
from emocause.files.rows import QUESTION, Row, column_key, is_marked, renamed
from emocause.files.sheets import Record
from emocause.result import checksum
from emocause.text.build import build_document, user_category, user_name, user_score, whole_number
from emocause.text.document import Document, Finding, Label, clause_pair
from emocause.text.spans import Typed, find_cue_and_cause

FORMAT_VERSION = 2  # version 1 has no "findings", and need not have a "format_version"
_LABELS = ("pairs", "findings")
_MARKS = ("warning", "checked", "findings_edited", "checksums")
_OURS = ("id", "text", "clauses", *_LABELS, *_MARKS, "format_version")


class Dictable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def json_line(row: Row, outcome: Dictable) -> str:
    ours = outcome.to_dict()
    if "findings" in ours:
        marks = {"warning": row.warning, "checked": row.checked, "findings_edited": row.edited}
        ours |= {name: ours.get(name, mark) for name, mark in marks.items() if mark}
        ours["format_version"] = FORMAT_VERSION
    names = renamed(row.cells, {*_OURS, *ours} - {QUESTION})
    others = dict(zip(names, row.cells.values(), strict=True))
    line = json.dumps({"id": row.id, "text": None} | others | ours, ensure_ascii=False)
    # JSON allows these raw, but many readers would take them for the end of the line.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"


def _finite(number: str) -> float | str:
    return float(number) if math.isfinite(float(number)) else number


# NaN is how pandas and others write a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, parse_float=_finite)
_SPACE = re.compile(r"\s*")


def json_records(file: TextIO, text_column: str) -> Iterator[Record]:
    """Objects one to a line, which are streamed; or laid out over many lines, or in an array."""
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            values = [(number, _DECODER.decode(line))]
        except (ValueError, RecursionError):
            values = _laid_out(line + file.read(), number)
        for first, value in values:
            if not isinstance(value, list):
                yield from _record(f"line {first}", value)
                continue
            for item, each in enumerate(value, 1):
                yield from _record(
                    f"item {item}", {text_column: each} if isinstance(each, str | None) else each
                )


def _laid_out(rest: str, number: int) -> list[tuple[int, Any]]:
    values, end, counted = [], 0, 0
    while (space := _SPACE.match(rest, end)) and space.end() < len(rest):
        number, counted = number + rest.count("\n", counted, space.end()), space.end()
        try:
            value, end = _DECODER.raw_decode(rest, space.end())
        except (ValueError, RecursionError) as error:
            further = rest.count("\n", counted, min(getattr(error, "pos", 0), len(rest.rstrip())))
            raise EmocauseError(
                f"line {number}: not valid JSON ({getattr(error, 'msg', 'too large')}"
                f"{f', in line {number + further}' if further else ''}); "
                "give one whole object to a line, or an array of objects"
            ) from error
        values.append((number, value))
    return values


def _record(place: str, values: Any) -> Iterator[Record]:
    if not isinstance(values, dict):
        raise EmocauseError(f'{place}: expected an object such as {{"text": "..."}}')
    if whole_number(values.pop("format_version", None) or 1) not in range(1, FORMAT_VERSION + 1):
        raise EmocauseError(f"{place}: written by a newer emocause; upgrade to read it")
    if values:
        yield place, values


def has_json_labels(values: Mapping[str, Any]) -> bool:
    return any(column_key(key) in _LABELS and isinstance(values[key], list) for key in values)


def json_row(
    values: dict[str, Any],
    number: int,
    text_column: str,
    labelled: bool,
    known: Mapping[str, Document],
) -> Row:
    """`known` has the documents, by id, of objects that may leave out their text."""
    values, is_ours = dict(values), has_json_labels(values)
    names = set(map(column_key, values))
    if is_ours and column_key(text_column) not in names:
        text_column = "text"  # as we wrote it, whatever the input called it
    has_text = column_key(text_column) in names
    text, id = _take(values, text_column), _take(values, "id")
    clauses = _clause_texts(_take(values, "clauses")) if column_key(text_column) == "text" else None
    pairs, findings, warning, checked, edited, checksums = (
        _take(values, name) if is_ours else None for name in (*_LABELS, *_MARKS)
    )
    id = str(number) if id in (None, "") else id
    if isinstance(text, list | dict):
        raise EmocauseError(f"{text_column!r} must be text; a list goes in 'clauses'")
    if clauses is None and str(id) in known and text in (None, known[str(id)].text):
        document = known[str(id)].unlabelled()
    elif not has_text and clauses is None and known:
        raise EmocauseError(f"the id {id!r} is not in the labelled file")
    # A row with an id and nothing else is an empty document; other fields hint at a wrong name.
    elif not has_text and clauses is None and any(value is not None for value in values.values()):
        raise EmocauseError(
            f"no field is named {text_column!r} (found {', '.join(map(repr, values))}); "
            "name the right one with --text-column, or give it as null"
        )
    else:
        document = build_document(str(id), None if text is None else str(text), clauses)
    if not labelled:
        return Row(id, document, values)
    document = _labelled(document, pairs, findings, checksums)
    if checksums and _is_two(checksums):  # we wrote it
        lists = zip((pairs, findings), checksums, strict=True)
        changed = any(now is not None and checksum(now) != written for now, written in lists)
        edited = edited or changed or any(x.score is None for x in document.findings or ())
    warning = str(warning) if warning else None
    return Row(id, document, values, is_marked(checked), warning, edited=bool(edited))


def _take(values: dict[str, Any], name: str) -> Any:
    """Remove and return the value of this name, in whatever case it is written."""
    keys = [name] if name in values else [x for x in values if column_key(x) == column_key(name)]
    return values.pop(keys[0]) if keys else None


def _clause_texts(clauses: Any) -> list[str] | None:
    if clauses is None:
        return None
    if isinstance(clauses, list):
        texts = [each.get("text") if isinstance(each, dict) else each for each in clauses]
        if all(isinstance(text, str) for text in texts):
            return [str(text) for text in texts]
    raise EmocauseError("'clauses' must be a list of strings, or of objects with a 'text'")


def _labelled(document: Document, pairs: Any, findings: Any, checksums: Any) -> Document:
    given = [each for each in (pairs, findings) if each is not None]
    if not given or not all(isinstance(each, list) for each in given):
        raise EmocauseError(
            f"document {document.id!r} needs 'pairs' or 'findings', a list; write [] if it has none"
        )
    with located(f"document {document.id!r}"):
        labels = [_label(each) for each in pairs or ()]
        found = [_finding(document.text, each) for each in findings or ()]
    by_clauses = replace(document, labels=tuple(labels))
    if findings is None:
        return by_clauses
    by_spans = document.with_findings(found)
    if pairs is None:
        return by_spans
    pairs_sum, findings_sum = checksums if _is_two(checksums) else (None, None)
    findings_as_written = findings_sum == checksum(findings)
    if pairs_sum == checksum(pairs) and not findings_as_written:
        return by_spans
    merged = document.with_findings(_following_pairs(by_clauses, found))
    if not findings_as_written and set(merged.findings or ()) != set(found):
        raise EmocauseError(
            f"document {document.id!r}: its 'pairs' and its 'findings' disagree; make them agree, "
            "or remove the one that you did not correct"
        )
    keywords = {label.pair: label.keyword for label in labels}
    kept = (replace(label, keyword=keywords.get(label.pair)) for label in merged.labels)
    return replace(merged, labels=tuple(kept))


def _following_pairs(by_clauses: Document, findings: Sequence[Finding]) -> list[Finding]:
    """The findings, removed, renamed and added to until they are what the pairs say."""
    clauses = by_clauses.clauses
    if not clauses:
        return list(findings)
    within = defaultdict(list)
    for finding in findings:
        within[clause_pair(clauses, finding)].append(finding)
    # Where only one end of a pair was moved, the other keeps its words.
    cues = {emotion: each[0].cue for (emotion, _), each in within.items() if each[0].cue}
    causes = {cause: each[0].cause for (_, cause), each in within.items() if each[0].cause}
    followed = []
    for label in by_clauses.labels:
        if not (found := within.get(label.pair)):
            cue = cues.get(label.emotion, clauses[label.emotion].span)
            cause = causes.get(label.cause, clauses[label.cause].span)
            found = [Finding(label.category, cue, cause)]
        # A pair has the category of its surest finding.
        best = max(map(_sureness, found))
        surest = [each for each in found if _sureness(each) == best]
        if label.category not in (None, *(each.category for each in surest)):
            found = [
                replace(each, category=label.category, score=None) if each in surest else each
                for each in found
            ]
        followed += found
    return followed


def _sureness(finding: Finding) -> float:
    return 1.0 if finding.score is None else finding.score


def _label(pair: Any) -> Label:
    fields: Mapping[str, Any] = pair if isinstance(pair, dict) else {}
    emotion, cause = whole_number(fields.get("emotion")), whole_number(fields.get("cause"))
    if emotion is None or cause is None:
        raise EmocauseError(
            'a pair is written {"emotion": 1, "cause": 0}, with clause indices from 0, '
            f"not {str(pair)[:60]}"
        )
    category, keyword = user_category(fields.get("category")), user_name(fields.get("keyword"))
    return Label(emotion, cause, category, keyword)


def _finding(text: str, finding: Any) -> Finding:
    fields = dict(finding) if isinstance(finding, dict) else {}
    given = [_take(fields, name) for name in ("cue", "cause")]
    cue, cause = find_cue_and_cause(text, *(_typed(text, each) for each in given))
    if cue is None and cause is None:
        raise EmocauseError(
            'a finding is written {"category": "fear", "cue": "its words", "cause": "its words"}, '
            f"with a cue, a cause or both, not {str(finding)[:60]}"
        )
    category = user_category(_take(fields, "category"))
    return Finding(category, cue, cause, user_score(fields.get("score")))


def _typed(text: str, span: Any) -> Typed:
    """A span is its words, its offsets as [start, end], or an object with either or both."""
    if span is None or isinstance(span, str):
        return span or "", None
    fields = dict(zip(("start", "end"), span, strict=True)) if _is_two(span) else span
    if isinstance(fields, dict):
        words = fields.get("text")
        start, end = whole_number(fields.get("start")), whole_number(fields.get("end"))
        if isinstance(words, str):
            if start is not None and end is not None and text[start:end] != words:
                warnings.warn(
                    "where a span's 'text' and its offsets disagree, its 'text' is followed; to "
                    "give a span by its offsets, remove its 'text'",
                    stacklevel=2,
                )
            return words, start
        if start is not None and end is not None:
            if not 0 <= start < end <= len(text):
                raise EmocauseError(
                    f"the span {start} to {end} is not inside its {len(text)} characters"
                )
            return text[start:end], start
    raise EmocauseError(
        f'a span is written "its words" or {{"start": 0, "end": 9}}, not {str(span)[:60]}'
    )


def _is_two(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2
