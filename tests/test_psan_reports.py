import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from emocause import EmocauseError
from emocause.psan.store import load_detector
from study.harness.records import load_record, make_record
from study.psan import published, scores
from study.psan.configurations import ABLATIONS, BY_DEPTH, CANDIDATES, COMPARED, PSAN
from study.psan.corpora import Labelled, Parts, as_examples
from study.psan.glove import compare_with_glove
from study.psan.runs import DetectorRun, repeated
from study.psan.samples import parsed_message
from study.psan.scores import CHANCE, LAST, by_model, hits


def on_facebook(configuration, part="test"):
    return scores.tested(repeated(configuration), part)


@pytest.fixture
def two_messages(monkeypatch):
    labelled = [Labelled("we left because it rained", True), Labelled("we left", False)]
    examples = as_examples(labelled * 20, parse=False)
    monkeypatch.setattr("study.psan.runs.load_parts", lambda *_: Parts(*[examples] * 3))


def test_scores_agree_with_scikit_learn():
    model = on_facebook(PSAN)
    theirs = [
        precision_recall_fscore_support(run["causal"], run["score"] > 0.5, average="binary")[:3]
        for run in model.runs
    ]
    ours = [model.mean(each) for each in (scores.precision, scores.recall, scores.f1)]
    assert ours == pytest.approx(pd.DataFrame(theirs).mean().tolist())


def test_a_change_is_paired_by_message_and_widened_by_seeds():
    runs = on_facebook(PSAN).runs
    one, same = scores.Tested("a", runs[:1]), scores.Tested("b", runs[:1])
    assert one.level().high - one.level().low > 0.05
    assert (one.over(same).low, one.over(same).high) == (0, 0)
    seeds = scores.Tested("a", runs).over(scores.Tested("b", runs))
    assert seeds.low < seeds.value == 0 < seeds.high


def test_attention_counts_only_where_there_is_a_choice():
    run = {"units": [1, 2, 4, 3], "picked": [0, 0, 1, 2], "marked": [0, 0, 3, None]}
    model = scores.Tested("a", [pd.DataFrame(run)])
    assert (hits(model.runs[0])[1].sum(), model.mean(hits)) == (2, 0.5)
    assert [model.guesses()[rule].mean(hits) for rule in (CHANCE, LAST)] == [0.375, 0.5]


def test_published_figures_of_other_data_are_marked():
    table = published.figures()
    marked = table["note"].fillna("").str.startswith("not comparable")
    assert marked.tolist() == (table["corpus"] != "facebook").tolist()


def test_each_run_is_scored_at_its_best_development_epoch():
    model = on_facebook(PSAN, "development")
    histories = [load_record(job).result["history"] for job in repeated(PSAN)]
    best = pd.Series(max(epoch["development_f1"] for epoch in each) for each in histories)
    assert model.by_run().tolist() == pytest.approx(best.tolist())
    assert by_model({"PSAN": model})["F1"].item() == pytest.approx(best.mean())


def test_no_run_behind_a_verdict_on_the_gcn_has_saturated():
    for each in [PSAN, *ABLATIONS.values(), *BY_DEPTH.values()]:
        if each.settings.combine == "attention":
            assert max(run["on_message"].mean() for run in on_facebook(each).runs) < 0.9


def test_a_bad_parameter_of_a_notebook_is_named():
    for text in (" ", "word " * 101):
        with pytest.raises(EmocauseError, match="between 1 and 100 words"):
            parsed_message(text)


@pytest.mark.corpus
def test_a_classic_baseline_repeats_its_record(tmp_path):
    (job,) = repeated(COMPARED["Linear SVM"])
    make_record(job, tmp_path)
    new, old = load_record(job, tmp_path).result, load_record(job).result
    assert new["chosen"] == old["chosen"]
    assert job.headline(new) == job.headline(old)


def test_a_candidate_keeps_its_weights_and_reads_no_test_part(two_messages, tiny_encoder, tmp_path):
    small = {"encoder": tiny_encoder, "revision": None, "width": 16, "epochs": 1}
    candidate = CANDIDATES["Static vectors"].changed("kept", weights="detectors/mine", **small)
    make_record(job := DetectorRun(candidate, "facebook-raw", 1), tmp_path)
    assert list(load_record(job, tmp_path).result["predictions"]) == ["development"]
    assert load_detector(tmp_path / "models" / "mine").settings == candidate.settings


def test_training_with_a_users_glove_file(two_messages, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(
        "study.psan.glove.sweep", lambda jobs, runs, _: [make_record(job, runs) for job in jobs]
    )
    (tmp_path / "v.txt").write_text("because 1 0 2\nleft 0 1 -1\n")
    compare_with_glove(tmp_path / "v.txt", tmp_path, workers=1)
    assert "v.txt: mean test F1 1.0000" in capsys.readouterr().out
