"""Ordinary text, from the samples that ship with the library."""

import json
from pathlib import Path

from emocause.paths import ASSETS
from emocause.text.build import build_document
from emocause.text.document import Language


def sample_file(language: Language) -> Path:
    """About 40 model-labelled documents in the training format."""
    return ASSETS / "samples" / f"{language}.jsonl"


def typical_texts(language: Language | None, whole: bool = False) -> tuple[str, ...]:
    """The clauses of a few documents, or the `whole` documents. For None, of both languages."""
    if language is None:
        return typical_texts("en", whole)[:3] + typical_texts("zh", whole)[:3]
    lines = sample_file(language).read_bytes().splitlines()[:4]
    documents = [
        build_document("", x.get("text"), x.get("clauses")) for x in map(json.loads, lines)
    ]
    return tuple(text for x in documents for text in ([x.text] if whole else x.texts))
