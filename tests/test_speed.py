import json
import subprocess
import sys

import pytest

from study.everyday.sources import source_texts
from study.harness.records import ROOT, Outcome, make_record
from study.speed import frames as speed_frames
from study.speed import short_answers
from study.speed.first_result import FirstResult
from study.speed.short_answers import ShortAnswers


def record_with(result, job, folder, monkeypatch):
    monkeypatch.setattr(type(job), "compute", lambda *_: Outcome(result))
    make_record(job, folder)


def test_short_answers_are_rated_over_all_rounds(tmp_path, monkeypatch):
    for new, old in (("en", "en-novels"), ("zh", "zh-news")):
        rounds = [{"texts": 30, "cpu_seconds": {new: each, old: 2}} for each in (1, 4)]
        result = {"rounds": rounds, "peak_megabytes": {new: 9, old: 8}, "median_characters": 50}
        record_with(result, ShortAnswers(new), tmp_path, monkeypatch)
    table = speed_frames.short_answers_table(speed_frames.rounds_frame(tmp_path))
    assert table.iloc[2:, :5].astype(object).fillna("").to_numpy().tolist() == [
        ["zh", 12, 0.8, "0.50 to 2.00", 9],
        ["zh-news", 15, "", "", 8],
    ]


def test_the_first_result_counts_with_its_medians(tmp_path, monkeypatch):
    starts = [{"imports": a, "beyond": b} for a, b in ((3, 9), (2, 1), (30, 0.5))]
    for model in ("en", "zh"):
        record_with({"cpu_seconds": starts}, FirstResult(model), tmp_path, monkeypatch)
    assert speed_frames.first_result_table(tmp_path).iloc[0, :5].tolist() == ["en", 4, 3, 1, "25%"]


def test_the_stopwatch_lists_a_commands_modules_and_then_imports_them_first(tmp_path):
    listing = tmp_path / "modules"
    command = [sys.executable, "-m", "study.speed.stopwatch", listing, "extract", "absent.txt"]

    def start():
        return subprocess.run([*command, "--model", "en"], cwd=ROOT / "lib", capture_output=True)

    first = start()
    assert first.returncode == 1  # the command's own
    assert json.loads(first.stdout).keys() == {"imports", "beyond"}
    assert "emocause.files.inputs" in listing.read_text().split()  # imported inside the command
    listing.write_text("this")  # a module that prints as it is imported
    assert b"Zen of Python" in start().stdout


@pytest.mark.corpus
def test_the_short_answers_are_distinct_development_texts_of_every_source(monkeypatch):
    monkeypatch.setitem(short_answers.SOURCES_OF, "en", ("x-ci", "cesamard"))
    texts = set(short_answers.short_answers("en", 40))
    assert max(map(len, texts)) <= short_answers.MOST_CHARACTERS
    for name in ("x-ci", "cesamard"):
        parts = [each.part for each in source_texts(name).values() if each.text in texts]
        assert parts == ["development"] * 20
