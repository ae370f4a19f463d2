"""The short cuts that make fine-tuning bearable on a CPU must leave its mathematics alone."""

from dataclasses import replace

import pytest
import torch
from emocause.nn.dropout import QuickDropout, quick_dropout
from torch import nn

from emocause.cdmrc import fitting
from emocause.cdmrc.examples import training_examples
from emocause.cdmrc.settings import TrainingSettings

SETTINGS = TrainingSettings(batch_size=4, l2=0.01)


@pytest.fixture
def reader(tiny_reader):
    return tiny_reader(reader="cross", frozen=False).eval()


@pytest.fixture
def gradients(reader, samples):
    examples = training_examples(samples[:2], passage=None, stretches=0.0)
    (batch,) = fitting.training_batches(reader, examples, {}, SETTINGS, epoch=1)

    def compute(settings):
        reader.zero_grad()
        fitting.backward(reader, settings, batch)
        return {name: each.grad.clone() for name, each in reader.encoder.named_parameters()}

    return compute


def test_the_penalty_reaches_the_encoders_layers_and_spares_its_embeddings(reader, gradients):
    penalised, plain = gradients(SETTINGS), gradients(replace(SETTINGS, l2=0.0))
    for name, weight in reader.encoder.named_parameters():
        slope = 0.0 if "embeddings" in name else 2 * SETTINGS.l2
        torch.testing.assert_close(penalised[name] - plain[name], slope * weight.detach())


def test_bfloat16_gives_nearly_the_same_gradient(reader, gradients):
    exact = gradients(SETTINGS)
    reader.encoder.mixed_on_cpu = True
    both = (
        torch.cat([x.flatten() for x in each.values()]) for each in (exact, gradients(SETTINGS))
    )
    assert torch.cosine_similarity(*both, dim=0) > 0.99


def test_training_without_padding_gives_the_same_gradient(reader, gradients):
    padded = gradients(SETTINGS)
    reader.encoder.unpadded = reader.encoder.training = True  # its layers still drop nothing
    assert reader.encoder._skips_padding
    torch.testing.assert_close(gradients(SETTINGS), padded, atol=1e-5, rtol=1e-3)


def test_training_without_padding_keeps_every_dropout(reader, samples):
    reader.encoder.unpadded = reader.encoder.mixed_on_cpu = True
    sequences = [reader.encoder.tokenise([each.text])[0] for each in samples[:2]]
    plain = torch.cat(reader.encoder.states(sequences))
    reader.encoder.training, reader.encoder.mixed = True, False
    dropouts = [each for each in reader.encoder.modules() if isinstance(each, nn.Dropout)]
    assert dropouts
    for dropout in dropouts:
        dropout.train()
        assert not torch.allclose(torch.cat(reader.encoder.states(sequences)), plain, atol=1e-5)
        dropout.eval()
    torch.testing.assert_close(torch.cat(reader.encoder.states(sequences)), plain)


def test_quick_dropout_stands_in_and_keeps_the_mean():
    ones = torch.ones(301, 333)
    torch.manual_seed(0)
    with QuickDropout():
        dropped, untouched = nn.Dropout(0.1)(ones), nn.Dropout(0.1).eval()(ones)
    torch.manual_seed(0)
    assert torch.equal(dropped, quick_dropout(ones, 0.1))
    assert torch.equal(untouched, ones)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / 0.9])
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.004)
