import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from emocause import EmocauseError
from study.harness.records import make_record
from study.psan import scores, zuo_2020
from study.psan.comparisons import CORPORA, compared
from study.psan.configurations import ABLATIONS, BY_DEPTH, PSAN
from study.psan.frames import by_epoch, by_model, by_run, models_on, on_facebook
from study.psan.glove import compare_with_glove
from study.psan.message_corpora import Labelled, Parts, as_examples
from study.psan.picking import CHANCE, LAST, guesses, has_a_choice, hits
from study.psan.runs import DetectorRun
from study.psan.samples import parsed_message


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
    assert (has_a_choice(model.runs[0]).sum(), model.mean(hits)) == (2, 0.5)
    assert [guesses(model)[rule].mean(hits) for rule in (CHANCE, LAST)] == [0.375, 0.5]


def test_published_figures_of_other_data_are_marked():
    for corpus in CORPORA:
        marked = zuo_2020.frame(corpus)["note"].str.startswith("not comparable")
        assert set(marked) == {corpus != "facebook"}


def test_the_frames_agree_with_each_other():
    models = {"PSAN": on_facebook(PSAN, "development")}
    best = by_epoch(compared("facebook")).groupby(["model", "seed"])["development_f1"].max()
    assert by_run(models)["F1"].tolist() == pytest.approx(best["PSAN"].tolist())
    assert by_model(models)["F1"].item() == pytest.approx(best["PSAN"].mean())


def test_no_run_behind_a_verdict_on_the_gcn_has_saturated():
    for each in [PSAN, *ABLATIONS.values(), *BY_DEPTH.values()]:
        if each.settings.combine == "attention":
            assert max(run["on_message"].mean() for run in on_facebook(each).runs) < 0.9


def test_a_bad_parameter_of_a_notebook_is_named():
    with pytest.raises(EmocauseError, match="facebook, because, news"):
        models_on("pdtb")
    for text in (" ", "word " * 101):
        with pytest.raises(EmocauseError, match="between 1 and 100 words"):
            parsed_message(text)


def test_training_with_a_users_glove_file(tmp_path, monkeypatch, capsys):
    labelled = [Labelled("we left because it rained", True), Labelled("we left", False)]
    examples = as_examples(labelled * 20, parse=False)
    monkeypatch.setattr(DetectorRun, "load_parts", lambda _: Parts(examples, examples, examples))
    monkeypatch.setattr(
        "study.psan.glove.sweep", lambda jobs, runs, _: [make_record(job, runs) for job in jobs]
    )
    (tmp_path / "v.txt").write_text("because 1 0 2\nleft 0 1 -1\n")
    compare_with_glove(tmp_path / "v.txt", tmp_path, workers=1)
    assert "v.txt: mean test F1 1.0000" in capsys.readouterr().out
