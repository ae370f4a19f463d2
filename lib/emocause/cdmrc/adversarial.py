"""Adversarial training (Miyato et al., 2017): learn also from states pushed the worst way."""

from collections.abc import Sequence

import torch
from torch import Tensor

from emocause.cdmrc.layers import owners_of
from emocause.cdmrc.model import Model, Unit
from emocause.cdmrc.one_pass import Head, OnePassReader
from emocause.cdmrc.reader import queries_of
from emocause.errors import EmocauseError


def backward_with_adversary(model: Model, batch: Sequence[Unit], size: float) -> Tensor:
    """Add the gradients of the mean loss on the states, and on the pushed states.

    `size` is the length of the push over a whole document. Returns the first pass's summed losses.
    """
    settings = model.settings
    if not isinstance(model, OnePassReader) or not settings.frozen or settings.adapted_layers:
        raise EmocauseError("adversarial training needs a one-pass reader on an unchanged encoder")
    encoded = model.encode([document.texts for document, _ in batch])
    queries, templates = model.as_rows(queries_of(batch)), model.templates()
    documents = owners_of(encoded.counts, model.device)[encoded.owners]

    def backward(head: Head, states: Tensor) -> Tensor:
        answers = head.ask(head.read(encoded._replace(states=states), templates), queries)
        losses = model.losses_of(answers, batch)
        (losses.sum() / len(batch)).backward()
        return losses.detach()

    total = torch.zeros(3, device=model.device)
    for head in model.heads:
        states = encoded.states.detach().requires_grad_()
        with torch.random.fork_rng():  # both passes drop the same units
            total += backward(head, states)
        assert states.grad is not None
        squares = states.grad.square().sum(1)
        lengths = squares.new_zeros(len(batch)).index_add(0, documents, squares).sqrt()
        backward(
            head, encoded.states.addcmul(states.grad, size / (lengths[documents, None] + 1e-12))
        )
    return total
