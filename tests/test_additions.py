"""Dropout on the states and adversarial training."""

from dataclasses import replace

import pytest
import torch

from emocause import EmocauseError
from emocause.cdmrc import fitting as training
from emocause.cdmrc.adversarial import backward_with_adversary
from emocause.cdmrc.examples import training_examples
from emocause.cdmrc.fitting import fit
from emocause.cdmrc.settings import TrainingSettings
from emocause.method.decoding import Decoder
from emocause.method.metrics import Score, Scores

QUICK = TrainingSettings(epochs=2, batch_size=4)


def trained(reader, samples, settings=QUICK, **options):
    fit(reader, samples[:8], samples[8:10], settings, Decoder(), progress=False, **options)
    return reader


def test_state_dropout_acts_in_training_only(tiny_reader, samples):
    reader = tiny_reader(dropout=0.0, state_dropout=0.5, keywords=False)

    def repeats():
        return torch.equal(*(reader.read([samples[0].texts]).clauses for _ in range(2)))

    assert repeats()
    reader.train()
    assert not repeats()


def test_the_adversary_pushes_each_document_its_distance_and_uphill(tiny_reader, samples):
    reader, seen = tiny_reader(keywords=False).train(), []
    batch = training.training_batches(
        reader, training_examples(samples[:3], None, 0), {}, QUICK, 1
    )[0]
    reader.clauses.token.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    losses, losses_on = [], reader.losses_on
    reader.losses_on = lambda *given: losses.append(losses_on(*given)) or losses[-1]
    assert torch.equal(backward_with_adversary(reader, batch, 0.5), losses[0])
    sizes = [sum(map(len, reader.clause_tokens(unit.document.texts))) for unit in batch]
    pushes = (seen[1] - seen[0]).detach().split(sizes)
    assert [float(each.norm()) for each in pushes] == pytest.approx([0.5] * 3, abs=1e-3)
    assert losses[1].sum() > losses[0].sum()


def test_the_adversary_is_refused_where_it_would_leave_weights_untrained(tiny_reader, samples):
    with pytest.raises(EmocauseError, match="frozen encoder"):
        trained(tiny_reader(frozen=False), samples, replace(QUICK, adversarial=1.0))


def test_the_last_epoch_may_be_kept_whatever_it_scores(tiny_reader, samples, monkeypatch):
    scores = iter([Scores(pair=Score(correct, 10, 10)) for correct in (9, 1)])
    monkeypatch.setattr(training, "score_reader", lambda *_: next(scores))
    reader, biases = tiny_reader(), []
    bias = reader.target.bias
    settings = replace(QUICK, keep="last", adversarial=1.0)
    trained(reader, samples, settings, after_epoch=lambda _: biases.append(bias.clone()))
    assert [torch.equal(bias, each) for each in biases] == [False, True]
