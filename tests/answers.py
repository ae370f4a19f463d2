"""Hand-built results for the tests of themes and of the report, and a stand-in embedding."""

import re
import zlib

import numpy as np

from emocause import Finding, Span
from emocause.reasons import embedding
from emocause.reasons.subjects import shipped_subjects
from emocause.result import labelled_result
from emocause.text.build import build_document


def answer(marked):
    """`[anger:words]` is a cause, and `[anger!words]` a cue without one."""
    text, findings = "", []
    for plain, category, role, words in re.findall(
        r"(.*?)(?:\[(\w*)([:!])(.*?)\]|\Z)", marked, re.DOTALL
    ):
        text += plain + words
        if role:
            span = Span(words, len(text) - len(words), len(text))
            spans = (None, span) if role == ":" else (span, None)
            findings.append(Finding(category or None, *spans))
    return labelled_result(build_document("1", text).with_findings(findings))


def by_last_word(phrases, contexts):
    """Phrases mean the same if they end in the same word, and none has a subject."""
    subjects = shipped_subjects()
    seeds = [zlib.crc32("".join(phrase.split()[-1:]).encode()) for phrase in phrases]
    vectors = np.array([np.random.default_rng(seed).normal(size=768) for seed in seeds])
    known = np.linalg.qr(np.c_[subjects.weights, subjects.tone].astype(float))[0]
    return subjects.centre + embedding.unit(vectors - vectors @ known @ known.T)


ANSWERS = [
    "[anger:The long queue], and [anger:another queue] inside.",
    "I dread [fear:the morning queue].",
    "[happiness:Kind staff], but [sadness:a slow queue].",
    "[happiness:Lovely staff]. [happiness!Thanks]!",
    "[anger:Rude staff] and [disgust:a dirty floor].",
    "[anger:Unhelpful staff].",
    "[anger!Never again].",
    "Do you open on Sundays?",
]
