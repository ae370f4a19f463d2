"""The runs that fine-tune the paper's encoder, and the intervals over one split's documents."""

from dataclasses import replace

import pytest

from emocause.cdmrc.model import categories_of
from emocause.method.metrics import Score
from study.cdmrc import configurations
from study.cdmrc.audit.runs import audit_key
from study.cdmrc.corpora import Split
from study.cdmrc.fine_tuning import (
    FROZEN_FILTERED,
    ONE_PASS_FINE_TUNED,
    ONE_PASS_FROZEN,
    SEGMENTED,
    UNSEGMENTED,
    paper_model,
)
from study.cdmrc.reports.systems import of_runs
from study.cdmrc.reports.variants import under_filters
from study.cdmrc.runs import load_run
from study.cdmrc.scored import score, word_list_filter
from study.harness.records import load_record, make_record

FINE_TUNED = [paper_model(), SEGMENTED, *ONE_PASS_FINE_TUNED]
AUDITED = [job for job in FINE_TUNED if load_record(job).result["audit_only_test_scores"]]


def total(system):
    return sum((each for _, each in system.counts), Score())


def named(job):
    return job.name


@pytest.mark.parametrize("job", [paper_model(), SEGMENTED], ids=named)
def test_the_paper_model_differs_from_the_paper_profile_only_in_its_schedule(job):
    ours, full = job.configuration, configurations.paper("zh")
    assert (ours.model, ours.decoder) == (full.model, full.decoder)
    plain = replace(ours.training, bfloat16=False, unpadded=False)
    assert replace(plain, epochs=20, patience=5) == full.training


@pytest.mark.parametrize("job, segments", [(SEGMENTED, {0, 1}), (UNSEGMENTED, {0})])
def test_the_segments_that_reach_the_encoder(job, segments, tiny_encoder, samples):
    tiny = replace(job.configuration.model, language="en", encoder=str(tiny_encoder), revision=None)
    job = replace(job, configuration=replace(job.configuration, model=tiny))
    model, seen = job.new_model(Split(samples, [], [], [])), set()
    model.encoder.model.embeddings.token_type_embeddings.register_forward_pre_hook(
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


@pytest.mark.parametrize("job", FINE_TUNED, ids=named)
def test_the_epoch_was_chosen_on_development_data(job):
    best = max(epoch.development_f1 for epoch in load_run(job).history)
    assert of_runs([job]).on(1, "development").f1.value == pytest.approx(best, abs=0.004)


@pytest.mark.parametrize("job", AUDITED, ids=named)
def test_filtering_a_record_gives_the_scores_that_were_counted_in_training(job):
    result, filtered = load_record(job).result, under_filters(job)
    counted = result["audit_only_test_scores"][str(result["chosen_epoch"])]
    assert set(filtered) == {"none", "ntusd", "keywords", "flags"}
    for name, part in filtered.items():
        assert vars(total(part)) == counted[audit_key("harmonic", name)]["pair"]


def test_the_filtered_frozen_reader_is_the_benchmarks():
    filtered, test = (
        under_filters(FROZEN_FILTERED),
        load_run(ONE_PASS_FROZEN[0]).predictions["test"],
    )
    assert filtered["none"].splits[0]["test"] == test
    by_word_list = score(test, configurations.HARMONIC, word_list_filter).pair
    assert total(filtered["ntusd"]) == by_word_list


@pytest.mark.corpus
def test_filtering_the_frozen_reader_again_gives_its_record(tmp_path):
    make_record(FROZEN_FILTERED, tmp_path)
    assert load_record(FROZEN_FILTERED, tmp_path).result == load_record(FROZEN_FILTERED).result


def test_a_change_is_paired_by_document():
    reader = of_runs(ONE_PASS_FROZEN[:1])
    same = reader.over(of_runs(ONE_PASS_FROZEN[:1]))
    assert same.low == same.high == 0
    assert reader.f1.high - reader.f1.low > 0.05
    with pytest.raises(ValueError, match="same documents"):
        reader.over(of_runs(ONE_PASS_FROZEN[1:2]))
