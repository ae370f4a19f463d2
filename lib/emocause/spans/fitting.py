"""Training a span model on labelled documents."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from emocause.cdmrc.fitting import LOSSES
from emocause.method.decoding import Decoder
from emocause.nn.batching import like_with_like
from emocause.nn.trainer import Epoch, Keep, Trainer, warm_up_then_decay
from emocause.spans.excerpts import excerpts
from emocause.spans.findings import decoded_findings
from emocause.spans.losses import Link, links_of, span_losses
from emocause.spans.model import SpanModel
from emocause.spans.pieces import Pieces
from emocause.spans.scores import SpanScores, score_findings
from emocause.text.document import Document

USUAL_DECODER = Decoder("mean", 0.25)


@dataclass(frozen=True)
class SpanSchedule:
    epochs: int = 8
    batch_size: int = 16
    learning_rate: float = 2e-3
    category_learning_rate: float = 2e-3  # new categories start from nothing
    adapter_learning_rate: float = 1e-3
    warmup: float = 0.1
    clip: float = 5.0
    keep: Keep = "last"
    bfloat16: bool = False  # for the encoder's products, on a CPU that has it
    seed: int = 0


class Lesson(NamedTuple):
    """An excerpt of a labelled document."""

    pieces: Pieces
    links: list[Link]


def fit_spans(
    model: SpanModel,
    training: Sequence[Document],
    development: Sequence[Document],
    schedule: SpanSchedule,
    decoder: Decoder,
    *,
    progress: bool = True,
    checkpoint: Path | None = None,
) -> list[Epoch]:
    """Train `model` and leave it at the epoch to keep. With a `checkpoint`, resume from it."""
    model.encoder.mixed_on_cpu = schedule.bfloat16
    lessons, named = lessons_of(model, training), list(model.network.named_parameters())
    rates = {
        "head": ([v for k, v in named if not k.startswith("category.")], schedule.learning_rate),
        "category": (list(model.network.category.parameters()), schedule.category_learning_rate),
        "adapters": (list(model.adapters.parameters()), schedule.adapter_learning_rate),
    }
    trainer = Trainer(
        model,
        batches=partial(_batches, lessons, schedule),
        backward=partial(_backward, model),
        score=partial(development_f1, model, development, decoder),
        groups=[{"params": params, "lr": rate} for params, rate in rates.values() if params],
        epochs=schedule.epochs,
        rate=warm_up_then_decay(schedule.epochs, schedule.warmup),
        clip=schedule.clip,
        keep=schedule.keep,
        seed=schedule.seed,
    )
    read = [*lessons, *lessons_of(model, [each.unlabelled() for each in development])]
    with model.encoder.cached([each.pieces.ids for each in read], progress):
        return trainer.run(progress, checkpoint)


def development_f1(model: SpanModel, documents: Sequence[Document], decoder: Decoder) -> float:
    """Over causes and cues together."""
    total = SpanScores()
    for document, prediction in zip(documents, model.predict(documents), strict=True):
        found = decoded_findings(document.text, prediction, decoder)
        total += score_findings(found, document.labelled_findings())
    return (total.cause + total.cue).f1


def lessons_of(model: SpanModel, documents: Sequence[Document]) -> list[Lesson]:
    lessons = []
    for document in documents:
        spans = [window.span for window in excerpts(document, model.settings.longest)]
        findings = document.labelled_findings()
        texts = [document.text[span.start : span.stop] for span in spans]
        for span, pieces in zip(spans, model.pieces(texts), strict=True):
            places = [(start + span.start, end + span.start) for start, end in pieces.places]
            if places:
                lessons.append(Lesson(pieces, links_of(findings, places, model.categories)))
    return lessons


def _batches(lessons: list[Lesson], schedule: SpanSchedule, epoch: int) -> list[list[Lesson]]:
    rng, size = random.Random(f"{schedule.seed} order {epoch}"), schedule.batch_size
    ordered = like_with_like(rng.sample(lessons, len(lessons)), size, lambda x: len(x.pieces.ids))
    batches = [ordered[at : at + size] for at in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def _backward(model: SpanModel, batch: list[Lesson]) -> dict[str, Tensor]:
    turn = model.first_turn([each.pieces for each in batch])
    losses = span_losses(model.network, turn, [each.links for each in batch])
    (losses.sum() / len(batch)).backward()
    return dict(zip(LOSSES, losses.detach(), strict=True))
