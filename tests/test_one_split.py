"""The runs that fine-tune the paper's encoder, and the intervals over one split's documents."""

from dataclasses import replace

import pytest
import torch

from emocause.cdmrc import fitting
from emocause.cdmrc.model import categories_of
from emocause.method.metrics import Score, Scores
from emocause.store import load_model
from study.cdmrc import configurations, scored
from study.cdmrc.audit import filters
from study.cdmrc.corpora import Split
from study.cdmrc.fine_tuning import (
    ONE_PASS_FINE_TUNED,
    ONE_PASS_FROZEN,
    SEGMENTED,
    UNSEGMENTED,
    paper_model,
)
from study.cdmrc.reports.systems import of_runs
from study.cdmrc.reports.variants import under_filters
from study.cdmrc.runs import SAMPLES, TrainingRun, load_run
from study.harness.records import load_record, make_record


def total(system):
    return sum((each for _, each in system.counts), Score())


def named(job):
    return job.name


@pytest.fixture
def on_samples(tiny_encoder):
    """A run of the paper's model with a tiny encoder, which keeps its weights."""

    def job(**changes):
        tiny = {"language": "en", "encoder": tiny_encoder, "revision": None, "filters": False}
        kept = UNSEGMENTED.configuration.changed("tiny", weights="models/kept", **tiny, **changes)
        return TrainingRun(kept, SAMPLES, 1)

    return job


def kept_weights(runs):
    return load_model(runs / "models" / "kept", "cpu").reader.state_dict()


def same(weights, others):
    return all(torch.equal(weights[name], others[name]) for name in weights)


def test_the_one_epoch_runs_differ_from_the_paper_profile_only_as_their_names_say():
    full, ours = configurations.paper("zh"), UNSEGMENTED.configuration
    assert (ours.model, ours.decoder) == (full.model, full.decoder)
    assert replace(ours.training, epochs=20, patience=5) == full.training
    assert SEGMENTED.configuration.changed(ours.name, segments="all A") == ours


@pytest.mark.parametrize("job, segments", [(SEGMENTED, {0, 1}), (UNSEGMENTED, {0})])
def test_the_segments_that_reach_the_encoder(job, segments, on_samples, samples):
    job = on_samples(segments=job.configuration.model.segments)
    model, seen = job.new_model(Split(samples, [], [], [])), set()
    model.encoder.backbone.model.embeddings.token_type_embeddings.register_forward_pre_hook(
        lambda _, arguments: seen.update(arguments[0].unique().tolist())
    )
    model.predict(samples[:1])
    assert seen == segments


@pytest.mark.corpus
def test_the_paper_model_learns_the_same_pairs_and_no_categories():
    ours, whole = paper_model().load_split(), ONE_PASS_FROZEN[0].load_split()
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
