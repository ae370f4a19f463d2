"""Learning which subject a cause is about, from written phrases and model-labelled causes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from emocause.reasons import embedding
from emocause.reasons.subjects import SHIPPED, Cause
from emocause.text.document import Span
from study.cdmrc.runs import file_hash
from study.everyday.labels import WRITTEN, labelled_texts
from study.everyday.sources import source_hashes, source_texts
from study.harness.records import COMMITTED_RUNS, Job, Outcome

_FOLDER = Path(__file__).parents[1] / "assets" / "subjects"
_PHRASES, _CAUSES = _FOLDER / "phrases.jsonl", _FOLDER / "causes.jsonl"
_GOOD = ("good", "friendly", "on time", "very fast", "clean", "tasty", "reliable", "helpful")
_BAD = ("bad", "rude", "late", "too slow", "dirty", "tasteless", "broken", "no help")


@dataclass(frozen=True)
class SubjectLayer(Job):
    """Logistic regression. A first fit, without a fifth of the examples, is scored on those."""

    inverse_penalty: float = 20.0

    name = "reasons/subjects"

    def compute(self, folder: Path) -> Outcome:
        causes, subjects, sources = map(list, zip(*examples(), strict=True))
        phrases, contexts = zip(*causes, strict=True)
        vectors, labels = embedding.embed(phrases, contexts), np.array(subjects)
        centre, held = vectors.mean(0), np.arange(len(labels)) % 5 == 0
        vectors -= centre
        right = self.fit(vectors[~held], labels[~held]).predict(vectors) == labels
        model = self.fit(vectors, labels)
        path = SHIPPED if folder.resolve() == COMMITTED_RUNS.resolve() else folder / SHIPPED.name
        own = [vectors[labels == name] for name in model.classes_]  # its name comes first
        good, bad = (embedding.embed(each, each).mean(0) for each in (_GOOD, _BAD))
        arrays = {
            "centre": centre,
            "weights": model.coef_.T,
            "bias": model.intercept_,
            "anchors": embedding.unit(np.array([[each[0], each.mean(0)] for each in own])),
            "tone": embedding.unit(good - bad),
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        halved: dict[str, Any] = {name: each.astype(np.float16) for name, each in arrays.items()}
        np.savez(path, names=model.classes_, **halved)
        real = np.array(sources) != ""
        result = {
            "subjects": len(model.classes_) - 1,
            "phrases": int(sum(~real)),
            "causes": int(sum(real)),
            "accuracy on phrases": float(right[held & ~real].mean()),
            "accuracy on causes": float(right[held & real].mean()),
        }
        ours = {each.name: file_hash(each) for each in (_PHRASES, _CAUSES, path)}
        return Outcome(result, ours | source_hashes(sorted(set(sources) - {"", WRITTEN})))

    def fit(self, vectors: np.ndarray, labels: np.ndarray) -> Any:
        from sklearn.linear_model import LogisticRegression

        # Half way to equal weights, so that the labelled sources' favourite subjects win less.
        names, counts = np.unique(labels, return_counts=True)
        weights = dict(zip(names, np.sqrt(counts.mean() / counts), strict=True))
        model = LogisticRegression(C=self.inverse_penalty, class_weight=weights, max_iter=300)
        return model.fit(vectors, labels)


def examples() -> list[tuple[Cause, str, str]]:
    """Each with its subject, and its source unless it is a phrase of the list."""
    found = []
    for line in map(json.loads, _PHRASES.read_bytes().splitlines()):
        phrases = line["subject"], *line["phrases"]
        found += [(Cause.alone(each), line["subject"], "") for each in phrases]
    written = {each.sha256: each.written_text for each in labelled_texts(None)}
    for line in map(json.loads, _CAUSES.read_bytes().splitlines()):
        text = written.get(line["sha256"]) or source_texts(line["source"])[line["sha256"]].text
        cause = Cause.within(text, Span.within(text, *line["cause"]))
        found.append((cause, line["subject"], line["source"]))
    return found
