"""The notebooks that draw the records of `--retrain --profile paper`, on stand-in records."""

import gzip
import json
import random
from dataclasses import asdict

import jupytext
import pandas as pd
import pytest

from emocause import EmocauseError
from study.cdmrc import ablations, profiles, scored
from study.cdmrc.configurations import HARMONIC
from study.cdmrc.corpora import Split
from study.cdmrc.reports import systems
from study.cdmrc.runs import TrainingRun, load_run, on_every_split
from study.harness import output
from study.harness.notebooks import sources
from study.harness.records import COMMITTED_RUNS
from study.plan import FINE_TUNED, all_jobs


def write_stand_ins(jobs, folder):
    """Each is a real record of a small cross reader, cut down to its own few test documents."""
    record = json.loads(gzip.decompress(FINE_TUNED[0].path(COMMITTED_RUNS).read_bytes()))
    test = record["result"]["predictions"]["test"]
    for job in jobs:
        rows = random.Random(job.name).sample(test["rows"], 12)
        result = record["result"] | {"predictions": {"test": test | {"rows": rows}}}
        content = json.dumps(record | {"job": asdict(job), "result": result})
        job.path(folder).parent.mkdir(parents=True, exist_ok=True)
        job.path(folder).write_bytes(gzip.compress(content.encode()))


def run_cells(number, **parameters):
    names = {}
    for cell in jupytext.read(sources()[number]).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
        if "parameters" in cell.metadata.get("tags", []):
            names |= parameters
    return names


@pytest.fixture
def retrained(tmp_path, monkeypatch):
    """The folder in which the paper profile's records are sought, and tables are saved."""
    monkeypatch.setattr(profiles, "RETRAINED", tmp_path)
    monkeypatch.setenv(output.OUTPUT_VARIABLE, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("number", "table", "row", "column", "variant"),
    [
        ("04", "table02_chinese_ten_folds", "Cross reader, harmonic", "pair F1", ablations.FULL),
        ("05", "table05_ablations", "Without the consistent loss", "F1", ablations.BY_ALPHA[0.0]),
        ("05", "table06_templates", "where", "F1", ablations.BY_STYLE["where"]),
        ("06", "figure5_alpha", 0.3, "pair F1", ablations.BY_ALPHA[0.3]),
    ],
)
def test_a_notebook_draws_what_retraining_it_makes(number, table, row, column, variant, retrained):
    write_stand_ins(all_jobs("paper", number), retrained / "runs")
    run_cells(number, profile="paper")

    jobs = on_every_split(ablations.at_paper_settings(variant), "zh10")
    tests = [load_run(job, retrained / "runs").predictions["test"] for job in jobs]
    expected = sum(scored.score(test, HARMONIC).pair.f1 for test in tests) / len(tests)
    saved = pd.read_csv(retrained / output.TABLES / f"cdmrc_{table}.csv")
    assert saved[column][saved.eq(row).iloc[:, :2].any(axis=1)].item() == round(expected, 4)
    assert any((retrained / output.FIGURES).iterdir())


def test_the_training_notebook_trains_as_it_is_set(retrained, tiny_reader, samples, monkeypatch):
    """The samples stand in for the benchmark's split, and a tiny encoder for its own."""
    jobs = []

    def tiny(job, _split):
        jobs.append(job)
        return tiny_reader(style=job.configuration.model.style)

    split = Split(samples[:32], samples[32:36], samples[36:], [])
    monkeypatch.setattr(TrainingRun, "load_split", lambda _job: split)
    monkeypatch.setattr(TrainingRun, "new_model", tiny)
    write_stand_ins(all_jobs("paper", "03"), retrained / "runs")
    names = run_cells("03", benchmark="en10", split=2, alpha=0, template="phrase", profile="paper")

    (job,) = jobs
    assert (job.benchmark, job.split, job.configuration.model.style) == ("en10", 2, "phrase")
    yours, recorded = (
        history[0].losses["consistent_loss"] for history, _ in names["runs"].values()
    )
    assert yours == 0 < recorded  # with α = 0 there is no pseudo query
    slowest = load_run(FINE_TUNED[0]).provenance["wall_seconds"]
    assert set(names["cost"]["most seconds"]) == {round(slowest)}


def test_the_paper_profile_is_read_from_the_folder_that_is_named(retrained, monkeypatch):
    job = profiles.benchmark_runs("en10", "paper")[0]
    write_stand_ins([job], named := retrained / "elsewhere")
    monkeypatch.setenv("EMOCAUSE_RUNS", str(named))
    assert profiles.folder_of(job, "paper") == named
    assert profiles.as_begun(job, named) == job
    assert load_run(FINE_TUNED[0]).history and systems.of_runs(FINE_TUNED[:1]).splits


def test_missing_records_and_unknown_profiles_are_named(retrained):
    job = profiles.benchmark_runs("en10", "paper")[0]
    with pytest.raises(EmocauseError, match=r"paper/en10-01.*--retrain --profile paper"):
        profiles.folder_of(job, "paper")
    with pytest.raises(EmocauseError, match="laptop or paper"):
        profiles.folder_of(job, "Paper")
