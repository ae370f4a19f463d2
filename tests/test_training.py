from dataclasses import astuple, replace

import pytest
import torch

from emocause import EmocauseError
from emocause.cdmrc import fitting as training
from emocause.cdmrc.examples import training_examples
from emocause.cdmrc.fitting import fit, score_reader
from emocause.cdmrc.model import ClauseModel, categories_of, new_reader
from emocause.cdmrc.pair_model import Unit
from emocause.cdmrc.settings import TrainingSettings
from emocause.extractor import model_of
from emocause.method.decoding import Decoder
from emocause.method.metrics import Score, Scores
from emocause.method.queries import Instance, Kind, Query
from emocause.nn import devices, trainer
from emocause.nn.trainer import kept_epoch
from emocause.store import load_model
from study.cdmrc import configurations
from study.cdmrc.scored import score, scored_predictions

QUICK = TrainingSettings(epochs=2, batch_size=4)
DECODER = Decoder("mean", 0.3)


@pytest.fixture
def train(tiny_reader, samples):
    def run(settings=QUICK, model=None, **options):
        reader = tiny_reader(**(model or {}))
        options = {"progress": False} | options
        return reader, fit(reader, samples[:12], samples[12:16], settings, DECODER, **options)

    return run


def same_weights(one, other):
    return all(map(torch.equal, one.state_dict().values(), other.state_dict().values()))


def test_a_seed_repeats_a_run_with_a_cold_or_a_warm_cache(train):
    (cold, history), (warm, again) = train(), train()
    assert same_weights(cold, warm)
    assert history == again
    assert not same_weights(cold, train(replace(QUICK, seed=1))[0])


def test_training_shows_progress(train, capsys):
    train(progress=True)
    assert "epoch 2/2" in capsys.readouterr().err


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path):
    model, settings = {"reader": "cross", "frozen": False}, replace(QUICK, batch_of="query")
    seen = []

    def interrupt(epoch):
        seen.append(epoch.number)
        if seen == [1, 2]:
            raise KeyboardInterrupt

    options = {"checkpoint": tmp_path / "checkpoint", "after_epoch": interrupt}
    with pytest.raises(KeyboardInterrupt):
        train(settings, model, **options)
    resumed, history = train(settings, model, **options)
    straight, expected = train(settings, model)
    assert seen == [1, 2, 2]
    assert history == expected
    assert same_weights(resumed, straight)


def test_a_run_with_lora_resumes_from_a_compact_checkpoint(train, tmp_path, float32_training):
    model, file = {"reader": "cross", "adapted_layers": 1}, tmp_path / "checkpoint"
    settings = replace(QUICK, keep="last", batch_of="query", batch_size=16, like_lengths=True)

    def interrupt(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(settings, model, checkpoint=file, after_epoch=interrupt)
    size = file.stat().st_size
    (resumed, _), (straight, _) = train(settings, model, checkpoint=file), train(settings, model)
    torch.testing.assert_close(resumed.state_dict(), straight.state_dict(), atol=1e-4, rtol=0)
    assert size < 9 * sum(each.numel() for each in straight.parameters())


def test_a_run_resumes_in_the_middle_of_an_epoch(train, tmp_path, monkeypatch):
    model, step, steps = {"frozen": False}, training.backward, []
    straight, expected = train(model=model)

    def counted(*arguments):
        steps.append(len(steps))
        if len(steps) == 5:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(training, "backward", counted)
    with pytest.raises(KeyboardInterrupt):
        train(model=model, checkpoint=tmp_path / "checkpoint")
    torch.manual_seed(99)
    resumed, history = train(model=model, checkpoint=tmp_path / "checkpoint")
    assert len(steps) == 2 * 3 + 1  # only the interrupted batch is begun twice
    assert history == expected
    assert same_weights(resumed, straight)


def test_early_stopping_returns_to_the_kept_epoch(tiny_reader, samples, monkeypatch):
    scores = iter([Scores(pair=Score(correct, 10, 10)) for correct in (2, 6, 5, 4, 9)])
    monkeypatch.setattr(training, "score_reader", lambda *_: next(scores))
    reader, biases = tiny_reader(), []
    history = fit(
        reader,
        samples[:4],
        samples[4:6],
        replace(QUICK, epochs=9, patience=2),
        DECODER,
        progress=False,
        after_epoch=lambda _: biases.append(reader.target.bias.clone()),
    )
    assert (len(history), kept_epoch(history).number) == (4, 2)
    assert [torch.equal(reader.target.bias, bias) for bias in biases] == [
        False,
        True,
        False,
        False,
    ]


def test_the_cross_reader_learns_the_samples_with_a_small_encoder(samples):
    small, documents = configurations.small_cross(), samples[:6]
    reader = new_reader(replace(small.model, layer=1), categories_of(documents))
    before = [value.clone() for value in reader.encoder.parameters()]
    assert score_reader(reader, documents, small.decoder).pair.f1 < 0.4
    settings = replace(small.training, epochs=45, learning_rate=5e-3, encoder_learning_rate=1e-3)
    fit(reader, documents, documents, settings, small.decoder, progress=False)
    assert score_reader(reader, documents, small.decoder).pair.f1 > 0.8
    assert not any(map(torch.equal, before[-2:], list(reader.encoder.parameters())[-2:]))


@pytest.mark.parametrize("adversarial", [0.0, 1e-6])
def test_the_gradient_is_that_of_equation_11(tiny_reader, samples, adversarial):
    reader = tiny_reader()
    settings = replace(QUICK, alpha=1.0, l2=0.01, adversarial=adversarial)
    examples = training_examples(samples[:2], passage=None, stretches=0.0)
    (batch,) = training.training_batches(reader, examples, {}, settings, epoch=1)
    weights = list(reader.parameters())

    dual, consistent, category = reader.losses(batch)
    passes = 2 if adversarial else 1  # so slight a push only repeats the first pass
    loss = passes * (dual + consistent + category) / len(batch)
    expected = torch.autograd.grad(loss + 0.01 * sum(w.square().sum() for w in weights), weights)
    training.backward(reader, settings, batch)
    assert consistent > 1
    torch.testing.assert_close([each.grad for each in weights], list(expected), atol=1e-4, rtol=0)


def test_a_pseudo_query_alone_teaches_the_answer_none(tiny_reader, samples):
    reader, document = tiny_reader(), samples[0]
    pseudo = Instance(Kind.CAUSE_OF_EMOTION, 0, frozenset(), pseudo=True)
    logits = reader.ask(reader.read([document.texts]), [Query(0, pseudo.kind, 0)]).logits
    training.backward(reader, replace(QUICK, l2=0.0), [Unit(document, [pseudo])])
    # The slope of -log(1 - p) in a logit is p, and the last bias is part of every logit.
    torch.testing.assert_close(reader.classify[-1].bias.grad, logits.sigmoid().sum(1))


def test_l2_shrinks_a_weight_that_no_query_reaches(train):
    def size(l2):  # without a second turn, the layer for its target is idle
        return train(replace(QUICK, l2=l2, keep="last"), {"style": "no-target"})[
            0
        ].target.weight.norm()

    assert size(1e-5) < 0.95 * size(0.0)


@pytest.mark.parametrize(
    ("model", "unasked"),
    [
        ({"directions": "e-c"}, ["p_cause", "p_emotion_of_cause"]),
        ({"directions": "c-e"}, ["p_emotion", "p_cause_of_emotion"]),
        ({"style": "no-target"}, ["p_cause_of_emotion", "p_emotion_of_cause"]),
    ],
)
def test_an_ablated_model_never_asks_the_missing_queries(train, samples, model, unasked):
    reader, history = train(model=model)
    reader.classify[-1].bias.data += 10
    (prediction,) = reader.predict([samples[20]])
    assert history[1].losses["dual_loss"] < history[0].losses["dual_loss"]
    assert prediction.candidates
    assert all(getattr(pair, name) == 0 for pair in prediction.candidates for name in unasked)


def test_removing_gold_labels_changes_no_prediction(train, samples):
    reader, _ = train()
    labelled = scored_predictions(reader, samples)
    stripped = scored_predictions(reader, [each.unlabelled() for each in samples])

    def predicted(documents):
        return [[astuple(pair)[:7] for pair in each.candidates] for each in documents]

    assert predicted(labelled) == predicted(stripped)
    assert all(predicted(labelled))  # a document always keeps its likeliest pair
    assert all(each.gold_kinds == [] for each in stripped) and labelled[0].gold_kinds


def test_scores_from_a_record_equal_scores_from_the_documents(english, samples):
    reader = model_of(english).reader
    expected = score_reader(reader, samples[:10], DECODER)
    assert score(scored_predictions(reader, samples[:10]), DECODER) == expected


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"reader": "cross", "frozen": False},
        {"frozen": False},
        {"reader": "cross", "adapted_layers": 1},
    ],
)
def test_a_saved_model_predicts_the_same(train, samples, tmp_path, model):
    reader, _ = train(replace(QUICK, epochs=1), model)
    ClauseModel(reader, DECODER).save(tmp_path / "model", {})
    loaded = load_model(tmp_path / "model")
    assert loaded.decoder == DECODER
    assert loaded.predict([samples[30]]) == reader.predict([samples[30]])


def test_stretches_hold_either_every_pair_or_no_emotion_clause(samples):
    examples = training_examples(samples, passage=None, stretches=1.0)
    cut = [(each, source) for each, source, _ in examples if each.texts != source.texts]
    assert {bool(each.labels) for each, _ in cut} == {True, False}
    for each, source in cut:
        pairs = [(source.texts[one.emotion], source.texts[one.cause]) for one in source.labels]
        if each.labels:
            assert [
                (each.texts[one.emotion], each.texts[one.cause]) for one in each.labels
            ] == pairs
        else:
            assert not {emotion for emotion, _ in pairs} & set(each.texts)


def test_another_runs_checkpoint_is_refused(train, tmp_path):
    train(replace(QUICK, epochs=1), checkpoint=tmp_path / "saved")
    with pytest.raises(EmocauseError, match="other texts or settings"):
        train(replace(QUICK, epochs=1, seed=1), checkpoint=tmp_path / "saved")


@pytest.fixture
def gradients(tiny_reader, samples):
    def compute(settings=QUICK, **model):
        reader = tiny_reader(reader="cross", **model)
        examples = training_examples(samples[:1], passage=None, stretches=0.0)
        (batch,) = training.training_batches(reader, examples, {}, settings, epoch=1)
        training.backward(reader, settings, batch)
        return dict(reader.encoder.named_parameters())

    return compute


def test_the_penalty_reaches_the_encoders_layers_and_spares_its_embeddings(gradients):
    penalised, plain = (gradients(replace(QUICK, l2=l2), frozen=False) for l2 in (0.01, 0.0))
    for name, weight in plain.items():
        slope = 0.0 if "embeddings" in name else 0.02
        torch.testing.assert_close(penalised[name].grad - weight.grad, slope * weight.detach())


@pytest.mark.parametrize("model", [{"frozen": False}, {"adapted_layers": 2}])
def test_bfloat16_gives_nearly_the_same_gradient(gradients, monkeypatch, model):
    found = []
    for able in (False, True):  # any processor can emulate it
        monkeypatch.setattr(devices, "has_bfloat16", lambda _, able=able: able)
        found.append(torch.cat([each.grad.flatten() for each in gradients(**model).values()]))
    assert not torch.equal(*found)
    assert torch.cosine_similarity(*found, dim=0) > 0.99
