"""What a release stored must open in every later one. These fixtures are never rewritten."""

import gzip
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from emocause import EmocauseError, Extractor, Finding, Span
from emocause.files.inputs import InputFile
from emocause.method.metrics import Score
from emocause.text.document import Label
from study.__main__ import main
from study.cdmrc.profiles import as_begun
from study.cdmrc.runs import load_run
from study.cdmrc.scored import score
from study.harness.records import load_record, read_record
from study.plan import CROSS_ON_SAMPLES, all_jobs, jobs_named

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("version", [1, 2])
def test_model_versions(version, tmp_path):
    """Their weights follow a repeating pattern, which is why they zip so small."""
    with zipfile.ZipFile(FIXTURES / f"model_v{version}.zip") as archive:
        archive.extractall(tmp_path)
    extractor = Extractor.load(tmp_path)
    pairs = extractor.extract("Mia lost her passport, so she was terrified.").pairs
    assert extractor.categories == ("fear", "joy")
    assert [pair.score for pair in pairs] == pytest.approx([0.4876, 0.7045, 0.336, 0.553], abs=1e-3)


def test_model_version_3(tmp_path):
    """A span model with LoRA, whose weights follow a pattern too."""
    with zipfile.ZipFile(FIXTURES / "model_v3.zip") as archive:
        archive.extractall(tmp_path)
    result = Extractor.load(tmp_path, float32=True).extract(
        "Mia lost her passport, so she was terrified."
    )
    assert [(x.category, *(span.text for span in x.spans)) for x in result.findings] == [
        ("fear", "Mia lost her"),
        ("joy", "she was", ", so"),
        ("joy", "she was"),
        ("joy", "terrified."),
    ]
    scores = [each.score for each in result.findings]
    assert scores == pytest.approx([0.7725, 0.5527, 0.909, 0.9458], abs=1e-3)


def test_model_version_4(tmp_path):
    """A calibrated span model that reads questions, with patterned weights."""
    with zipfile.ZipFile(FIXTURES / "model_v4.zip") as archive:
        archive.extractall(tmp_path)
    result = Extractor.load(tmp_path, float32=True).extract(
        "Mia lost her <b>passport</b>\nShe was terrified.", question="Why?"
    )
    assert [(x.category, *(span.text for span in x.spans)) for x in result.findings] == [
        ("joy", "lost"),
        ("fear", "her"),
        ("joy", "her", "terrified."),
        ("joy", "She was"),
    ]
    assert [each.score for each in result.findings] == pytest.approx(
        [0.4856, 0.5943, 0.6421, 0.6237], abs=1e-3
    )


def test_a_model_from_a_later_release_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(EmocauseError, match="upgrade"):
        Extractor.load(tmp_path)


@pytest.mark.parametrize("name", ["documents_v1.jsonl", "pairs_v1.csv"])
def test_documents_version_1(name):
    assert [
        (each.id, each.texts, each.labels) for each in InputFile(FIXTURES / name).labelled()
    ] == [
        ("a", ("Mia lost her passport", "so she was terrified"), (Label(1, 0, "fear"),)),
        ("b", ("=The shop opens at nine",), ()),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "documents_v2.jsonl",
        "findings_v2.csv",
        "findings_v2.xlsx",
        "findings_v3.csv",
        "findings_v3.xlsx",
    ],
)
def test_documents_with_findings(name):
    first, second = InputFile(FIXTURES / name).labelled_rows()
    assert first.document.findings == (
        Finding("fear", Span("terrified", 34, 43), Span("lost her passport", 4, 21), 0.7711),
    )
    assert (first.id, first.checked, first.other_columns) == ("007", True, {"team": "red"})
    assert (first.document.labels, first.edited) == ((Label(1, 0, "fear"),), False)
    assert (second.document.text, second.document.findings) == ("=Привет", ())
    assert (second.checked, second.warning) == (False, "no model reads this script")


@pytest.mark.parametrize("version", [1, 2])
def test_record_versions(version, tmp_path):
    CROSS_ON_SAMPLES.path(tmp_path).parent.mkdir()
    shutil.copy(FIXTURES / f"record_v{version}.json.gz", CROSS_ON_SAMPLES.path(tmp_path))
    run = load_run(CROSS_ON_SAMPLES, tmp_path)
    assert (run.chosen_epoch, len(run.history)) == (9, 10)
    assert score(run.predictions["test"], run.decoder).pair == Score(3, 5, 9)


@pytest.fixture
def former_runs(tmp_path):
    """The job part of one record of each kind in format 1. A result holds only its file's name."""
    for name, job in json.loads(gzip.decompress((FIXTURES / "jobs_v1.json.gz").read_bytes())):
        content = {"format_version": 1, "job": job, "provenance": {}, "result": {"name": name}}
        (path := tmp_path / f"{name}.json.gz").parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps(content).encode()))
    return tmp_path


def test_every_kind_of_job_in_record_version_1(former_runs):
    jobs = [as_begun(job, former_runs) for job in {*all_jobs(), *all_jobs("paper")}]
    records = [load_record(job, former_runs) for job in jobs if job.path(former_runs).exists()]
    found = {former_runs / f"{each.result['name']}.json.gz" for each in records}
    # An experiment that is gone has no job, and its record is opened by its path.
    gone = set(former_runs.rglob("*.json.gz")) - found
    assert {path.parent.name for path in gone} <= {"paper-1", "unsegmented-1"}
    assert all(read_record(path).result["name"] in path.as_posix() for path in gone)


def test_an_upgraded_record_still_refuses_other_settings(former_runs):
    (job,) = jobs_named(["isml/en10-01"])
    for change in ({"epochs": 9}, {"baseline": "rankcp"}, {"parts": "no test"}):
        other = replace(job, configuration=job.configuration.changed("isml", **change))
        with pytest.raises(EmocauseError, match="other settings"):
            load_record(other, former_runs)


def test_a_paper_profile_begun_with_alternating_segments_goes_on_so(former_runs, monkeypatch):
    monkeypatch.setenv("EMOCAUSE_RUNS", str(former_runs))
    main(["run", "paper/en10-01"])
    (job,) = jobs_named(["paper/en10-02"])
    assert job.configuration.model.segments == "all A"
    assert as_begun(job, former_runs).configuration.model.segments == "alternating"
