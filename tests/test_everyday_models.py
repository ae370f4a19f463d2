"""The shipped span models on typed text, and the labels and records behind them."""

import warnings

import pytest

from emocause import EmocauseError, Extractor, Finding, ScriptWarning, Span, train
from emocause.extractor import SHIPPED_MODELS
from emocause.spans.scores import side, spans_match
from emocause.text.document import CATEGORIES, LANGUAGES
from study.everyday.labels import WRITTEN, LabelledText, label_hashes, labelled_texts
from study.everyday.outcomes import Judged, judged, measures
from study.everyday.plan import everyday_jobs
from study.everyday.readings import HeldOutReading, weights_hash
from study.everyday.sources import SOURCES, held_out_hashes, source_texts
from study.everyday.span_runs import everyday_run
from study.harness.records import load_record


@pytest.fixture(scope="module")
def auto():
    return Extractor.load("auto")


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
            "等了两个小时，菜还是凉的，再也不点了！",
            [("anger", "等了两个小时"), ("anger", "菜还是凉的")],
        ),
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


def test_auto_reads_each_text_with_the_model_for_its_script(auto):
    texts = ["送餐太慢了", "Очень плохо", "The soup was cold", ""]
    with pytest.warns(ScriptWarning, match="not read"):
        results = auto.extract_many(texts)
    assert [each.text for each in results] == texts
    assert [each.model for each in results] == ["zh", None, "en", "en"]
    assert [bool(each.warning) for each in results] == [False, True, False, False]
    assert [bool(each.findings) for each in results] == [True, False, True, False]


def test_a_named_model_marks_text_in_another_script(english):
    with warnings.catch_warnings(action="ignore"):
        assert "Chinese" in english.extract("送餐太慢了").warning


def test_auto_cannot_be_trained_further(tmp_path):
    samples = SHIPPED_MODELS.parent / "samples" / "en.jsonl"
    with pytest.raises(EmocauseError, match="name one of them"):
        train(samples, start_from="auto", output=tmp_path / "model")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_records_are_of_the_shipped_weights(language):
    [(name, digest)] = weights_hash(language).items()
    assert load_record(everyday_run(language)).result["weights_sha256"] == digest
    recorded = [load_record(job).provenance["data_hashes"] for job in everyday_jobs()]
    for key, value in ({name: digest} | label_hashes(language)).items():
        assert {each[key] for each in recorded if key in each} == {value}
    assert sum(file.stat().st_size for file in (SHIPPED_MODELS / language).iterdir()) < 15e6


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_model_still_finds_what_was_recorded(auto, language):
    texts, result = (
        labelled_texts(language, "behaviour")[:40],
        load_record(HeldOutReading("everyday", language)).result,
    )
    recorded = judged(texts, result["found"], result["threshold"])
    now = auto.extract_many([each.words() for each in texts])
    same = [
        Judged(LabelledText(WRITTEN, "", "behaviour", then.found), each.findings).wholly_right
        for then, each in zip(recorded, now, strict=True)
    ]
    assert sum(same) >= 37  # another processor rounds differently


@pytest.mark.corpus
@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_point_into_their_texts_and_training_holds_no_held_out_one(language):
    barred = held_out_hashes(language)
    for each in labelled_texts(language):
        assert all(
            0 <= s.start < s.end <= len(each.words()) for f in each.findings for s in f.spans
        )
        assert all(finding.category in CATEGORIES for finding in each.findings)
        if each.use in ("training", "uncertain"):
            assert each.sha256 not in barred
        elif each.source != WRITTEN:
            part = source_texts(each.source)[each.sha256].part
            assert part == {"second": "test", "adaptation": "training"}.get(each.use, each.use)
            assert each.use != "development" or not SOURCES[each.source].test_only


def test_measures_of_a_worked_case():
    cue, cause, other = Span("", 0, 4), Span("", 10, 20), Span("", 30, 40)
    label = Finding("fear", cue, cause)

    def text(labels, found):
        return Judged(LabelledText(WRITTEN, "", "test", labels), found)

    texts = [
        text([label], [Finding("anger", cue, Span("", 10, 15))]),  # half the cause, on its side
        text([label], [Finding("fear", None, cause)]),
        text([label], []),
        text([], [Finding("anger", None, other)]),
        text([], []),
    ]
    assert measures(texts) == pytest.approx(
        {
            "cause F1": 2 / 3,
            "strict cause F1": 1 / 3,
            "cue F1": 1 / 2,
            "feelings found": 2 / 3,
            "false alarms": 1 / 2,
            "wholly right": 2 / 5,
        }
    )
