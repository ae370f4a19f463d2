"""Equations 12 to 14, for pairs and for the emotion and cause clauses of those pairs."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from emocause.method.decoding import Candidate
from emocause.text.document import Document


@dataclass(frozen=True)
class Score:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0


@dataclass(frozen=True)
class Scores:
    emotion: Score = Score()
    cause: Score = Score()
    pair: Score = Score()

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(
            self.emotion + other.emotion, self.cause + other.cause, self.pair + other.pair
        )


def score_pairs(predicted: Set[tuple[int, int]], gold: Set[tuple[int, int]]) -> Scores:
    def compare(part: slice) -> Score:
        ours, theirs = {pair[part] for pair in predicted}, {pair[part] for pair in gold}
        return Score(len(ours & theirs), len(ours), len(theirs))

    return Scores(compare(slice(0, 1)), compare(slice(1, 2)), compare(slice(0, 2)))


def score_documents(
    documents: Iterable[Document], decoded: Iterable[Iterable[Candidate]]
) -> Scores:
    total = Scores()
    for document, pairs in zip(documents, decoded, strict=True):
        predicted = {(pair.emotion, pair.cause) for pair in pairs}
        total += score_pairs(predicted, {label.pair for label in document.labels})
    return total
