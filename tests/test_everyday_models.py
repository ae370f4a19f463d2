"""The shipped span model on typed text, and the records behind its figures."""

from dataclasses import replace

import pytest

from emocause import Extractor, Span
from emocause.extractor import MODEL_FOLDERS
from emocause.spans.scores import side, spans_match
from study.everyday import plan
from study.everyday.frames import recorded
from study.everyday.labels import label_hashes
from study.everyday.outcomes import Judged
from study.everyday.readings import BASELINES, weights_hash
from study.harness.records import load_record
from study.speed.timing import FIRST_RESULT, TIMINGS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I was not pleased, because the parcel came late.", [("anger", "the parcel came late")]),
        ("The refund came late, but I was not angry.", []),
        ("If the flight is cancelled, I will be upset.", []),
        (
            "I'm furious because the courier left my parcel in the rain.",
            [("anger", "the courier left my parcel in the rain")],
        ),
        ("Really frustrated with the slow delivery", [("anger", "the slow delivery")]),
        (
            "When I got the job offer, I was thrilled. But my dog died the same week, and I felt "
            "heartbroken.",
            [("happiness", "I got the job offer"), ("sadness", "my dog died the same week")],
        ),
        (
            "我拿到了录取通知书，特别开心。但是我的狗那周死了，我很伤心。",
            [("happiness", "我拿到了录取通知书"), ("sadness", "我的狗那周死了")],
        ),
        (
            "On hold for an hour &amp; a half, so annoyed",
            [("anger", "On hold for an hour &amp; a half")],
        ),
        (
            "The chart was wrong (Fig. 2b, c), which annoyed me.",
            [("anger", "The chart was wrong")],
        ),
    ],
)
def test_typed_cases(auto, text, expected):
    findings = auto.extract(text).findings
    assert [side(each.category) for each in findings] == [side(name) for name, _ in expected]
    for finding, (_, words) in zip(findings, expected, strict=True):
        assert spans_match(
            finding.cause, Span(words, text.index(words), text.index(words) + len(words))
        )
        assert all(text[span.start : span.end] == span.text for span in finding.spans)


@pytest.mark.parametrize("model", ["auto", "zh"])
def test_two_reasons_that_stand_side_by_side_are_parted(model):
    findings = Extractor.load(model).extract("等了两个小时，菜还是凉的，再也不点了！").findings
    assert [(each.category, each.cause.text) for each in findings] == [
        ("anger", "等了两个小时"),
        ("anger", "菜还是凉的"),
    ]


def test_the_records_are_of_the_shipped_weights():
    for job, model in zip(plan.TRAININGS, ("auto", "zh"), strict=True):
        assert load_record(job).result["weights_sha256"] in weights_hash(model).values()
    jobs = [*plan.EVERYDAY_JOBS, *plan.ADAPTATIONS, *plan.LONG_READINGS, *TIMINGS, FIRST_RESULT]
    hashes = [load_record(job).provenance["data_hashes"] for job in jobs]
    for model in ("auto", "zh", "en-novels", "zh-news"):
        [(key, digest)] = weights_hash(model).items()
        assert {each[key] for each in hashes if key in each} == {digest}
    assert sum(file.stat().st_size for file in MODEL_FOLDERS["auto"].iterdir()) < 20e6


def test_the_models_test_records_are_of_todays_labels():
    for job in (*plan.TESTS, *plan.QUESTIONS, *plan.WRITTEN_TESTS, *plan.ADAPTATIONS):
        if job.system not in BASELINES:  # which read only texts that have not changed since
            assert label_hashes().items() <= load_record(job).provenance["data_hashes"].items()


def test_the_shipped_model_still_finds_what_was_recorded(auto):
    before = recorded(plan.WRITTEN_TESTS[0])[::12]
    texts = [each.text for each in before]
    now = auto.extract_many([x.words() for x in texts], question=[x.question() for x in texts])
    same = [
        Judged(replace(then.text, findings=then.found), each.findings).wholly_right
        for then, each in zip(before, now, strict=True)
    ]
    assert sum(same) >= 0.9 * len(same)  # another processor rounds differently
