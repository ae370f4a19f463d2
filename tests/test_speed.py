from concurrent.futures import ThreadPoolExecutor

import pytest

from study.everyday.sources import source_texts
from study.harness.records import Outcome, make_record
from study.speed import timing
from study.speed.contenders import Contender
from study.speed.frames import rounds_frame, speed_table
from study.speed.timing import Timing


def test_a_contender_is_rated_over_all_its_rounds(tmp_path, monkeypatch):
    rows = [
        {"cpu_seconds": [1, 4], "peak_megabytes": 9, "agreement": 0.5},
        {"cpu_seconds": [2, 2], "peak_megabytes": 8},
    ]
    monkeypatch.setattr(Timing, "compute", lambda *_: Outcome({"contenders": rows}))
    job = Timing("English answers", (Contender("new"), Contender("new", "float32")), 30)
    make_record(job, tmp_path)
    table = speed_table(rounds_frame([job], tmp_path))
    assert table.iloc[:, 1:6].fillna(-1).to_numpy().tolist() == [
        ["new", "int8", 12, 9, 0.5],
        ["new", "float32", 15, 8, -1],
    ]


def test_contenders_take_turns_on_the_same_new_texts(tmp_path, monkeypatch):
    turns = []

    def timed(contender, texts, labelled):
        turns.append((contender.model, texts))
        return len(texts), []

    monkeypatch.setattr(timing, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(timing, "texts_of", lambda _: (list(range(100)), []))
    monkeypatch.setattr(Contender, "timed", timed)
    job = Timing("English answers", (Contender("a"), Contender("b")), 2)
    rows = job.compute(tmp_path).result["contenders"]
    assert turns[2:6] == [("b", [4, 5]), ("a", [4, 5]), ("a", [6, 7]), ("b", [6, 7])]
    assert [row["cpu_seconds"] for row in rows] == [[2] * timing.ROUNDS] * 2  # less the warm-up


@pytest.mark.corpus
def test_the_short_answers_are_distinct_development_texts_of_every_source(monkeypatch):
    monkeypatch.setitem(timing.SOURCES_OF, "English answers", ("x-ci", "cesamard"))
    texts = set(timing.texts_of("English answers")[0][:40])
    assert max(map(len, texts)) <= timing.MOST_CHARACTERS
    for name in ("x-ci", "cesamard"):
        parts = [each.part for each in source_texts(name).values() if each.text in texts]
        assert parts == ["development"] * 20
