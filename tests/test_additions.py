"""Several heads, LoRA, dropout on the states and adversarial training."""

from dataclasses import replace

import pytest
import torch

from emocause import EmocauseError
from emocause.cdmrc import int8, training
from emocause.cdmrc.adversarial import backward_with_adversary
from emocause.cdmrc.decoding import Decoder
from emocause.cdmrc.metrics import Score, Scores
from emocause.cdmrc.models import continued_reader
from emocause.cdmrc.queries import Kind, Query
from emocause.cdmrc.settings import TrainingSettings
from emocause.cdmrc.training import fit

QUICK = TrainingSettings(epochs=2, batch_size=4, encoder_learning_rate=0.05)


def trained(reader, samples, settings=QUICK, **options):
    fit(reader, samples[:8], samples[8:10], settings, Decoder(), progress=False, **options)
    return reader


@pytest.fixture
def long_and_short(samples):
    """The first needs several of the tiny encoder's windows."""
    return [tuple(text for each in samples[:6] for text in each.texts), samples[7].texts]


@torch.no_grad()
def states(reader, documents):
    return torch.cat([each.states.float() for each in reader.source.get(documents)])


def test_heads_differ_and_their_logits_are_averaged(tiny_reader, samples):
    reader = trained(tiny_reader(heads=2), samples)
    reading, queries = reader.read([samples[0].texts]), [Query(0, Kind.EMOTION)]
    first, second = (each.logits for each in reader.ask_heads(reading, queries))
    assert not torch.allclose(first, second)
    torch.testing.assert_close(reader.ask(reading, queries).logits, (first + second) / 2)


def test_every_head_gets_room_for_a_new_category(tiny_reader):
    reader = tiny_reader(heads=2)
    for old, new in zip(reader.heads, continued_reader(reader, ["pride"]).heads, strict=True):
        assert torch.equal(new.category.weight[:-1], old.category.weight)


def test_new_adapters_change_nothing_and_learn_from_the_cache(tiny_reader, samples, long_and_short):
    plain, reader = states(tiny_reader(), long_and_short), tiny_reader(adapted_layers=1)
    torch.testing.assert_close(states(reader, long_and_short), plain, atol=0.01, rtol=0)
    fresh = states(trained(reader, samples), long_and_short)
    assert (fresh - plain).abs().max() > 0.1
    reader.remember(long_and_short)
    torch.testing.assert_close(states(reader, long_and_short), fresh, atol=0.01, rtol=0)
    assert {name.split(".")[0] for name in reader.state_dict()} == {"adapters", "heads"}


@pytest.mark.skipif(not int8.available(), reason="int8 is for x86 processors")
def test_int8_keeps_what_the_adapters_learnt(tiny_reader, samples, long_and_short):
    reader = trained(tiny_reader(adapted_layers=1), samples)
    plain, adapted = states(tiny_reader(), long_and_short), states(reader, long_and_short)
    reader.use_int8(long_and_short[0])
    assert (states(reader, long_and_short) - adapted).norm() < (plain - adapted).norm() / 10


def test_state_dropout_acts_in_training_only(tiny_reader, samples):
    reader = tiny_reader(dropout=0.0, state_dropout=0.5, keywords=False)

    def repeats():
        return torch.equal(*(reader.read([samples[0].texts])[0].clauses for _ in range(2)))

    assert repeats()
    reader.train()
    assert not repeats()


def test_the_adversary_pushes_each_document_its_distance_and_uphill(tiny_reader, samples):
    reader, seen = tiny_reader(keywords=False).train(), []
    batch = training._batches(reader, samples[:3], QUICK, 1)[0]
    reader.heads[0].clauses.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    losses, losses_of = [], reader.losses_of
    reader.losses_of = lambda *given: losses.append(losses_of(*given)) or losses[-1]
    assert torch.equal(backward_with_adversary(reader, batch, 0.5), losses[0])
    sizes = [sum(map(len, reader.source.tokens(document.texts))) for document, _ in batch]
    pushes = (seen[1].states - seen[0].states).detach().split(sizes)
    assert [float(each.norm()) for each in pushes] == pytest.approx([0.5] * 3, abs=1e-3)
    assert losses[1].sum() > losses[0].sum()


def test_the_adversary_is_refused_where_it_would_leave_weights_untrained(tiny_reader, samples):
    with pytest.raises(EmocauseError, match="unchanged encoder"):
        trained(tiny_reader(adapted_layers=1), samples, replace(QUICK, adversarial=1.0))


def test_the_last_epoch_may_be_kept_whatever_it_scores(tiny_reader, samples, monkeypatch):
    scores = iter([Scores(pair=Score(correct, 10, 10)) for correct in (9, 1)])
    monkeypatch.setattr(training, "score_reader", lambda *_: next(scores))
    reader, biases = tiny_reader(), []
    bias = reader.heads[0].target.bias
    settings = replace(QUICK, keep="last", adversarial=1.0)
    trained(reader, samples, settings, after_epoch=lambda _: biases.append(bias.clone()))
    assert [torch.equal(bias, each) for each in biases] == [False, True]
