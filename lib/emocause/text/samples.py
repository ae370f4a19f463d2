"""Ordinary text, from the samples that ship with the library."""

import json

from emocause.paths import ASSETS
from emocause.text.build import build_document
from emocause.text.document import Language


def typical_texts(language: Language | None, whole: bool = False) -> tuple[str, ...]:
    """The clauses of a few documents, or the `whole` documents. For None, of both languages."""
    if language is None:
        return typical_texts("en", whole)[:3] + typical_texts("zh", whole)[:3]
    lines = (ASSETS / "samples" / f"{language}.jsonl").read_bytes().splitlines()[:4]
    documents = [
        build_document("", x.get("text"), x.get("clauses")) for x in map(json.loads, lines)
    ]
    return tuple(text for x in documents for text in ([x.text] if whole else x.texts))
