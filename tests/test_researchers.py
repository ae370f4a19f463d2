import json
import subprocess
import sys

import jupytext
import pandas as pd
import pytest
from scipy import stats

import study
from emocause import EmocauseError
from emocause.text.document import Document, Label
from study.__main__ import main
from study.cdmrc import corpora
from study.cdmrc.runs import TrainingRun
from study.harness.notebooks import sources
from study.harness.records import ROOT, load_record, read_record
from study.researchers import our_systems
from study.researchers.toy import ToyRun, recorded_toy_scores, toy_hash


@pytest.fixture
def two_documents(monkeypatch):
    """Every split tests these."""
    test = [
        Document.from_clauses("7", ["it rained", "she was sad", "we left"], [Label(1, 0)]),
        Document.from_clauses("8", ["he won", "he was glad"], [Label(1, 0), Label(1, 1)]),
    ]
    split = corpora.Split([], test[:1], test, [])
    monkeypatch.setattr(corpora, "load_split", lambda *which: corpora.check_split(*which) or split)


def frame(name, values, benchmark="en10"):
    splits = range(1, len(values) + 1)
    return pd.DataFrame(
        {"benchmark": benchmark, "system": name, "split": splits, "pair F1": values}
    )


def test_importing_study_imports_nothing_heavy():
    program = "import study, sys; print('pandas' in sys.modules, 'compare' in dir(study))"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "lib", text=True)
    assert printed.split() == ["False", "True"]


def test_the_page_lists_every_name_on_offer():
    page = (ROOT / "docs" / "researchers.md").read_text("utf-8")
    assert [name for name in study.__all__ if f"| `{name}(" not in page] == []
    assert all(callable(getattr(study, name)) for name in study.__all__)


def test_predictions_are_scored_split_by_split(two_documents):
    predictions = {3: {"7": [], "8": []}, 2: {"7": [(1, 0), [1, 0]], "8": [(0, 0)]}}
    scores = study.score_predictions("en10", predictions, name="new")
    assert scores[["system", "split"]].to_numpy().tolist() == [["new", 2], ["new", 3]]
    measured = scores[["pair P", "pair R", "pair F1", "cause P", "emotion R"]].to_numpy().tolist()
    assert measured == [[1 / 2, 1 / 3, 2 / 5, 1, 1 / 2], [0] * 5]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({1: {"7": []}}, "split 1: no prediction for 1 .* '8'"),
        ({1: {"7": [], "8": [], "9": []}}, "no test document has the id '9'"),
        ({1: {7: [], 8: []}}, "id 7; ids are strings"),
        ({1: {"7": [(3, 0)], "8": []}}, r"document '7': the pair \(3, 0\) points outside"),
        ({1: {"7": [(1, -1)], "8": []}}, "points outside"),
        ({1: {"7": (1, 0), "8": []}}, "document '7': give a list of pairs"),
        ({1: {"7": [(1.5, 0)], "8": []}}, "whole numbers"),
        ({1: [[], []]}, "give a dict"),
        ({0: {}}, "splits 1 to 10, not 0"),
        ({}, "give predictions as"),
    ],
)
def test_bad_predictions_are_refused_by_name(two_documents, predictions, message):
    with pytest.raises(EmocauseError, match=message):
        study.score_predictions("en10", predictions)


def test_every_split_is_exported(two_documents, tmp_path):
    study.export_splits("zh20", tmp_path)
    assert len(list(tmp_path.glob("*/*.jsonl"))) == 60
    lines = {path.stem: path.read_text().splitlines() for path in (tmp_path / "20").iterdir()}
    ids = {part: [json.loads(line)["id"] for line in each] for part, each in lines.items()}
    assert ids == {"training": [], "development": ["7"], "test": ["7", "8"]}
    main(["export", "zh20", "20", "development", str(tmp_path / "one.jsonl")])
    assert (tmp_path / "one.jsonl").read_text().splitlines() == lines["development"]


def test_a_comparison_is_paired_by_split_and_corrected():
    scores = pd.concat([frame("a", [0.6, 0.3, 0.9]), frame("b", [0.5, 0.1, 0.6])[::-1]])
    difference, error = study.compare(scores, "a", "b"), 0.1 * (1 / 3 + 1 / 8) ** 0.5
    assert difference.value == pytest.approx(0.2)
    assert difference.p == pytest.approx(2 * stats.t.sf(0.2 / error, 2))


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([frame("a", [0.1, 0.2])], "no system 'b'; they have a"),
        ([frame("a", [0.1, 0.2]), frame("b", [0.1, 0.2, 0.3])], r"has the splits \[3\]"),
        ([frame("a", [0.1, 0.2]), frame("b", [0.1, 0.2], "zh10")], "mix en10 and zh10"),
        ([frame("a", [0.1, 0.2]), *[frame("b", [0.1, 0.2])] * 2], "'b' has a split twice"),
        ([frame("a", [0.1]), frame("b", [0.2])], "two splits or more"),
    ],
)
def test_an_unsound_comparison_is_refused(frames, message):
    with pytest.raises(EmocauseError, match=message):
        study.compare(pd.concat(frames), "a", "b")


def test_a_recorded_variant_is_read_and_not_trained(monkeypatch):
    monkeypatch.delattr(our_systems, "make_record")

    def f1(*names, **changes):
        return study.run_configuration("zh10", *names, splits=[2], **changes)["pair F1"].item()

    assert f1(alpha=0.3) == f1("alpha-0.3") != f1()
    assert f1("inter-ec") != f1("rankcp")  # their settings are the same


def test_a_new_variant_is_trained_once_with_its_change(
    samples, tiny_encoder, tmp_path, monkeypatch
):
    split = corpora.Split(samples[:8], samples[8:10], samples[10:14], [])
    monkeypatch.setattr(TrainingRun, "load_split", lambda _: split)
    monkeypatch.setattr(TrainingRun, "prepare", lambda _: None)
    monkeypatch.chdir(tiny_encoder)
    changes = {"encoder": ".", "revision": None, "layer": 2, "epochs": 1, "threshold": 0}
    scores = study.run_configuration("en10", splits=[4], folder=tmp_path / "runs", **changes)
    assert scores["split"].tolist() == [4]
    assert scores["system"][0].startswith("one-pass, encoder=., epochs=1")
    (path,) = (tmp_path / "runs").rglob("*.json.gz")
    assert len(read_record(path).result["history"]) == 1

    monkeypatch.delattr(our_systems, "make_record")
    again = study.run_configuration("en10", splits=[4], folder=tmp_path / "runs", **changes)
    assert again.equals(scores)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"benchmark": "en"}, "choose from zh10, zh20, en10"),
        ({"configuration": "two-pass"}, "choose from .*one-pass"),
        ({"alfa": 0.3}, "no setting 'alfa'; choose from .*alpha"),
        ({"seed": 3}, "no setting 'seed'"),
        ({"alpha": "0.3"}, "alpha must be float"),
        ({"style": "who"}, "style must be 'find' or"),
        ({"threshold": 2}, "between 0 and 1"),
        ({"splits": [1, 11]}, "not 11"),
    ],
)
def test_a_bad_variant_is_refused_before_any_work(arguments, message, monkeypatch):
    monkeypatch.delattr(our_systems, "load_run")
    monkeypatch.delattr(our_systems, "make_record")
    with pytest.raises(EmocauseError, match=message):
        study.run_configuration(**{"benchmark": "en10"} | arguments)


@pytest.mark.parametrize("benchmark", corpora.BENCHMARKS)
def test_the_toys_record_is_of_the_notebooks_code(benchmark):
    assert load_record(ToyRun(benchmark)).provenance["data_hashes"]["toy"] == toy_hash()


@pytest.mark.corpus
def test_the_notebook_gives_the_recorded_scores_on_the_real_benchmark(tmp_path):
    names = {}
    for cell in jupytext.read(sources()["10"]).cells:
        if cell.cell_type == "code" and "mine" not in names:
            exec(cell.source, names)
            names |= {"benchmark": "en10", "use_corpus": True, "export_to": tmp_path}
    assert names["mine"].equals(recorded_toy_scores("en10"))
    assert len((tmp_path / "en10" / "10" / "test.jsonl").read_text().splitlines()) == len(
        names["splits"][10].test
    )
