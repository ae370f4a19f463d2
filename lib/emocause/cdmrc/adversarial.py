"""Adversarial training (Miyato et al., 2017): learn also from states pushed the worst way."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor

from emocause.cdmrc.clause_vectors import encode_batch
from emocause.cdmrc.one_pass import OnePassReader
from emocause.cdmrc.pair_model import PairModel, Unit
from emocause.errors import EmocauseError
from emocause.nn.layers import owners_of


def backward_with_adversary(model: PairModel, batch: Sequence[Unit], size: float) -> Tensor:
    """Add the gradients of the mean loss on the states, and on the pushed states.

    `size` is the length of the push over a whole document. Returns the first pass's summed losses.
    """
    if not model.settings.has_fixed_states:
        raise EmocauseError("adversarial training needs a one-pass reader on a frozen encoder")
    reader = cast(OnePassReader, model)
    encoded = encode_batch(model, batch)
    owners = owners_of(encoded.counts, model.device)[encoded.owners]

    def backward(states: Tensor) -> Tensor:
        losses = reader.losses_on(reader.read_encoded(encoded._replace(states=states)), batch)
        (losses.sum() / len(batch)).backward()
        return losses.detach()

    states = encoded.states.detach().requires_grad_()
    with torch.random.fork_rng([states.device] if states.is_cuda else []):  # the same dropout
        losses = backward(states)
    assert states.grad is not None
    squares = states.grad.square().sum(1)
    lengths = squares.new_zeros(len(batch)).index_add(0, owners, squares).sqrt()
    backward(encoded.states.addcmul(states.grad, size / (lengths[owners, None] + 1e-12)))
    return losses
