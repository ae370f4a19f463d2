"""A clause model on its own kind of text: as prose, as one long text, and without emotion."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from emocause.cdmrc.examples import emotionless_runs
from emocause.extractor import CLAUSE_MODELS, SHIPPED_MODELS, Extractor, model_of
from emocause.method.metrics import Score, score_pairs
from emocause.nn.saving import WEIGHTS
from emocause.result import Result
from emocause.text.document import Document, Language
from study.cdmrc.corpora import load_split
from study.cdmrc.prose import Prose, as_typed
from study.cdmrc.runs import file_hash
from study.cdmrc.shipped import SHIPPED_FROM
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome

Part = Literal["development", "test"]
Pairs = set[tuple[int, int]]


def neutral_file(language: Language) -> Path:
    return Path(__file__).parents[1] / "assets" / f"neutral_{language}.jsonl"


def neutral_texts(language: Language, part: Part) -> list[str]:
    """Model-labelled instructions, notices and reports in which nobody feels anything."""
    entries = map(json.loads, neutral_file(language).read_text("utf-8").splitlines())
    return [entry["text"] for entry in entries if entry["part"] == part]


@dataclass(frozen=True)
class OwnTextChecks(Job):
    """Of the model in the package, through the public `Extractor`, on split 1's test part."""

    language: Language

    @property
    def name(self) -> str:
        return f"own-text/{self.language}-test"

    def prepare(self) -> None:
        load_split(SHIPPED_FROM[self.language], 1)

    def compute(self, folder: Path) -> Outcome:
        split, model = load_split(SHIPPED_FROM[self.language], 1), CLAUSE_MODELS[self.language]
        hashes = hashes_of(split.files) | {"neutral": file_hash(neutral_file(self.language))}
        hashes["weights"] = file_hash(SHIPPED_MODELS / model / WEIGHTS)
        return Outcome(self._measured(Extractor.load(model), split.test), hashes)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {f"F1, {name}": Score(**each).f1 for name, each in result["pairs"].items()}

    def _measured(self, extractor: Extractor, documents: list[Document]) -> dict[str, Any]:
        prose = [as_typed(document, self.language) for document in documents]
        untidy = [as_typed(document, self.language, untidy=True) for document in documents]
        pre_cut = extractor.extract_many(document.texts for document in documents)
        alone = {
            "pre-cut": list(map(_indices, pre_cut)),
            "prose": each_alone(extractor, prose),
            "untidy prose": each_alone(extractor, untidy),
        }
        joined = {
            "as paragraphs": in_one_text(extractor, prose, "\n\n"),
            "run together": in_one_text(extractor, prose, ""),
        }
        stretches = extractor.extract_many(emotionless_stretches(documents))
        reader = model_of(extractor).reader
        features = reader.keywords.features
        keyword_free = [
            each for each in stretches if not any(map(any, features(c.text for c in each.clauses)))
        ]
        neutral = extractor.extract_many(neutral_texts(self.language, "test"))
        gold = [{label.pair for label in document.labels} for document in documents]
        return {
            "pairs": {name: asdict(total(found, gold)) for name, found in (alone | joined).items()},
            "kept_in_long_text": {
                name: asdict(total(found, alone["prose"])) for name, found in joined.items()
            },
            "false_alarms": {
                "stretches": _counted(stretches),
                "keyword-free stretches": _counted(keyword_free),
                "neutral": _counted(neutral),
            },
        }


def emotionless_stretches(documents: Sequence[Document]) -> list[tuple[str, ...]]:
    """Every whole run of two or more clauses before, between or after the emotion clauses."""
    runs = [(each, run) for each in documents for run in emotionless_runs(each)]
    return [each.texts[run.start : run.stop] for each, run in runs if len(run) >= 2]


def _indices(result: Result) -> Pairs:
    return {(pair.emotion.index, pair.cause.index) for pair in result.pairs}


def _counted(results: Sequence[Result]) -> dict[str, int]:
    return {"texts": len(results), "alarms": sum(bool(result.pairs) for result in results)}


def each_alone(extractor: Extractor, texts: Sequence[Prose]) -> list[Pairs]:
    results = extractor.extract_many(each.text for each in texts)
    return [each.corpus_pairs(result.pairs) for each, result in zip(texts, results, strict=True)]


def in_one_text(extractor: Extractor, texts: Sequence[Prose], gap: str) -> list[Pairs]:
    """The texts joined into one long document. A pair goes with its emotion clause."""
    pairs = extractor.extract(gap.join(each.text for each in texts)).pairs
    found, shift = [], 0
    for each in texts:
        found.append({pair for pair in each.corpus_pairs(pairs, shift) if pair[0] >= 0})
        shift += len(each.text) + len(gap)
    return found


def total(found: Sequence[Pairs], expected: Sequence[Pairs]) -> Score:
    return sum((score_pairs(*both).pair for both in zip(found, expected, strict=True)), Score())
