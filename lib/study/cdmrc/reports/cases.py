"""Tables 10 and 11: sample documents on which the models differ, chosen by a fixed rule."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from emocause.files.inputs import load_samples
from emocause.method.decoding import Candidate
from emocause.text.document import Document, Language
from emocause.text.highlight import as_cause, as_cue, escape, framed, quiet, table
from study.cdmrc.reports.systems import System
from study.cdmrc.runs import SAMPLES

Pairs = frozenset[tuple[int, int]]


class Case:
    """A document, with the pairs that each model found in it."""

    def __init__(self, document: Document, found: Mapping[str, Iterable[Candidate]]) -> None:
        self.document, self.gold = document, frozenset(label.pair for label in document.labels)
        self.found = {name: frozenset((p.emotion, p.cause) for p in found[name]) for name in found}
        self.right = [name for name, pairs in self.found.items() if pairs == self.gold]

    def html(self, title: str, label_name: str = "Label (model-labelled)") -> str:
        """The clauses once for the label, and once for each answer that differs from it."""
        givers: dict[Pairs, list[str]] = {self.gold: [label_name]}
        for name, pairs in self.found.items():
            givers.setdefault(pairs, []).append(name)
        rows = []
        for pairs, names in givers.items():
            answer = ["right" if pairs == self.gold else "wrong", _written(pairs)]
            lines = ["<br>".join(map(escape, each)) for each in (names, answer)]
            cells = [f'<span style="white-space: nowrap">{each}</span>' for each in lines]
            rows.append([*cells, _numbered_clauses(self.document, pairs)])
        legend = f"Clauses, with {as_cue('emotions')} and {as_cause('causes')}"
        heading = f"<h4>{escape(title)} (document {escape(self.document.id)})</h4>"
        return framed(heading + table(["From", "Pairs", legend], rows))


def _numbered_clauses(document: Document, pairs: Pairs) -> str:
    clauses = list(map(escape, document.texts))
    for side, mark in enumerate((as_cue, as_cause)):
        for number in {pair[side] for pair in pairs}:
            clauses[number] = mark(clauses[number])
    return " | ".join(f"{quiet(f'[{number}]')}&nbsp;{each}" for number, each in enumerate(clauses))


def _written(pairs: Pairs) -> str:
    return ", ".join(map(str, sorted(pairs))) or "none"


def sample_cases(systems: Mapping[str, System], language: Language) -> list[Case]:
    """What the models of one split say of every sample. A rule has no record of the samples."""
    found = {
        name: {each.id: pairs for each, pairs in system.on(1, SAMPLES).decoded()}
        for name, system in systems.items()
        if SAMPLES in system.splits[0]
    }
    samples = load_samples(language)
    return [Case(each, {name: found[name][each.id] for name in found}) for each in samples]


def choose(cases: Sequence[Case], model: str) -> dict[str, Case]:
    """The model's rarest successes and its most avoidable failure; of equals, the first."""
    won = sorted((each for each in cases if model in each.right), key=lambda c: len(c.right))
    lost = sorted((each for each in cases if model not in each.right), key=lambda c: -len(c.right))
    ranked = {
        f"{model} is right on one pair": [each for each in won if len(each.gold) == 1],
        f"{model} is right on several pairs": [each for each in won if len(each.gold) > 1],
        f"{model} is wrong and another model is right": [each for each in lost if each.right],
        "Every model is wrong": [each for each in lost if not each.right],
    }
    return {reason: each[0] for reason, each in ranked.items() if each}


def cases_table(chosen: Mapping[str, Case]) -> pd.DataFrame:
    """Pairs are (emotion, cause), counted from 0."""
    return pd.DataFrame(
        {"chosen because": reason, "sample": case.document.id}
        | {"clauses": " ".join(f"[{each.index}] {each.text}" for each in case.document.clauses)}
        | {"label (model-labelled)": _written(case.gold)}
        | {name: _written(pairs) for name, pairs in case.found.items()}
        for reason, case in chosen.items()
    )
