"""Themes against the topics that people gave to the same texts, as a job."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from emocause.extractor import Extractor
from emocause.reasons import embedding
from emocause.reasons.embedding import unit
from emocause.reasons.grouping import find_themes
from emocause.reasons.subjects import SHIPPED, wording
from emocause.reasons.theme import NO_THEME, kind_of_category, mentions_in
from emocause.result import Result
from study.cdmrc.runs import file_hash
from study.everyday.sources import Part
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome
from study.reasons.corpora import CORPORA

OURS, CLUSTERS = "Subjects (emocause)", "Clusters alone"
_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@dataclass(frozen=True)
class TopicMatch(Job):
    """Both methods group the same findings of the default model."""

    corpus: str
    part: Part = "test"

    @property
    def name(self) -> str:
        return f"reasons/topics-{self.corpus}-{self.part}"

    def compute(self, folder: Path) -> Outcome:
        corpus = CORPORA[self.corpus]
        questions, topics = corpus.part(self.part)
        results = Extractor.load("auto").extract_many(
            questions.keys(), question=[*questions.values()]
        )
        result = {"texts": len(results), "topics": topics, "methods": self.methods(results)}
        return Outcome(result, hashes_of(corpus.files) | {SHIPPED.name: file_hash(SHIPPED)})

    def methods(self, results: Sequence[Result]) -> dict[str, dict[str, Any]]:
        """Each one's themes as the positions of their texts, and its share of causes with none."""
        themes, rest = find_themes(results)
        causes = sum(each.cause is not None for result in results for each in result.findings)
        strays = sum(len(each.findings) for each in rest if each.label == NO_THEME)
        groups = _clusters(results, english="Chinese" not in CORPORA[self.corpus].title)
        return {
            OURS: {"themes": [each.documents for each in themes], "no theme": strays / causes},
            CLUSTERS: {"themes": groups, "no theme": 1 - sum(map(len, groups)) / causes},
        }

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        topics = marked(list(result["topics"].values()), result["texts"])
        everyone = np.ones(result["texts"])
        return {
            name: float(best_f1(marked(each["themes"], len(everyone)), topics, everyone).mean())
            for name, each in result["methods"].items()
        }


def _clusters(results: Sequence[Result], english: bool) -> list[list[int]]:
    """Average linkage of each kind's causes, twice, and then each cause to its nearest centre.

    Its encoders and its cosines are those that did best on the NHS survey's development part.
    """
    encoder = embedding.load_encoder(
        *_ENGLISH if english else (embedding.MODEL, embedding.REVISION)
    )
    by_kind, groups = defaultdict(list), defaultdict(list)
    for position, finding in mentions_in(results):
        if finding.cause:
            phrase = wording(finding.cause.text).lower()
            by_kind[kind_of_category(finding.category)].append((position, phrase))
    for kind, causes in by_kind.items():
        vectors = embedding.meanings(encoder, [phrase for _, phrase in causes])
        vectors = unit(vectors - 0.85 * vectors.sum(0) / (len(vectors) + 30))
        if sums := _linked(vectors, 0.3, smallest=3):
            centres = unit(np.array(_linked(np.array(sums), 0.35, smallest=1)))
            for (position, _), cosines in zip(causes, vectors @ centres.T, strict=True):
                if cosines.max() >= 0.3:
                    groups[kind, cosines.argmax()].append(position)
    return [each for each in groups.values() if len(set(each)) >= 3]


def _linked(vectors: np.ndarray, cosine: float, smallest: int) -> list[np.ndarray]:
    """The sum of each cluster that is large enough."""
    found = np.zeros(1)
    if len(vectors) > 1:
        found = fclusterdata(vectors, 1 - cosine, "distance", "cosine", method="average")
    return [vectors[found == x].sum(0) for x in np.unique(found) if sum(found == x) >= smallest]


def best_f1(themes: np.ndarray, topics: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each topic's F1 with the theme that suits it best. A row marks the answers that it holds."""
    shared = (topics * weights) @ themes.T
    sizes = (topics @ weights)[:, None] + themes @ weights
    return np.asarray((2 * shared / np.maximum(sizes, 1)).max(1, initial=0))


def marked(members: Sequence[Sequence[int]], answers: int) -> np.ndarray:
    rows = np.zeros((len(members), answers))
    for row, positions in zip(rows, members, strict=True):
        row[list(positions)] = 1
    return rows
