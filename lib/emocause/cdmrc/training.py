"""One trainer for both readers: AdamW, warm-up then linear decay, the best development epoch."""

import copy
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from emocause.cdmrc.decoding import Decoder
from emocause.cdmrc.examples import training_examples
from emocause.cdmrc.inference import reading_spans
from emocause.cdmrc.losses import answer_losses, category_loss, l2_penalty
from emocause.cdmrc.metrics import Scores, score_documents
from emocause.cdmrc.paragraphs import paragraphs, predict_documents
from emocause.cdmrc.queries import Instance, Kind, Query, training_instances
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import TrainingSettings
from emocause.data.document import Document
from emocause.paths import atomically

Unit = tuple[Document, list[Instance]]  # what a batch is made of
BATCHES_PER_BUCKET = 16


@dataclass(frozen=True)
class Epoch:
    """Mean losses per document or query, and the development pair F1 that followed."""

    number: int
    dual_loss: float
    consistent_loss: float
    category_loss: float
    development_f1: float


def best_epoch(history: Sequence[Epoch]) -> Epoch:
    """The best on development data; of equals the latest, as small parts often tie."""
    return max(reversed(history), key=lambda epoch: epoch.development_f1)


def score_reader(
    reader: Reader, documents: Sequence[Document], decoder: Decoder, progress: bool = False
) -> Scores:
    predictions = predict_documents(reader, documents, progress)
    return score_documents(documents, [decoder.decode(each.candidates) for each in predictions])


def remember_documents(reader: Reader, documents: Sequence[Document], progress: bool) -> None:
    """Encode, once, the passages in which these documents will be read."""
    texts = [
        document.texts[part.start + span.start : part.start + span.stop]
        for document in documents
        for part in paragraphs(document, reader.settings.passage)
        for span in reading_spans(len(part), reader.settings)
    ]
    reader.remember(texts, progress)


def fit(
    reader: Reader,
    training: Sequence[Document],
    development: Sequence[Document],
    settings: TrainingSettings,
    decoder: Decoder,
    *,
    progress: bool = True,
    checkpoint: Path | None = None,
    after_epoch: Callable[[Epoch], None] | None = None,
) -> list[Epoch]:
    """Train `reader` and leave it at its best epoch. With a `checkpoint`, resume from it."""
    examples = training_examples(training, reader.settings.passage, settings.stretches)
    documents = [example.document for example in examples]
    reader.remember([document.texts for document in documents], progress)
    remember_documents(reader, development, progress)
    reader.prepare(examples)

    steps = settings.epochs * len(_batches(reader, documents, settings, epoch=1))
    optimiser = _optimiser(reader, settings)
    schedule = get_linear_schedule_with_warmup(optimiser, int(settings.warmup * steps), steps)
    resumable = {"reader": reader, "optimiser": optimiser, "schedule": schedule}
    history: list[Epoch] = []
    best_weights: dict[str, Tensor] = {}
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        for name, part in resumable.items():
            part.load_state_dict(saved[name])
        history, best_weights = [Epoch(**each) for each in saved["history"]], saved["best"]

    while not _finished(history, settings):
        number = len(history) + 1
        # Seeded per epoch, so that a resumed run is the run that was interrupted.
        torch.manual_seed(settings.seed * 1000 + number)
        batches = _batches(reader, documents, settings, number)
        title = f"epoch {number}/{settings.epochs}"
        with tqdm(total=len(batches), desc=title, unit="batch", disable=not progress) as bar:
            reader.train()
            totals = torch.zeros(3)
            for batch in batches:
                totals += _step(reader, batch, optimiser, settings)
                schedule.step()
                bar.update()
            dual, consistent, category = (totals / sum(map(len, batches))).tolist()
            f1 = score_reader(reader, development, decoder).pair.f1
            bar.set_postfix_str(f"loss {dual + consistent:.3f}, development F1 {f1:.3f}")
        history.append(Epoch(number, dual, consistent, category, f1))
        if best_epoch(history).number == number:
            best_weights = copy.deepcopy(reader.state_dict())
        if after_epoch:
            after_epoch(history[-1])
        if checkpoint:
            state = {name: part.state_dict() for name, part in resumable.items()}
            state |= {"history": [asdict(each) for each in history], "best": best_weights}
            with atomically(checkpoint) as scratch:
                torch.save(state, scratch)
    reader.load_state_dict(best_weights)
    reader.eval()
    return history


def _finished(history: list[Epoch], settings: TrainingSettings) -> bool:
    stale = len(history) - best_epoch(history).number if history else 0
    return len(history) >= settings.epochs or stale >= (settings.patience or math.inf)


def _optimiser(reader: Reader, settings: TrainingSettings) -> torch.optim.Optimizer:
    groups = [{"params": reader.head_parameters(), "lr": settings.learning_rate}]
    if not reader.settings.frozen:
        encoder = list(reader.encoder.parameters())
        groups.append({"params": encoder, "lr": settings.encoder_learning_rate})
    # The L2 term is in the loss, as Equation 11 has it, so there is no decay on top.
    return torch.optim.AdamW(groups, weight_decay=0.0, fused=True)


def _batches(
    reader: Reader, documents: list[Document], settings: TrainingSettings, epoch: int
) -> list[list[Unit]]:
    by_query, size, model = settings.batch_of == "query", settings.batch_size, reader.settings
    rng = random.Random(f"{settings.seed} pseudo queries {0 if by_query else epoch}")
    units = [
        (document, training_instances(document, model.directions, model.style, settings.alpha, rng))
        for document in documents
    ]
    if by_query:
        units = [(document, [each]) for document, instances in units for each in instances]
    rng = random.Random(f"{settings.seed} order {epoch}")
    rng.shuffle(units)
    if not by_query:  # documents of like length share a batch, which halves the padding
        bucket = size * BATCHES_PER_BUCKET
        for at in range(0, len(units), bucket):
            units[at : at + bucket] = sorted(
                units[at : at + bucket], key=lambda u: len(u[0].clauses)
            )
    batches = [units[at : at + size] for at in range(0, len(units), size)]
    rng.shuffle(batches)
    return batches


def _step(
    reader: Reader, batch: list[Unit], optimiser: torch.optim.Optimizer, settings: TrainingSettings
) -> Tensor:
    """One update by Equation 11. Returns the summed dual, consistent and category losses."""
    rows = [(number, each) for number, (_, instances) in enumerate(batch) for each in instances]
    queries = [Query(number, each.kind, each.target) for number, each in rows]
    answers = reader.ask(reader.read([document.texts for document, _ in batch]), queries)
    # The category is learnt from the query that inference reads it from.
    kind = Kind.EMOTION_OF_CAUSE if reader.settings.directions == "c-e" else Kind.EMOTION
    known = {
        (row, label.emotion, reader.categories.index(label.category))
        for row, (number, instance) in enumerate(rows)
        for label in batch[number][0].labels
        if label.category and instance.kind == kind and label.emotion in instance.answers
    }
    dual, consistent = answer_losses(answers, [each for _, each in rows])
    losses = torch.stack([dual, consistent, category_loss(answers, sorted(known))])
    # Under Adam, a penalty alone would wipe out the embedding of every word not seen in training.
    penalised = [value for name, value in reader.named_parameters() if ".embeddings." not in name]
    optimiser.zero_grad()
    (losses.sum() / len(batch) + l2_penalty(penalised, settings.l2)).backward()
    torch.nn.utils.clip_grad_norm_(reader.parameters(), settings.clip)
    optimiser.step()
    return losses.detach().cpu()
