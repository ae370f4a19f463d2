"""Section 3.5: the dual loss, the consistent loss and the L2 term."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from emocause.method.queries import Instance

LOSSES = ("dual_loss", "consistent_loss", "category_loss")


class Answers(NamedTuple):
    logits: Tensor  # queries × clauses: is this clause an answer?
    categories: Tensor  # queries × clauses × categories
    mask: Tensor  # queries × clauses: false on padding


class AnswerLosses(NamedTuple):
    dual: Tensor  # Equations 7 to 9: the four real queries
    consistent: Tensor  # Equation 10: the pseudo queries, whose answer is "none"


def query_losses(answers: Answers, instances: Sequence[Instance]) -> Tensor:
    """Per query, the cross-entropy summed over its document's clauses."""
    clauses = range(answers.logits.shape[1])
    truth = answers.logits.new_tensor(
        [[at in each.answers for at in clauses] for each in instances]
    )
    losses = functional.binary_cross_entropy_with_logits(answers.logits, truth, reduction="none")
    return (losses * answers.mask).sum(1)


def answer_losses(answers: Answers, instances: Sequence[Instance]) -> AnswerLosses:
    losses = query_losses(answers, instances)
    pseudo = torch.tensor([instance.pseudo for instance in instances], device=losses.device)
    return AnswerLosses(losses[~pseudo].sum(), losses[pseudo].sum())


def category_loss(answers: Answers, known: Sequence[tuple[int, int, int]]) -> Tensor:
    """Cross-entropy summed over (query, clause, category) triples. The paper has no such term."""
    if not known:
        return answers.logits.new_zeros(())
    queries, clauses, truth = torch.tensor(known, device=answers.logits.device).unbind(1)
    return functional.cross_entropy(answers.categories[queries, clauses], truth, reduction="sum")


def l2_penalty(parameters: Iterable[Tensor], coefficient: float) -> Tensor:
    """The last term of Equation 11."""
    flat = [parameter.flatten() for parameter in parameters]
    return coefficient * torch.stack([values @ values for values in flat]).sum()
