"""Counts of a corpus, as a job, so that the data notebook needs no corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emocause.cdmrc.keywords import phrases_in
from emocause.nn.encoder import Encoder
from emocause.text.document import Language
from emocause.text.languages import PROFILES
from emocause.text.normalise import as_prose
from study.cdmrc.corpora import CORPUS_FILES, NTUSD_FILES, load_corpus, load_ntusd
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome


@dataclass(frozen=True)
class CorpusStatistics(Job):
    language: Language

    @property
    def name(self) -> str:
        return f"statistics/{self.language}"

    def compute(self, folder: Path) -> Outcome:
        documents = load_corpus(self.language)
        name, revision = PROFILES[self.language].encoder
        encoder = Encoder(name, revision=revision)
        labels = [label for document in documents for label in document.labels]
        emotions = [
            (document.texts[index], category)
            for document in documents
            for index, category in {each.emotion: each.category for each in document.labels}.items()
        ]
        result: dict[str, Any] = {
            "documents": len(documents),
            "pairs": len(labels),
            "clauses": sum(len(each.clauses) for each in documents),
            "emotion_clauses": len(emotions),
            "pairs_per_document": _tally(len(each.labels) for each in documents),
            "clauses_per_document": _tally(len(each.clauses) for each in documents),
            "tokens_per_document": _tally(
                2 + sum(map(len, encoder.tokens.ids(as_prose(each.texts, self.language))))
                for each in documents
            ),
            "offsets": _tally(label.cause - label.emotion for label in labels),
            "categories": _tally(category for _, category in emotions),
        }
        files = list(CORPUS_FILES[self.language])
        if self.language == "zh":
            listed = sum(bool(phrases_in(text, load_ntusd(), "zh")) for text, _ in emotions)
            result["emotion_clauses_in_word_list"] = listed
            files += NTUSD_FILES
        return Outcome(result, hashes_of(files))


def _tally(values: Iterable[Any]) -> list[tuple[Any, int]]:
    return sorted(Counter(values).items())
