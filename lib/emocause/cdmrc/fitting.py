"""Algorithm 1: training a model of clause pairs on its queries, by Equation 11."""

import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from emocause.cdmrc.adversarial import backward_with_adversary
from emocause.cdmrc.examples import TrainingText, training_examples
from emocause.cdmrc.pair_model import PairModel, Unit
from emocause.cdmrc.passages import Clauses, planned_passages
from emocause.cdmrc.settings import TrainingSettings
from emocause.method.decoding import Decoder
from emocause.method.losses import LOSSES, l2_penalty
from emocause.method.metrics import Scores, score_documents
from emocause.method.queries import training_instances
from emocause.nn.batching import like_with_like
from emocause.nn.trainer import Epoch, Trainer, warm_up_then_decay
from emocause.text.document import Document


def fit(
    model: PairModel,
    training: Sequence[Document],
    development: Sequence[Document],
    settings: TrainingSettings,
    decoder: Decoder,
    *,
    progress: bool = True,
    checkpoint: Path | None = None,
    after_epoch: Callable[[Epoch], None] | None = None,
    score: Callable[[], float] | None = None,
) -> list[Epoch]:
    """Train `model` and leave it at the epoch to keep. With a `checkpoint`, resume from it.

    The epoch is chosen by `score`, or else by pair F1 on the development documents.
    """
    examples = training_examples(training, model.settings.passage, settings.stretches)
    features = _learn_keywords(model, examples)
    groups = [{"params": model.head_parameters(), "lr": settings.learning_rate}]
    if encoder := list(model.encoder.parameters()):
        groups.append({"params": encoder, "lr": settings.encoder_learning_rate})
    trainer = Trainer(
        model,
        batches=partial(training_batches, model, examples, features, settings),
        backward=partial(backward, model, settings),
        score=score or (lambda: score_reader(model, development, decoder).pair.f1),
        groups=groups,
        epochs=settings.epochs,
        rate=warm_up_then_decay(settings.epochs, settings.warmup),
        clip=settings.clip,
        patience=settings.patience,
        keep=settings.keep,
        seed=settings.seed,
        compact=bool(model.settings.adapted_layers),
        run_key=repr((model.settings, settings, [each.text for each in training])),
    )
    sequences = model.sequences([each.document.texts for each in examples])
    with model.encoder.cached(sequences, progress), encoded_once(model, development, progress):
        return trainer.run(progress, checkpoint, after_epoch)


def score_reader(
    model: PairModel, documents: Sequence[Document], decoder: Decoder, progress: bool = False
) -> Scores:
    predictions = model.predict(documents, progress)
    return score_documents(documents, [decoder.decode(each.candidates) for each in predictions])


def encoded_once(
    model: PairModel, documents: Sequence[Document], progress: bool = False
) -> AbstractContextManager[None]:
    """For a block that predicts these documents many times."""
    passages = planned_passages(model.settings, documents)
    return model.encoder.cached(model.sequences(passages), progress)


def training_batches(
    model: PairModel,
    examples: Sequence[TrainingText],
    features: dict[Clauses, Tensor],
    settings: TrainingSettings,
    epoch: int,
) -> list[list[Unit]]:
    by_query, size, asked = settings.batch_of == "query", settings.batch_size, model.settings
    rng = random.Random(f"{settings.seed} pseudo queries {0 if by_query else epoch}")
    units = []
    for document, _, cut_off in examples:
        lone = cut_off if settings.lone_emotions else frozenset()
        instances = training_instances(
            document, asked.directions, asked.style, settings.alpha, rng, lone
        )
        groups = [[each] for each in instances] if by_query else [instances]
        units += [Unit(document, group, features.get(document.texts)) for group in groups]
    rng = random.Random(f"{settings.seed} order {epoch}")
    rng.shuffle(units)
    if not by_query:
        units = like_with_like(units, size, lambda unit: len(unit.document.clauses))
    elif settings.like_lengths:
        units = like_with_like(units, size, lambda unit: len(unit.document.text))
    batches = [units[at : at + size] for at in range(0, len(units), size)]
    rng.shuffle(batches)
    return batches


def backward(model: PairModel, settings: TrainingSettings, batch: list[Unit]) -> dict[str, Tensor]:
    """The gradients of Equation 11. Returns the batch's summed losses."""
    penalised = model.head_parameters()
    if settings.adversarial:
        losses = backward_with_adversary(model, batch, settings.adversarial)
        l2_penalty(penalised, settings.l2).backward()
    else:
        losses = model.losses(batch)
        (losses.sum() / len(batch) + l2_penalty(penalised, settings.l2)).backward()
    # The encoder's part of the penalty, by hand: autograd would copy its weights four times.
    for name, value in model.encoder.named_parameters():
        # Under Adam, a penalty alone would wipe out the embedding of every unseen word.
        if value.grad is not None and ".embeddings." not in name:
            value.grad.add_(value.detach(), alpha=2 * settings.l2)
    return dict(zip(LOSSES, losses.detach(), strict=True))


def _learn_keywords(model: PairModel, examples: Sequence[TrainingText]) -> dict[Clauses, Tensor]:
    """Count the labelled keywords. Returns each example's features, less its own labels' part."""
    if not model.settings.keywords or model.settings.reader == "cross":
        return {}
    model.keywords.learn(list({id(each.source): each.source for each in examples}.values()))
    return {
        document.texts: torch.tensor(model.keywords.features(document.texts, leave_out=source))
        for document, source, _ in examples
    }
