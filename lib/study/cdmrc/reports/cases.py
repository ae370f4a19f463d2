"""Tables 10 and 11: sample documents on which the models differ, chosen by a fixed rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from IPython.display import HTML

from emocause.errors import EmocauseError
from emocause.files.inputs import load_samples
from emocause.method.decoding import Candidate
from emocause.text.document import Document, Finding, Language
from emocause.text.highlight import LEGEND, escape, framed, highlighted, table
from study.cdmrc.reports.systems import System
from study.cdmrc.reports.variants import OURS
from study.cdmrc.runs import SAMPLES

Pairs = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Case:
    document: Document
    found: Mapping[str, Pairs]  # by model

    @property
    def gold(self) -> Pairs:
        return frozenset(label.pair for label in self.document.labels)

    @property
    def right(self) -> bool:
        return self.found[OURS] == self.gold

    @property
    def rivals_right(self) -> int:
        return sum(pairs == self.gold for name, pairs in self.found.items() if name != OURS)


def case_of(document: Document, found: Mapping[str, Iterable[Candidate]]) -> Case:
    pairs = {name: frozenset((p.emotion, p.cause) for p in each) for name, each in found.items()}
    return Case(document, pairs)


def sample_cases(systems: Mapping[str, System], language: Language, split: int = 1) -> list[Case]:
    """What the models of one split say of every sample."""
    if not 1 <= split <= (splits := len(systems[OURS].splits)):
        raise EmocauseError(f"the splits are 1 to {splits}, not {split}")
    recorded = {}
    for name, system in systems.items():
        parts, decoder = system.splits[split - 1], system.decoders[split - 1]
        if SAMPLES in parts:
            recorded[name] = {each.id: decoder.decode(each.candidates) for each in parts[SAMPLES]}
    return [
        case_of(sample, {name: by_id[sample.id] for name, by_id in recorded.items()})
        for sample in load_samples(language)
    ]


# Which cases qualify, and which of them is taken: the lowest, and of equals the first.
_RULES: dict[str, tuple[Callable[[Case], bool], Callable[[Case], int]]] = {
    "CD-MRC is right on one pair": (
        lambda case: case.right and len(case.gold) == 1,
        lambda case: case.rivals_right,
    ),
    "CD-MRC is right on several pairs": (
        lambda case: case.right and len(case.gold) > 1,
        lambda case: case.rivals_right,
    ),
    "CD-MRC is wrong and another model is right": (
        lambda case: not case.right and case.rivals_right > 0,
        lambda case: -case.rivals_right,
    ),
    "Every model is wrong": (lambda case: not case.right and not case.rivals_right, lambda _: 0),
}


def choose(cases: Sequence[Case]) -> dict[str, Case | None]:
    return {
        reason: min(filter(qualifies, cases), key=rank, default=None)
        for reason, (qualifies, rank) in _RULES.items()
    }


def _written(pairs: Pairs) -> str:
    return ", ".join(f"({emotion}, {cause})" for emotion, cause in sorted(pairs)) or "none"


def cases_table(chosen: Mapping[str, Case | None]) -> pd.DataFrame:
    """Pairs are (emotion, cause), counted from 0."""
    rows = []
    for reason, case in chosen.items():
        rows.append({"chosen because": reason, "sample": case.document.id if case else "none is"})
        if case:
            text = " ".join(f"[{each.index}] {each.text}" for each in case.document.clauses)
            rows[-1] |= {"clauses": text, "label (model-labelled)": _written(case.gold)}
            rows[-1] |= {name: _written(pairs) for name, pairs in case.found.items()}
    return pd.DataFrame(rows)


def case_html(case: Case, label_name: str) -> str:
    """The text once for the label, and once for each answer that differs from it."""
    text, clauses = case.document.text.replace("\n", " "), list(case.document.clauses)
    givers: dict[Pairs, list[str]] = {case.gold: [label_name]}
    for name, pairs in case.found.items():
        givers.setdefault(pairs, []).append(name)
    rows = []
    for pairs, names in givers.items():
        marked = [Finding(None, clauses[e].span, clauses[c].span) for e, c in sorted(pairs)]
        answer = ["right" if pairs == case.gold else "wrong", _written(pairs)]
        lines = ["<br>".join(map(escape, each)) for each in (names, answer)]
        cells = [f'<span style="white-space: nowrap">{each}</span>' for each in lines]
        rows.append([*cells, highlighted(text, marked)])
    return table(["From", "Pairs", "Text"], rows)


def with_legend(content: str) -> str:
    return framed(LEGEND + content)


def show(chosen: Mapping[str, Case | None]) -> HTML:
    parts = [
        f"<h4>{reason}: {escape(case.document.id)}</h4>{case_html(case, 'Label (model-labelled)')}"
        if case
        else f"<h4>{reason}: no sample is like this</h4>"
        for reason, case in chosen.items()
    ]
    return HTML(with_legend("".join(parts)))
