"""Training a detector: Adam, and early stopping on development F1."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from emocause.method.metrics import Score
from emocause.nn.batching import shuffled_batches
from emocause.nn.trainer import Epoch, Keep, Trainer
from emocause.psan.detector import THRESHOLD, Detector, Verdict
from emocause.psan.message import Message
from emocause.psan.words import plain
from study.psan.corpora import Example

KEEP: Keep = "first best"
Judge = Callable[[Sequence[Message]], list[Verdict]]


@dataclass(frozen=True)
class Schedule:
    """The defaults are the paper's, but for the patience, which it does not give."""

    epochs: int = 100
    patience: int = 5
    batch_size: int = 5
    learning_rate: float = 1e-3
    decay: bool = False  # of the rate, linearly to zero over `epochs`
    guidance: float = 0.0  # the weight of a loss that turns attention to the marked unit


def vocabulary_of(examples: Sequence[Example]) -> list[str]:
    """The words of at least two messages. A word of one would only learn that message's label."""
    counts = Counter(
        word for each in examples for word in {plain(t).lower() for t in each.message.tokens}
    )
    return sorted(word for word, count in counts.items() if count > 1)


def counted(scores: Sequence[float], gold: Sequence[bool]) -> Score:
    found = [score > THRESHOLD for score in scores]
    return Score(sum(a and b for a, b in zip(found, gold, strict=True)), sum(found), sum(gold))


def development_f1(judge: Judge, examples: Sequence[Example]) -> float:
    scores = [verdict.score for verdict in judge([each.message for each in examples])]
    return counted(scores, [each.causal for each in examples]).f1


def fit(
    detector: Detector,
    training: Sequence[Example],
    development: Sequence[Example],
    schedule: Schedule,
    seed: int,
) -> list[Epoch]:
    """Leaves `detector` at its best epoch; of equals, the first."""
    rng, size = random.Random(seed), schedule.batch_size

    def backward(batch: list[Example]) -> dict[str, Tensor]:
        loss = _loss(detector, batch, schedule.guidance)
        (loss / len(batch)).backward()
        return {"loss": loss.cpu().double()}

    def rate(step: int, per_epoch: int) -> float:
        epochs_done = step // per_epoch + step % per_epoch / per_epoch
        return 1 - epochs_done / schedule.epochs if schedule.decay else 1

    trainer = Trainer(
        detector,
        batches=lambda _: shuffled_batches(training, size, lambda x: len(x.message.words), rng),
        backward=backward,
        score=lambda: development_f1(detector.verdicts, development),
        groups=[{"params": list(detector.parameters()), "lr": schedule.learning_rate}],
        epochs=schedule.epochs,
        rate=rate,
        patience=schedule.patience,
        keep=KEEP,
    )
    with detector.encoded_once([each.message for each in (*training, *development)]):
        torch.manual_seed(seed)
        return trainer.run()


def _loss(detector: Detector, batch: Sequence[Example], guidance: float) -> Tensor:
    logits, attention = detector([each.message for each in batch])
    gold = logits.new_tensor([each.causal for each in batch])
    loss = binary_cross_entropy_with_logits(logits, gold, reduction="sum")
    if guidance:
        marked = [-1 if each.explaining_unit is None else each.explaining_unit for each in batch]
        units = torch.tensor(marked, device=logits.device)
        loss += guidance * cross_entropy(attention[:, 1:], units, ignore_index=-1, reduction="sum")
    return loss
