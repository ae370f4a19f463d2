"""The question that a text answers: given, in a column of questions, or its column's heading."""

from dataclasses import replace
from difflib import get_close_matches

import regex

from emocause.errors import EmocauseError
from emocause.files.rows import QUESTION, Row, column_key, renamed

# A question mark, a question's first word, or a sentence's length in any language.
_ASKS = regex.compile(
    r"[?？؟]|^(?:wh(?:at|y|ich)|how|tell|please|describe)\s|(?:\pL\S*\s+){3}\pL"
    r"|[\p{Han}\p{Hiragana}]{6}|\p{Thai}{14}",
    regex.IGNORECASE,
)


def with_question(row: Row, given: str | None, heading: str | None = None) -> Row:
    """`given` is the question, or the name of a column of them; by default that is `question`."""
    columns = dict(row.other_columns)
    names = {column_key(name): name for name in columns}
    wanted = QUESTION if given is None else column_key(given)
    if given and _ASKS.search(given):
        question = given  # even if a column has it for a heading, as that holds answers
    elif wanted in names:
        question = columns.pop(names[wanted]) if wanted == QUESTION else columns[names[wanted]]
    elif given is None:
        question = heading if heading and _ASKS.search(heading) else ""
    elif near := get_close_matches(wanted, names, 1, 0.8):
        raise EmocauseError(f"--question {given!r} names no column; is it {names[near[0]]!r}?")
    else:
        question = given
    document = replace(row.document, question=" ".join(str(question or "").split()) or None)
    others = dict(zip(renamed(columns, {QUESTION}), columns.values(), strict=True))
    return replace(row, document=document, other_columns=others)
