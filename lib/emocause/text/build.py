"""Documents from what users give: running text or clauses, and values as they type them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from emocause.errors import EmocauseError
from emocause.text.document import Clause, Document, check_size
from emocause.text.segment import segment


def build_document(
    id: str, text: str | None, clauses: Sequence[str] | None = None, question: str | None = None
) -> Document:
    """Text alone is cut into clauses; clauses alone are joined; given both, they must agree."""
    check_size(id, sum(map(len, clauses or ())) if text is None else len(text))
    try:
        "".join([text or "", question or "", *(clauses or ())]).encode()
    except UnicodeEncodeError as error:
        raise EmocauseError(f"document {id!r} holds half of a surrogate pair") from error
    question = " ".join((question or "").split()) or None
    if text is None:
        return replace(Document.from_clauses(id, clauses or ()), question=question)
    cut = segment(text) if clauses is None else _locate(id, text, clauses)
    return Document(id, text, cut, question=question)


def _locate(id: str, text: str, texts: Sequence[str]) -> tuple[Clause, ...]:
    clauses, end = [], 0
    for index, clause in enumerate(texts):
        start = text.find(clause, end)
        if start < 0:
            raise EmocauseError(
                f"document {id!r}: clause {index}, {clause[:40]!r}, is not in the text, or is out "
                "of order; correct it, or remove the clauses to have the text cut again"
            )
        end = start + len(clause)
        clauses.append(Clause(index, clause, start, end))
    return tuple(clauses)


def whole_number(value: Any) -> int | None:
    """2, 2.0 and "2" are all 2, as tables and their exports write it either way."""
    match = re.fullmatch(r"\[?(-?\d{1,9})(?:[.,]0+)?\]?", str(value).strip())
    return int(match[1]) if match else None


def user_name(value: Any) -> str | None:
    """A category or keyword as typed: a stray full stop makes no new one, and a blank is none."""
    typed = unicodedata.normalize("NFKC", "" if value is None else str(value))
    return " ".join(typed.split()).rstrip(".。") or None


def user_category(value: Any) -> str | None:
    name = user_name(value)
    return name and name.lower()


def user_score(value: Any) -> float | None:
    """A probability, with a decimal point or comma. Anything else is no score."""
    try:
        score = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None
