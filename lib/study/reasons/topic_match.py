"""Themes against the topics that people gave to the NHS survey's answers, as a job."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product, starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emocause.extractor import SHIPPED_MODELS, Extractor
from emocause.nn.saving import WEIGHTS
from emocause.reasons.clustering import CHOSEN, NO_CLUSTER, Closeness, cluster
from emocause.reasons.embedding import embed
from emocause.reasons.theme import Mention, mentions_in
from emocause.text.document import Finding, Span
from study.cdmrc.runs import file_hash
from study.everyday.sources import NHS_SURVEY, Part, part_by_hash, text_hash
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Job, Outcome, load_record

OURS = "Causes, MiniLM (emocause)"
WHOLE_ANSWERS = "Whole answers, MiniLM"
TOPICS = 19
MODEL_WEIGHTS = SHIPPED_MODELS / "en" / WEIGHTS
_NOT_TOPICS = ["Not assigned", "Labelling not possible", "Safeguarding concerns?"]
_GRID = list(
    starmap(
        Closeness,
        product((0, 0.85), (0.03, 0.08, 0.15, 0.22, 0.3, 0.4), (0.35, 1), (0.1, 0.2, 0.3, 0.4)),
    )
)

Embed = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class TopicMatch(Job):
    """Ours has the library's settings. Each other method has its best on the development part."""

    part: Part
    closeness: Closeness = CHOSEN

    @property
    def name(self) -> str:
        return f"reasons/topics-{self.part}"

    def prepare(self) -> None:
        fetch(NHS_SURVEY)

    def compute(self, folder: Path) -> Outcome:
        texts, topics = labelled_answers(self.part)
        causes = mentions_in(Extractor.load("en").extract_many(texts))
        wholes = [(at, Finding(None, None, Span(t, 0, len(t)))) for at, t in enumerate(texts)]
        methods = {
            OURS: self._method(OURS, causes, embed, topics),
            WHOLE_ANSWERS: self._method(WHOLE_ANSWERS, wholes, embed, topics),
        }
        for name, mentions in (("Causes, TF-IDF", causes), ("Whole answers, TF-IDF", wholes)):
            methods[name] = self._method(name, mentions, _tf_idf, topics)
        hashes = hashes_of([NHS_SURVEY]) | {"weights": file_hash(MODEL_WEIGHTS)}
        return Outcome({"answers": len(texts), "topics": topics, "methods": methods}, hashes)

    def _method(
        self, name: str, mentions: Sequence[Mention], embed: Embed, topics: dict[str, list[int]]
    ) -> dict[str, Any]:
        embedded = cache(embed)

        def themes(closeness: Closeness) -> list[list[int]]:
            places = np.array([at for at, each in mentions if each.cause])
            phrases = tuple(each.cause.text for _, each in mentions if each.cause)
            found, _ = cluster(embedded(phrases), np.ones(len(phrases), int), 3, closeness)
            return [places[found == each].tolist() for each in set(found) - {NO_CLUSTER}]

        tried = []
        if self.part == "development":
            tried = [(asdict(each), mean_f1(themes(each), topics)) for each in _GRID]
        if name == OURS:
            chosen = self.closeness
        else:
            scores = (
                tried or load_record(TopicMatch("development")).result["methods"][name]["tried"]
            )
            chosen = Closeness(**max(scores, key=lambda each: each[1])[0])
        return {"closeness": asdict(chosen), "themes": themes(chosen), "tried": tried}

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        methods = result["methods"].items()
        return {name: mean_f1(each["themes"], result["topics"]) for name, each in methods}


def labelled_answers(part: Part) -> tuple[list[str], dict[str, list[int]]]:
    """The part's distinct answers, and the positions of those with each of the commonest topics."""
    table = pd.read_csv(fetch(NHS_SURVEY), dtype=str, keep_default_na=False)
    table.index = pd.Index(table["FFT answer"].str.strip())
    marks = table.loc[:, "Not assigned":].drop(columns=_NOT_TOPICS).isin(["1", "1.0"])
    marks = marks.groupby(level=0).any()
    marks = marks[[bool(text) and part_by_hash(text_hash(text)) == part for text in marks.index]]
    commonest = marks.sum().nlargest(TOPICS).index
    return list(marks.index), {name: np.flatnonzero(marks[name]).tolist() for name in commonest}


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


def mean_f1(themes: Sequence[Sequence[int]], topics: dict[str, list[int]]) -> float:
    answers = 1 + max(max(each) for each in (*themes, *topics.values()))
    rows = marked(themes, answers), marked(list(topics.values()), answers)
    return float(best_f1(*rows, np.ones(answers)).mean())


def _tf_idf(phrases: Sequence[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer

    weigh = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32)
    return np.asarray(weigh.fit_transform(phrases).toarray())
