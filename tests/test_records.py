import gzip
import json
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import ClassVar

import pytest
import regex

from emocause import EmocauseError
from emocause.cdmrc import fitting
from emocause.cdmrc.fitting import score_reader
from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.extractor import CLAUSE_MODELS, SHIPPED_MODELS
from emocause.nn import trainer
from emocause.text.document import LANGUAGES
from study.cdmrc import configurations
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.runs import SAMPLES, TrainingRun, file_hash, load_run
from study.cdmrc.scored import score
from study.cdmrc.shipped import shipped_run
from study.harness.records import COMMITTED_RUNS, ROOT, Job, Outcome, load_record, make_record
from study.harness.retrain import cost, differences
from study.harness.sweep import sweep
from study.plan import all_jobs, jobs_named


def test_every_planned_record_is_committed_and_nothing_else():
    paths = {job.path(COMMITTED_RUNS) for job in all_jobs()}
    assert set(COMMITTED_RUNS.rglob("*.json.gz")) == paths
    assert sum(path.stat().st_size for path in paths) < 40e6
    for job in all_jobs():
        assert regex.fullmatch("[0-9a-f]{40}", load_record(job).provenance["commit"])


def test_records_hold_no_corpus_text():
    phrases = ROOT / "lib" / "study" / "assets" / "subjects" / "phrases.jsonl"
    subjects = {json.loads(line)["subject"] for line in phrases.read_bytes().splitlines()}
    for job in all_jobs():
        result = load_record(job).result | {"topics": None}  # their names are labels, not texts
        text = json.dumps(result, ensure_ascii=False)
        for ours in (*getattr(job, "questions", ()), *subjects):  # settings, and our own names
            text = text.replace(json.dumps(ours), "")
        assert not regex.search(r"\p{Han}|[a-z]+ [a-z]+ [a-z]+ [a-z]+", text)


def test_epochs_were_chosen_on_development_data_and_test_scores_kept_for_the_audit():
    for job in benchmark_runs("zh10"):
        run, audit = load_run(job), load_record(job).result["audit_only_test_scores"]
        chosen = run.history[run.chosen_epoch - 1]
        assert chosen.development_f1 == max(epoch.development_f1 for epoch in run.history)
        kept = score(run.predictions["development"], run.decoder).pair.f1
        assert kept == pytest.approx(chosen.development_f1, abs=0.004)  # records round
        assert len(audit) == len(run.history)
        test = score(run.predictions["test"], run.decoder).pair
        assert audit[str(run.chosen_epoch)]["configured"]["pair"] == vars(test)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_weights_are_those_that_were_measured(language):
    folder = SHIPPED_MODELS / CLAUSE_MODELS[language]
    weights = file_hash(folder / "model.safetensors")
    assert load_record(shipped_run(language)).result["weights_sha256"] == weights
    assert sum(path.stat().st_size for path in folder.iterdir()) < 10e6


def test_a_change_reaches_every_group_that_has_the_setting_and_a_wrong_name_is_refused():
    usual = configurations.one_pass("en")
    new = usual.changed("new", directions="e-c", epochs=9, filters=True)
    assert (new.model.directions, new.decoder.directions) == ("e-c", "e-c")
    assert (new.name, new.training.epochs, new.filters) == ("new", 9, True)
    assert new.changed(usual.name, directions="both", epochs=4, filters=False) == usual
    with pytest.raises(TypeError, match="epoch"):
        usual.changed("new", epoch=9)


def test_a_missing_record_names_a_command_that_makes_it(tmp_path):
    job = benchmark_runs("en10", "paper")[2]
    with pytest.raises(EmocauseError, match=r"python -m study run paper/en10-03$"):
        load_record(job, tmp_path)
    assert jobs_named(["paper/en10-03"]) == [job]


def test_a_recorded_configuration_is_frozen_but_may_gain_a_setting(tmp_path):
    job = benchmark_runs("en10")[0]
    changed = replace(job, configuration=job.configuration.changed("one-pass", stretches=0.5))
    with pytest.raises(EmocauseError, match="frozen"):
        load_record(changed)

    older = json.loads(gzip.decompress(job.path(COMMITTED_RUNS).read_bytes()))
    del older["job"]["configuration"]["training"]["stretches"]
    job.path(tmp_path).parent.mkdir()
    job.path(tmp_path).write_bytes(gzip.compress(json.dumps(older).encode()))
    assert differences([job], tmp_path)["difference"].tolist() == [0]
    with pytest.raises(EmocauseError, match="frozen"):
        load_record(changed, tmp_path)


def test_a_setting_that_a_record_lacks_has_its_former_value_whatever_the_default_is(tmp_path):
    @dataclass(frozen=True)
    class Before(Job):
        name, headline = "group/item", None

        def compute(self, folder):
            return Outcome({})

    @dataclass(frozen=True)
    class After(Before):
        rate: float = 0.5
        FORMER_VALUES: ClassVar = {"rate": 0.0}

    make_record(Before(), tmp_path)
    assert load_record(After(rate=0.0), tmp_path).result == {}
    with pytest.raises(EmocauseError, match="frozen"):
        load_record(After(), tmp_path)


def test_a_sweep_keeps_what_is_finished_and_does_the_rest(tiny_encoder, tmp_path):
    good = replace(
        configurations.small_one_pass(),
        model=ModelSettings("en", tiny_encoder),
        training=TrainingSettings(epochs=1),
    )
    bad = replace(good, name="bad", model=replace(good.model, layer=9))
    first, second = (TrainingRun(good, SAMPLES, seed) for seed in (1, 2))
    with pytest.raises(EmocauseError, match=r"failed.*: bad/samples-01$"):
        sweep([TrainingRun(bad, SAMPLES, 1), first], tmp_path, workers=2)
    written = first.path(tmp_path).stat().st_mtime_ns
    sweep([first, second], tmp_path, workers=2)
    assert first.path(tmp_path).stat().st_mtime_ns == written
    assert load_run(second, tmp_path).history != load_run(first, tmp_path).history


def test_a_resumed_runs_wall_time_adds_up_its_sittings(tiny_encoder, tmp_path, monkeypatch):
    tuned = replace(
        configurations.small_one_pass(),
        model=ModelSettings("en", tiny_encoder, frozen=False),
        training=TrainingSettings(epochs=4),
    )
    job, hours = TrainingRun(tuned, SAMPLES, 1), []

    def an_hour_to_score(*arguments):
        hours.append(1)
        if len(hours) in (2, 4):
            raise KeyboardInterrupt
        return score_reader(*arguments)

    clock = SimpleNamespace(monotonic=lambda: 3600 * len(hours), process_time=lambda: 0)
    monkeypatch.setattr(trainer, "time", clock)
    monkeypatch.setattr(fitting, "score_reader", an_hour_to_score)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            make_record(job, tmp_path)
    make_record(job, tmp_path)
    assert load_record(job, tmp_path).provenance["wall_seconds"] // 3600 == 2


def test_retraining_states_its_cost():
    assert "core-minutes" in cost(benchmark_runs("en10"), 10, 2)
    assert "use a GPU" in cost(all_jobs("paper"), 40, 1)
