"""Test scores as one tidy frame, a row to a system and split, and the test of a difference."""

from collections.abc import Iterable, Mapping, Sequence
from operator import index

import pandas as pd

from emocause.errors import EmocauseError
from emocause.method.metrics import Scores, score_pairs
from emocause.text.document import Document
from study.cdmrc.reports.systems import rates
from study.harness.uncertainty import Estimate, over_splits
from study.researchers.benchmarks import load_split

Pairs = Iterable[Sequence[int]]  # each is the index of an emotion clause and of a cause clause
Predictions = Mapping[int, Mapping[str, Pairs]]  # by split, and then by document id
MEASURES = tuple(rates(Scores()))


def score_frame(benchmark: str, system: str, by_split: Mapping[int, Scores]) -> pd.DataFrame:
    return pd.DataFrame(
        {"benchmark": benchmark, "system": system, "split": split} | rates(by_split[split])
        for split in sorted(by_split)
    )


def score_predictions(benchmark: str, predictions: Predictions, name: str = "mine") -> pd.DataFrame:
    """Score `{split: {document id: [(emotion, cause), ...]}}`, whose clauses count from 0."""
    return score_frame(benchmark, name, count_predictions(benchmark, predictions))


def count_predictions(benchmark: str, predictions: Predictions) -> dict[int, Scores]:
    if not (isinstance(predictions, Mapping) and predictions):
        raise EmocauseError("give predictions as {split: {document id: [(emotion, cause), ...]}}")
    return {
        split: _counted(load_split(benchmark, split).test, found, f"split {split}")
        for split, found in predictions.items()
    }


def _counted(test: Sequence[Document], found: Mapping[str, Pairs], where: str) -> Scores:
    if not isinstance(found, Mapping):
        raise EmocauseError(f"{where}: give a dict from each test document's id to its pairs")
    documents = {each.id: each for each in test}
    if unknown := [id for id in found if id not in documents]:
        raise EmocauseError(f"{where}: no test document has the id {unknown[0]!r}; ids are strings")
    if missing := [id for id in documents if id not in found]:
        raise EmocauseError(
            f"{where}: no prediction for {len(missing)} of the test documents, such as "
            f"{missing[0]!r}; give [] where your system finds no pair"
        )
    total = Scores()
    for id, document in documents.items():
        pairs = _checked(found[id], len(document.clauses), f"{where}, document {id!r}")
        total += score_pairs(pairs, {label.pair for label in document.labels})
    return total


def _checked(given: Pairs, clauses: int, where: str) -> set[tuple[int, int]]:
    try:
        pairs = {(index(emotion), index(cause)) for emotion, cause in given}
    except (TypeError, ValueError):
        raise EmocauseError(f"{where}: give a list of pairs of whole numbers") from None
    if outside := [pair for pair in pairs if not 0 <= min(pair) <= max(pair) < clauses]:
        raise EmocauseError(
            f"{where}: the pair {outside[0]} points outside its {clauses} clauses (counting from 0)"
        )
    return pairs


def compare(
    scores: pd.DataFrame, system: str, reference: str, measure: str = "pair F1"
) -> Estimate:
    """The system's score minus the reference's: its mean over splits, 95% interval and p.

    This is the protocol's test: Nadeau and Bengio's corrected t-test, paired by split.
    """
    if measure not in MEASURES:
        raise EmocauseError(f"there is no measure {measure!r}; choose from {', '.join(MEASURES)}")
    ours, theirs = (_rows_of(scores, name) for name in (system, reference))
    if len(benchmarks := {*ours["benchmark"], *theirs["benchmark"]}) > 1:
        raise EmocauseError(f"these scores mix {' and '.join(sorted(benchmarks))}; keep one")
    for name, rows in ((system, ours), (reference, theirs)):
        if rows.index.has_duplicates:
            raise EmocauseError(f"{name!r} has a split twice; give each system a name of its own")
    if unpaired := ours.index.symmetric_difference(theirs.index).tolist():
        raise EmocauseError(
            f"only one of {system!r} and {reference!r} has the splits {unpaired}; score those "
            "too, or drop their rows"
        )
    if len(ours) < 2:
        raise EmocauseError("the test needs scores on two splits or more")
    return over_splits(ours[measure] - theirs[measure])


def _rows_of(scores: pd.DataFrame, system: str) -> pd.DataFrame:
    rows = scores[scores["system"] == system]
    if rows.empty:
        names = ", ".join(scores["system"].unique())
        raise EmocauseError(f"these scores have no system {system!r}; they have {names}")
    return rows.set_index("split")
