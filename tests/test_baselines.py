import pytest
import torch

from emocause.cdmrc.fitting import fit, score_reader
from emocause.cdmrc.model import categories_of
from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.method.decoding import Decoder
from emocause.nn.devices import seeded
from emocause.text.document import Document, Label
from study.cdmrc.baselines import BASELINES, rules
from study.cdmrc.baselines.base import Batch


@pytest.fixture(params=BASELINES)
def baseline(request, tiny_encoder, samples):
    settings = ModelSettings("en", tiny_encoder, keywords=False)
    with seeded(0):
        return BASELINES[request.param](settings, categories_of(samples)).eval()


def test_a_baseline_learns_a_few_documents(baseline, samples):
    documents, decoder = samples[:6], Decoder()
    assert score_reader(baseline, documents, decoder).pair.f1 < 0.4
    settings = TrainingSettings(epochs=40, batch_size=3, learning_rate=2e-3)
    fit(baseline, documents, documents, settings, decoder, progress=False)
    assert score_reader(baseline, documents, decoder).pair.f1 > 0.9


def test_padding_changes_no_baseline_score(baseline, samples):
    short, *_, long = sorted((each.texts for each in samples), key=len)
    (alone,), (together, _) = baseline.probabilities([short]), baseline.probabilities([short, long])
    assert [pair.score() for pair in together.candidates] == pytest.approx(
        [pair.score() for pair in alone.candidates], abs=1e-3
    )


def test_a_window_column_is_the_other_clause_minus_this_one():
    batch = Batch(torch.zeros(1, 3, 1), torch.tensor([3]))
    offsets = torch.tensor([-1, 0, 1]).expand(1, 3, 3)
    assert batch.by_pair(offsets)[0].tolist() == [[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]


def pairs(candidates):
    return [(each.emotion, each.cause) for each in candidates]


TRAINING = [
    Document.from_clauses(str(n), ["a", "b", "so glad", "c"], [Label(2, 1, keyword="glad")])
    for n in range(3)
]


def test_the_keyword_rule_takes_the_commonest_offset_that_fits():
    rule = rules.keyword_and_offset(TRAINING, "en")
    assert pairs(rule(("glad", "x", "y", "very glad"))) == [(0, 0), (3, 2)]
    assert rule(("x", "y")) == []


def test_the_position_rule_reads_no_text():
    rule = rules.position_only(TRAINING)
    assert pairs(rule(("so glad", "x", "y", "z"))) == pairs(rule(("",) * 4)) == [(2, 1)]
