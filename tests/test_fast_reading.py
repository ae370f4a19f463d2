"""What makes inference fast must not change what it finds."""

import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch import nn

from emocause import EmocauseError, Extractor, evaluate
from emocause.cdmrc.passages import reading_spans
from emocause.extractor import CLAUSE_MODELS, model_of
from emocause.files.inputs import load_samples
from emocause.method.decoding import Prediction
from emocause.nn import devices, int8
from emocause.nn.encoder import Encoder
from emocause.nn.packed import PackedLayer
from emocause.nn.tokens import EncoderInput
from emocause.text.document import Document
from emocause.text.samples import sample_file


@torch.no_grad()
def test_packed_windows_give_what_each_gives_alone(tiny_encoder):
    model, windows = (
        Encoder(tiny_encoder).backbone.model(),
        [[2, 9, 7, 3], [2, 8, 9, 3], [2, 11, 3]],
    )
    states = torch.cat([model.embeddings(torch.tensor([ids]))[0] for ids in windows])
    expected = torch.cat([model(torch.tensor([ids])).last_hidden_state[0] for ids in windows])
    for layer in model.encoder.layer:
        states = PackedLayer(layer)(states, [4, 4, 3])
    torch.testing.assert_close(states, expected)


@torch.no_grad()
def test_an_int8_product_survives_huge_channels_and_treats_each_row_alone(int8_range):
    torch.manual_seed(0)
    linear, inputs = nn.Linear(64, 48), torch.randn(int8.MOST_ROWS + 70, 64)
    ordinary = (inputs @ linear.weight.T).norm()
    inputs[:, 5] += 300
    inputs[:, 9] *= 1000
    quantised, expected = int8.Int8Linear(linear, inputs[:30]), linear(inputs)
    made = quantised(inputs)
    assert (made - expected).norm() < 0.02 * ordinary
    for rows in (1, 3, int8.ROW_STEP + 1, int8.MOST_ROWS):
        assert torch.equal(quantised(inputs[-rows:]), made[-rows:])


@pytest.mark.skipif(not int8.available(), reason="int8 is for x86 processors")
@pytest.mark.parametrize("language", ["en", "zh"])
def test_int8_is_close_to_float32_and_blind_to_neighbours(language, english, chinese):
    default, exact = (
        {"en": english, "zh": chinese}[language],
        Extractor.load(CLAUSE_MODELS[language], float32=True),
    )
    samples = load_samples(language)[10:22]
    encoder, sequences = (
        model_of(default).reader.encoder,
        model_of(default).reader.sequences([each.texts for each in samples]),
    )
    for ids, among_others in zip(sequences[:4], encoder.states(sequences), strict=False):
        assert torch.equal(encoder.states([ids])[0], among_others)

    def scores(extractor):
        results = extractor.extract_many([each.text for each in samples], threshold=0.0)
        return {
            (number, pair.emotion.index, pair.cause.index): pair.score
            for number, result in enumerate(results)
            for pair in result.pairs
        }

    fast, slow = scores(default), scores(exact)
    changes = [abs(score - fast.get(pair, 0)) for pair, score in slow.items() if score > 0.1]
    assert 0 < sum(changes) / len(changes) < 0.01


@pytest.mark.parametrize("operator", [None, lambda whole, *_: torch.zeros(len(whole), 64)])
def test_float32_stays_if_the_int8_operator_is_changed(tiny_encoder, monkeypatch, operator):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator, raising=False)
    monkeypatch.setattr(int8, "largest_weight", int8.largest_weight.__wrapped__)
    encoder = Encoder(tiny_encoder)
    (expected,) = encoder.states([[9, 7, 11]])
    encoder.quicken([9, 7, 11])
    assert torch.equal(encoder.states([[9, 7, 11]])[0], expected)


@pytest.mark.skipif(not int8.available(), reason="int8 is for x86 processors")
def test_int8_keeps_its_weights_to_7_bits_without_vnni():
    lib = str(Path(__file__).parents[1] / "lib")
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "PYTHONPATH": lib}
    command = [sys.executable, "-c", "from emocause.nn import int8; print(int8.largest_weight())"]
    assert subprocess.check_output(command, env=environment, text=True) == "63\n"


def test_float32_is_chosen_when_a_model_is_loaded(english):
    with pytest.raises(EmocauseError, match=r"Extractor\.load"):
        evaluate(sample_file("en"), model=english, float32=True)


def test_an_accelerator_reads_in_16_bits_unless_asked_not_to(tiny_encoder, monkeypatch):
    reader, inputs = Encoder(tiny_encoder), [EncoderInput([2], [9, 7, 11], [3])]
    with torch.no_grad():
        (exact,) = reader(inputs)
        monkeypatch.setattr(devices, "is_accelerator", lambda device: True)  # the CPU stands in
        assert torch.equal(reader(inputs)[0], exact)
        reader.quicken(None)
        (mixed,) = reader(inputs)
    assert mixed.dtype == torch.float32
    assert 0 < (mixed - exact).abs().max() < 0.02


@pytest.mark.parametrize("count", [11, 16, 17, 30])
def test_an_overlapping_passage_is_read_only_near_a_likely_emotion(tiny_reader, monkeypatch, count):
    reader, read = tiny_reader(passage=10, short_passage=8, second_look=0.1), []

    def probabilities(texts):
        read.extend(texts)
        emotions = [[float(clause == "7!") for clause in text] for text in texts]
        return [Prediction(each, each) for each in emotions]

    monkeypatch.setattr(reader, "probabilities", probabilities)
    calm = tuple(map(str, range(count)))
    upset = (*calm[:7], "7!", *calm[8:])
    spans = reading_spans(count, reader.settings)
    assert len(reader.predict([Document.from_clauses("", calm)])[0].emotions) == count
    assert len(read) == math.ceil(count / 8)
    read.clear()
    assert reader.predict([Document.from_clauses("", upset)])[0].emotions == [
        index == 7 for index in range(count)
    ]
    assert {upset[span.start : span.stop] for span in spans if 7 in span} <= set(read)
