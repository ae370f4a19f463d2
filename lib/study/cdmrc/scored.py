"""Scored predictions: enough to decode and score again, without the corpus."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import astuple, dataclass, fields
from typing import Any

from emocause.cdmrc.keywords import phrases_in
from emocause.cdmrc.pair_model import PairModel
from emocause.method.decoding import Candidate, Decoder
from emocause.method.metrics import Score, Scores
from emocause.text.document import Document

DECIMALS = 4


@dataclass(frozen=True)
class ScoredCandidate(Candidate):
    correct: bool = False
    emotion_correct: bool = False
    cause_correct: bool = False
    gold_category: str | None = None  # of its emotion clause, if that is one
    in_word_list: bool = True  # whether its emotion clause passes the emotion filter


@dataclass(frozen=True)
class ScoredDocument:
    id: str
    clauses: int
    gold_emotions: int
    gold_causes: int
    # Per gold pair, cause minus emotion and the category: what recall by kind needs.
    gold_kinds: list[tuple[int, str | None]]
    candidates: list[ScoredCandidate]


EmotionFilter = Callable[[ScoredCandidate], bool]


def word_list_filter(pair: ScoredCandidate) -> bool:
    return pair.in_word_list


def scored_predictions(
    model: PairModel, documents: Sequence[Document], word_list: Set[str] | None = None
) -> list[ScoredDocument]:
    found = [each.candidates for each in model.predict(documents)]
    return marked(documents, found, word_list)


def marked(
    documents: Sequence[Document],
    found: Iterable[Sequence[Candidate]],
    word_list: Set[str] | None = None,
) -> list[ScoredDocument]:
    """Each document's candidates, marked against its labels. The word list is Chinese."""
    scored = []
    for document, proposed in zip(documents, found, strict=True):
        pairs = {label.pair for label in document.labels}
        categories = {label.emotion: label.category for label in document.labels}
        causes = {label.cause for label in document.labels}
        listed = {
            index: word_list is None or bool(phrases_in(document.texts[index], word_list, "zh"))
            for index in {pair.emotion for pair in proposed}
        }
        candidates = []
        for pair in proposed:
            values: list[Any] = [
                round(v, DECIMALS) if type(v) is float else v for v in astuple(pair)
            ]
            values += [(pair.emotion, pair.cause) in pairs, pair.emotion in categories]
            values += [pair.cause in causes, categories.get(pair.emotion), listed[pair.emotion]]
            candidates.append(ScoredCandidate(*values))
        kinds = [(label.cause - label.emotion, label.category) for label in document.labels]
        counts = len(document.clauses), len(categories), len(causes)
        scored.append(ScoredDocument(document.id, *counts, kinds, candidates))
    return scored


def score(
    documents: Iterable[ScoredDocument],
    decoder: Decoder,
    emotion_filter: EmotionFilter | None = None,
) -> Scores:
    total = Scores()
    for document in documents:
        pairs = decoder.decode(document.candidates, emotion_filter)
        emotions = {pair.emotion: pair.emotion_correct for pair in pairs}
        causes = {pair.cause: pair.cause_correct for pair in pairs}
        total += Scores(
            Score(sum(emotions.values()), len(emotions), document.gold_emotions),
            Score(sum(causes.values()), len(causes), document.gold_causes),
            Score(sum(pair.correct for pair in pairs), len(pairs), len(document.gold_kinds)),
        )
    return total


def tuned(development: Sequence[ScoredDocument]) -> Decoder:
    """The "mean" decoder with the threshold, in steps of 0.05, that is best on these documents."""
    pairs = [(pair.score(), pair.correct) for each in development for pair in each.candidates]
    gold = sum(len(each.gold_kinds) for each in development)

    def f1(threshold: float) -> float:
        kept = [correct for value, correct in pairs if value > threshold]
        return Score(sum(kept), len(kept), gold).f1

    return Decoder("mean", max((step / 20 for step in range(1, 20)), key=f1))


def category_accuracy(documents: Iterable[ScoredDocument], decoder: Decoder) -> float:
    """Among the gold emotion clauses that were found, the share given the right category."""
    found = {
        (document.id, pair.emotion): pair.category == pair.gold_category
        for document in documents
        for pair in decoder.decode(document.candidates)
        if pair.gold_category
    }
    return sum(found.values()) / len(found)


def to_json(documents: Iterable[ScoredDocument]) -> dict[str, Any]:
    """Rows under named columns, which is a third the size of objects."""
    return {
        "document_columns": [each.name for each in fields(ScoredDocument)],
        "candidate_columns": [each.name for each in fields(ScoredCandidate)],
        "rows": [astuple(document) for document in documents],
    }


def from_json(table: dict[str, Any]) -> list[ScoredDocument]:
    documents = []
    for row in table["rows"]:
        values = dict(zip(table["document_columns"], row, strict=True))
        values["gold_kinds"] = [tuple(kind) for kind in values["gold_kinds"]]
        values["candidates"] = [
            ScoredCandidate(**dict(zip(table["candidate_columns"], cells, strict=True)))
            for cells in values["candidates"]
        ]
        documents.append(ScoredDocument(**values))
    return documents
