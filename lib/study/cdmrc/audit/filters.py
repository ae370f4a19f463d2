"""The emotion filters: which of a document's clauses may be emotion clauses."""

import pickle
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from emocause.cdmrc.keywords import Keywords, phrases_in
from emocause.text.document import Document
from study.cdmrc.corpora import CHINESE, load_ntusd
from study.cdmrc.scored import ScoredDocument
from study.harness.downloads import fetch

FLAGS_FILE = f"{CHINESE}/sentimental_clauses.pkl"

Passed = dict[str, list[set[int]]]  # by filter, the clauses that pass in each document


class PlainUnpickler(pickle.Unpickler):
    """Builds dicts, lists, numbers and strings, and refuses whatever would run code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"refused to load {module}.{name}")


@cache
def _load_flags() -> dict[str, list[int]]:
    with fetch(FLAGS_FILE).open("rb") as file:  # fetching checks the hash
        return dict(PlainUnpickler(file).load())


def released_flags(document: Document) -> set[int]:
    return {number - 1 for number in _load_flags()[document.id]}


def passed_clauses(training: Sequence[Document], test: Sequence[Document]) -> Passed:
    def holding(words: Container[str]) -> list[set[int]]:
        return [
            {at for at, text in enumerate(each.texts) if phrases_in(text, words, "zh")}
            for each in test
        ]

    keywords = Keywords("zh")
    keywords.learn(training)
    return {
        "none": [set(range(len(each.clauses))) for each in test],
        "ntusd": holding(load_ntusd()),
        "keywords": holding(keywords.counts),
        "flags": list(map(released_flags, test)),
    }


def filtered(test: Sequence[ScoredDocument], passed: list[set[int]]) -> list[ScoredDocument]:
    return [
        replace(each, candidates=[pair for pair in each.candidates if pair.emotion in clauses])
        for each, clauses in zip(test, passed, strict=True)
    ]


def tallies(passed: Passed, test: list[Document], found: list[ScoredDocument]) -> dict[str, Any]:
    """By filter: how much passes, and the proposed emotion clauses that each document loses."""
    gold = [{label.emotion for label in each.labels} for each in test]
    proposed = [{pair.emotion for pair in each.candidates} for each in found]
    counts, stopped = {}, {}
    for name, clauses in passed.items():
        emotions = sum(map(len, map(set.intersection, clauses, gold)))
        counts[name] = {"clauses": sum(map(len, clauses)), "emotions": emotions}
        stopped[name] = list(map(sorted, map(set.difference, proposed, clauses)))
    return {"passed": counts, "stopped": stopped}


def audit_key(decoder: str, emotion_filter: str) -> str:
    return decoder if emotion_filter == "none" else f"{decoder}/{emotion_filter}"
