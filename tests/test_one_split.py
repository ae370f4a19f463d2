"""The runs that fine-tune the paper's encoder, and the intervals over one split's documents."""

import pytest
import torch

from emocause import Extractor
from emocause.cdmrc import fitting
from emocause.cdmrc.model import categories_of
from emocause.files.inputs import load_samples
from emocause.method.metrics import Score, Scores
from emocause.store import load_model
from study.cdmrc import configurations, scored
from study.cdmrc.audit import filters
from study.cdmrc.corpora import Split
from study.cdmrc.fine_tuning import (
    CROSS_WEIGHTS,
    NO_CONSISTENT_LOSS,
    ONE_PASS_FINE_TUNED,
    ONE_PASS_FROZEN,
    PAPER_MODEL,
    PAPER_MODEL_SPLITS,
)
from study.cdmrc.reports.systems import of_runs
from study.cdmrc.reports.variants import under_filters
from study.cdmrc.runs import SAMPLES, TrainingRun, file_hash, load_run
from study.harness.output import TABLES
from study.harness.records import ROOT, load_record, make_record


def total(system):
    return sum((each for _, each in system.counts), Score())


def named(job):
    return job.name


@pytest.fixture
def on_samples(tiny_encoder):
    """A run of the paper's model with a tiny encoder, which keeps its weights."""

    def job(**changes):
        tiny = {
            "language": "en",
            "encoder": tiny_encoder,
            "revision": None,
        }
        tiny |= {"epochs": 1, "categories": False, "test_by_epoch": False}
        kept = configurations.paper("zh").changed("tiny", weights="models/kept", **tiny | changes)
        return TrainingRun(kept, SAMPLES, 1)

    return job


def kept_weights(runs):
    return load_model(runs / "models" / "kept", "cpu").reader.state_dict()


def same(weights, others):
    return all(torch.equal(weights[name], others[name]) for name in weights)


def test_the_cheaper_training_keeps_the_papers_queries_losses_and_decoding():
    full, ours = configurations.paper("zh"), PAPER_MODEL.configuration
    changed = {
        name
        for group in ("model", "training", "decoder")
        for name, value in vars(getattr(ours, group)).items()
        if getattr(getattr(full, group), name) != value
    }
    encoder = {"frozen", "layer", "adapted_layers", "second_turn_above"}
    schedule = {"epochs", "patience", "keep", "like_lengths"}
    assert changed == encoder | schedule | {"learning_rate", "encoder_learning_rate"}


def test_only_the_run_without_the_consistent_loss_records_none():
    losses = [
        [epoch.losses["consistent_loss"] for epoch in load_run(job).history]
        for job in (PAPER_MODEL, NO_CONSISTENT_LOSS)
    ]
    assert all(losses[0]) and not any(losses[1])


def test_the_kept_weights_open_and_find_what_was_recorded():
    folder, run = ROOT / CROSS_WEIGHTS, load_run(PAPER_MODEL)
    digest = load_record(PAPER_MODEL).result["weights_sha256"]
    assert file_hash(folder / "model.safetensors") == digest
    results = Extractor.load(folder).extract_many(x.texts for x in load_samples("zh")[:3])
    found = [[(x.emotion.index, x.cause.index) for x in each.pairs] for each in results]
    recorded = (run.decoder.decode(each.candidates) for each in run.predictions[SAMPLES][:3])
    assert any(found) and found == [[(x.emotion, x.cause) for x in each] for each in recorded]


@pytest.mark.parametrize("table, decimals", [("cdmrc_claims", 4), ("improved_headline", 3)])
def test_the_cross_readers_record_reaches_the_claims_and_the_headline(table, decimals):
    rows = (ROOT / TABLES / f"{table}.md").read_text("utf-8").splitlines()
    f1 = f"{of_runs(PAPER_MODEL_SPLITS).f1.value:.{decimals}f}"
    assert any("cross reader" in row and f1 in row for row in rows)


@pytest.mark.parametrize("setting, segments", [("alternating", {0, 1}), ("all A", {0})])
def test_the_segments_that_reach_the_encoder(setting, segments, on_samples, samples):
    job = on_samples(segments=setting)
    model, seen = job.new_model(Split(samples, [], [], [])), set()
    model.encoder.backbone.model.embeddings.token_type_embeddings.register_forward_pre_hook(
        lambda _, arguments: seen.update(arguments[0].unique().tolist())
    )
    model.predict(samples[:1])
    assert seen == segments


@pytest.mark.corpus
def test_the_paper_model_learns_the_same_pairs_and_no_categories():
    ours, whole = PAPER_MODEL.load_split(), ONE_PASS_FROZEN[0].load_split()
    assert categories_of(whole.training) and not categories_of(ours.training)
    pairs = [[[x.pair for x in each.labels] for each in s.training] for s in (ours, whole)]
    assert pairs[0] == pairs[1]
    assert (ours.development, ours.test) == (whole.development, whole.test)


def test_the_recorded_predictions_are_those_of_the_best_development_epoch():
    leads = []
    for job in ONE_PASS_FINE_TUNED:
        by_epoch = [epoch.development_f1 for epoch in load_run(job).history]
        kept = of_runs([job]).on(1, "development").f1.value
        assert kept == pytest.approx(max(by_epoch), abs=0.002)  # records round
        leads.append(max(by_epoch) - by_epoch[-1])
    assert max(leads) > 0.004  # so keeping the last epoch would not have passed


def test_a_run_keeps_the_epoch_that_is_best_on_development_data(on_samples, tmp_path, monkeypatch):
    job, seen = on_samples(epochs=3, reader="one-pass", batch_of="document"), []

    def best_in_the_middle(model, documents, _decoder):
        assert documents == job.load_split().development
        seen.append({name: each.clone() for name, each in model.state_dict().items()})
        return Scores(pair=Score([2, 9, 5][len(seen) - 1], 10, 10))

    monkeypatch.setattr(fitting, "score_reader", best_in_the_middle)
    make_record(job, tmp_path)
    assert load_run(job, tmp_path).chosen_epoch == 2
    assert [same(kept_weights(tmp_path), each) for each in seen] == [False, True, False]


def test_a_run_with_lora_resumes_and_keeps_its_weights(
    on_samples, tmp_path, monkeypatch, float32_training
):
    job = on_samples(epochs=2, frozen=True, adapted_layers=1, batch_size=64, test_by_epoch=True)
    whole, resumed, scorings = tmp_path / "whole", tmp_path / "resumed", []
    make_record(job, whole)
    score_reader = fitting.score_reader

    def stopped_in_epoch_two(*arguments):
        scorings.append(arguments)
        if len(scorings) == 2:
            raise KeyboardInterrupt
        return score_reader(*arguments)

    monkeypatch.setattr(fitting, "score_reader", stopped_in_epoch_two)
    with pytest.raises(KeyboardInterrupt):
        make_record(job, resumed)
    make_record(job, resumed)
    assert len(scorings) == 3  # the first epoch was not trained again
    assert list(load_record(job, resumed).result["audit_only_test_scores"]) == ["1", "2"]
    assert not list(resumed.rglob("*.partial"))

    weights = kept_weights(resumed)
    # Its checkpoint rounds Adam's moments.
    torch.testing.assert_close(weights, kept_weights(whole), atol=1e-4, rtol=0)
    assert any(each.any() for name, each in weights.items() if name.endswith("up.weight"))
    reader = load_model(resumed / "models" / "kept", "cpu").reader
    again = scored.scored_predictions(reader, job.load_split().test[:1])
    recorded = load_run(job, resumed).predictions["test"]
    scores = ([pair.score() for pair in each[0].candidates] for each in (again, recorded))
    assert next(scores) == pytest.approx(next(scores), abs=1e-3)  # a cache rounds the states


@pytest.mark.parametrize("job", ONE_PASS_FINE_TUNED, ids=named)
def test_filtering_a_record_gives_the_scores_that_were_counted_in_training(job):
    result, filtered = load_record(job).result, under_filters(job)
    counted = result["audit_only_test_scores"][str(result["chosen_epoch"])]
    assert set(filtered) == {"none", "ntusd", "keywords", "flags"}
    for name, part in filtered.items():
        assert vars(total(part)) == counted[filters.audit_key("harmonic", name)]["pair"]


@pytest.mark.corpus
def test_the_filters_stop_and_pass_what_the_records_say():
    job = ONE_PASS_FINE_TUNED[0]
    split, result = job.load_split(), load_record(job).result
    passed = filters.passed_clauses(split.training, split.test)
    again = filters.tallies(passed, split.test, load_run(job).predictions["test"])
    assert again == {name: result[name] for name in ("passed", "stopped")}


def test_a_change_is_paired_by_document():
    reader = of_runs(ONE_PASS_FROZEN[:1])
    same = reader.over(of_runs(ONE_PASS_FROZEN[:1]))
    assert same.low == same.high == 0
    assert reader.f1.high - reader.f1.low > 0.05
    with pytest.raises(ValueError, match="same documents"):
        reader.over(of_runs(ONE_PASS_FROZEN[1:2]))
