import json
import pickle
import sys

import pytest

from emocause import EmocauseError, Explainer, ScriptWarning
from emocause.explainer import SHIPPED_DETECTORS
from emocause.psan import DEFAULT_MODEL, MODELS, parsing
from study.cdmrc.runs import file_hash
from study.harness.records import ROOT, load_record
from study.psan.comparisons import CANDIDATE_RUNS
from study.psan.samples import MESSAGES, SampleParses, sample_messages
from study.psan.scores import CHANCE, hits
from study.psan.scores import tested as recorded
from study.psan.shipped import RawMessages

TRAIN = "I missed the train because my alarm never went off."
REASON = "because my alarm never went off"


def test_a_verdict_and_its_clause_with_offsets(explainer):
    causal, plain, empty = explainer.explain_many([f"  😀 {TRAIN}", "Good morning, all!", " ... "])
    assert (causal.causal, plain.causal, empty.causal) == (True, False, False)
    assert causal.text[causal.clause.start : causal.clause.end] == causal.clause.text == REASON
    assert (empty.score, empty.clause, plain.clause) == (0, None, None)
    assert explainer.explain(causal.text).score == pytest.approx(causal.score, abs=1e-4)


def test_a_reason_at_the_end_of_a_long_text_is_found(explainer):
    found = explainer.explain("The shop opens at nine. " * 120 + TRAIN)
    assert found.causal
    assert found.text[found.clause.start : found.clause.end] == REASON
    assert "passage that scores highest" in found._repr_html_()


def test_bad_input_is_named(explainer):
    with pytest.raises(EmocauseError, match="use explain"):
        explainer.explain_many(TRAIN)
    with pytest.raises(EmocauseError, match="message 1 must be a string"):
        explainer.explain_many([TRAIN, float("nan")])
    with pytest.raises(EmocauseError, match="'psan'"):
        Explainer.load("en")
    with pytest.warns(ScriptWarning):
        explainer.explain("因为下雨，我们没有出门。")


def test_the_command_prints_an_object_a_message(cli, explainer, tmp_path):
    (tmp_path / "in.csv").write_text(f"Posts\nID;Message\n007;{TRAIN}\n8;\n")
    status, out, _ = cli("explain", tmp_path / "in.csv", "--text-column", "message")
    first, empty = map(json.loads, out.splitlines())
    assert (status, first["id"], first["causal"]) == (0, "007", True)
    assert first["clause"] == {"index": 1, "text": REASON, "start": 19, "end": 50}
    assert empty == {"id": "8", "text": "", "causal": False, "score": 0, "clause": None}


def test_only_psan_needs_the_parser(cli, explainer, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    parsing.parser.cache_clear()
    (tmp_path / "in.txt").write_text(TRAIN)
    assert cli("explain", tmp_path / "in.txt")[0] == 0
    status, out, err = cli("explain", tmp_path / "in.txt", "--model", "psan")
    assert (status, out) == (1, "")
    assert "conda install -c conda-forge spacy-model-en_core_web_sm" in err


@pytest.mark.parametrize("model", [DEFAULT_MODEL, pytest.param("psan", marks=pytest.mark.parser)])
def test_a_shipped_detector_still_gives_its_recorded_scores(explainer, model):
    found = Explainer.load(model).explain_many(each.text for each in sample_messages())
    (run,) = recorded([RawMessages(model)], "samples").runs
    assert [each.score for each in found] == pytest.approx(run["score"].tolist(), abs=0.01)


def run_that_made(model):
    kept = {ROOT / (job.configuration.weights or ""): job for job in CANDIDATE_RUNS.values()}
    return kept[SHIPPED_DETECTORS / model]


@pytest.mark.parametrize("model", MODELS)
def test_the_shipped_weights_are_those_that_were_chosen_and_measured(model):
    folder = SHIPPED_DETECTORS / model
    weights = file_hash(folder / "model.safetensors")
    assert load_record(run_that_made(model)).result["weights_sha256"] == weights
    assert load_record(RawMessages(model)).provenance["data_hashes"]["weights"] == weights
    assert sum(path.stat().st_size for path in folder.iterdir()) < 10e6


def test_the_news_was_read_by_the_shipped_default():
    weights = file_hash(SHIPPED_DETECTORS / DEFAULT_MODEL / "model.safetensors")
    news = RawMessages(DEFAULT_MODEL, "news")
    assert load_record(news).provenance["data_hashes"]["weights"] == weights


def test_the_default_is_the_best_candidate_on_development_data():
    scores = {c: recorded([c], "development") for c in CANDIDATE_RUNS.values()}
    pointing = [c for c, s in scores.items() if s.mean(hits) > s.guesses()[CHANCE].mean(hits)]
    assert max(pointing, key=lambda c: scores[c].mean()) == run_that_made(DEFAULT_MODEL)
    assert not any("test" in load_record(c).result["predictions"] for c in scores)


@pytest.mark.parametrize("job", [SampleParses(), *map(RawMessages, MODELS)], ids=lambda j: j.name)
def test_the_samples_are_those_that_were_recorded(job):
    assert load_record(job).provenance["data_hashes"][MESSAGES.name] == file_hash(MESSAGES)


def test_an_explainer_is_pickled_as_its_name(explainer):
    assert len(pickled := pickle.dumps(explainer)) < 200
    assert pickle.loads(pickled) is explainer  # which is what this fixture's `load` gives
