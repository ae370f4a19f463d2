"""Training a span reader on labelled documents."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from emocause.method.decoding import Decoder
from emocause.method.losses import LOSSES
from emocause.nn.batching import shuffled_batches
from emocause.nn.trainer import Epoch, Keep, Trainer, warm_up_then_decay
from emocause.spans.excerpts import excerpts
from emocause.spans.findings import decoded_findings
from emocause.spans.joining import run_together
from emocause.spans.losses import Link, links_of, span_losses
from emocause.spans.pieces import Pieces
from emocause.spans.reader import SpanReader
from emocause.spans.scores import SpanScores, score_findings
from emocause.text.document import Document


@dataclass(frozen=True)
class SpanSchedule:
    epochs: int = 3
    batch_size: int = 16
    learning_rate: float = 2e-3
    category_learning_rate: float = 2e-3  # new categories start from nothing
    adapter_learning_rate: float = 1e-3
    warmup: float = 0.1
    clip: float = 5.0
    keep: Keep = "best"
    joined: float = 0.1  # the share of texts that are also read run together, as in a long one
    seed: int = 0


class Lesson(NamedTuple):
    """An excerpt of a labelled document."""

    pieces: Pieces
    links: list[Link]


def fit_spans(
    reader: SpanReader,
    training: Sequence[Document],
    development: Sequence[Document],
    schedule: SpanSchedule,
    decoder: Decoder,
    *,
    progress: bool = True,
    checkpoint: Path | None = None,
) -> list[Epoch]:
    """Train `reader` and leave it at the epoch to keep. With a `checkpoint`, resume from it."""
    training = [*training, *run_together(training, schedule.joined, reader.longest)]
    lessons, named = lessons_of(reader, training), list(reader.network.named_parameters())
    rates = {
        "head": ([v for k, v in named if not k.startswith("category.")], schedule.learning_rate),
        "category": (list(reader.network.category.parameters()), schedule.category_learning_rate),
        "adapters": (list(reader.encoder.parameters()), schedule.adapter_learning_rate),
    }
    trainer = Trainer(
        reader,
        batches=partial(_batches, lessons, schedule),
        backward=partial(_backward, reader),
        score=partial(development_f1, reader, development, decoder),
        groups=[{"params": params, "lr": rate} for params, rate in rates.values() if params],
        epochs=schedule.epochs,
        rate=warm_up_then_decay(schedule.epochs, schedule.warmup),
        clip=schedule.clip,
        keep=schedule.keep,
        seed=schedule.seed,
        run_key=repr((reader.settings, schedule, training)),
    )
    read = [*lessons, *lessons_of(reader, [each.unlabelled() for each in development])]
    with reader.encoder.cached([each.pieces.ids for each in read], progress):
        return trainer.run(progress, checkpoint)


def development_f1(reader: SpanReader, documents: Sequence[Document], decoder: Decoder) -> float:
    """Over causes and cues together."""
    total = SpanScores()
    for document, prediction in zip(documents, reader.predict(documents), strict=True):
        found = decoded_findings(document.text, prediction, decoder)
        total += score_findings(found, document.labelled_findings())
    return (total.cause + total.cue).f1


def lessons_of(reader: SpanReader, documents: Sequence[Document]) -> list[Lesson]:
    lessons = []
    for document in documents:
        spans = [window.span for window in excerpts(document, reader.longest(document.text))]
        findings = document.labelled_findings()
        texts = [document.text[span.start : span.stop] for span in spans]
        for span, pieces in zip(
            spans, reader.pieces(texts, [document.question] * len(texts)), strict=True
        ):
            places = [(start + span.start, end + span.start) for start, end in pieces.places]
            if places:
                lessons.append(Lesson(pieces, links_of(findings, places, reader.categories)))
    return lessons


def _batches(lessons: list[Lesson], schedule: SpanSchedule, epoch: int) -> list[list[Lesson]]:
    rng, size = random.Random(f"{schedule.seed} order {epoch}"), schedule.batch_size
    return shuffled_batches(lessons, size, lambda each: len(each.pieces.ids), rng)


def _backward(reader: SpanReader, batch: list[Lesson]) -> dict[str, Tensor]:
    turn = reader.first_turn([each.pieces for each in batch])
    losses = span_losses(reader.network, turn, [each.links for each in batch])
    (losses.sum() / len(batch)).backward()
    return dict(zip(LOSSES, losses.detach(), strict=True))
