"""Scoring a model, or any system's output, against a labelled file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from emocause.errors import EmocauseError
from emocause.files.inputs import InputFile, as_labels
from emocause.files.predictions import Predictions, predicted_documents
from emocause.files.rows import Row
from emocause.method.decoding import Strategy
from emocause.method.metrics import Score, Scores, score_pairs
from emocause.spans.scores import SpanScores, score_findings
from emocause.text.document import Document

if TYPE_CHECKING:
    from emocause.extractor import Extractor


@dataclass(frozen=True)
class Evaluation:
    """By clauses, and then by spans. Where labels are clauses, whole clauses are the spans."""

    emotion: Score
    cause: Score
    pair: Score
    cause_span: Score
    strict_cause_span: Score
    cue_span: Score


def evaluate(
    file: str | os.PathLike[str],
    *,
    model: "Extractor | str | os.PathLike[str] | None" = None,
    predictions: Predictions | None = None,
    strategy: Strategy | None = None,
    threshold: float | None = None,
    float32: bool = False,
    device: str | None = None,
    text_column: str = "text",
    encoding: str = "utf-8",
    sheet: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Precision, recall and F1 of a model, by default "auto", or of `predictions`.

    Those are a labelled file, or a list of dicts as JSON Lines has them, and are matched by id.
    """
    source = InputFile(Path(file).expanduser(), text_column, encoding, sheet)
    everything = source.labelled_rows()
    rows = as_labels(everything, source.path.name)
    gold = [row.document for row in rows]
    if predictions is None:
        extractor = _extractor("auto" if model is None else model, float32, device)
        found = _extracted(rows, extractor, strategy, threshold, progress)
    elif float32 or any(each is not None for each in (model, strategy, threshold, device)):
        raise EmocauseError(
            "predictions are scored as they are, so they take no model, strategy, threshold, "
            "float32 or device"
        )
    else:
        documents = (row.document for row in everything)
        found = predicted_documents(predictions, gold, documents, text_column=text_column)
    clauses, spans = Scores(), SpanScores()
    for ours, theirs in zip(found, gold, strict=True):
        clauses += score_pairs(*({label.pair for label in each.labels} for each in (ours, theirs)))
        spans += score_findings(ours.labelled_findings(), theirs.labelled_findings())
    return Evaluation(
        clauses.emotion, clauses.cause, clauses.pair, spans.cause, spans.strict_cause, spans.cue
    )


def _extractor(
    model: "Extractor | str | os.PathLike[str]", float32: bool, device: str | None
) -> "Extractor":
    from emocause.extractor import Extractor  # not above, as scoring predictions needs no torch

    if not isinstance(model, Extractor):
        return Extractor.load(model, float32=float32, device=device)
    if float32 or device:
        raise EmocauseError("an Extractor stays as it is; give float32 or device to Extractor.load")
    return model


def _extracted(
    rows: Sequence[Row],
    extractor: "Extractor",
    strategy: Strategy | None,
    threshold: float | None,
    progress: bool,
) -> list[Document]:
    from emocause.extractor import stream_results

    unlabelled = (Row(row.id, row.document.unlabelled()) for row in rows)
    stream = stream_results(extractor, unlabelled, strategy, threshold)
    with tqdm(stream, "scoring", len(rows), unit="document", disable=not progress) as extracted:
        return [row.document.with_findings(result.findings) for row, result in extracted]
