"""How findings on everyday text are scored, on cases that are worked by hand."""

from types import SimpleNamespace

import pandas as pd
import pytest

from emocause import Extractor, Finding, Span
from emocause.method.decoding import Decoder
from study.everyday import readings
from study.everyday.frames import calibration_bins
from study.everyday.labels import WRITTEN, LabelledText
from study.everyday.other_languages import ReviewReading, Sentence
from study.everyday.outcomes import Judged, measures
from study.everyday.readings import Reading


def text(labels, found):
    return Judged(LabelledText(WRITTEN, "", "test", labels, "en"), found)


def cause(category, start, end):
    return Finding(category, None, Span("", start, end))


def test_measures_of_a_worked_case():
    cue, cause, other = Span("", 0, 4), Span("", 10, 20), Span("", 30, 40)
    label = Finding("fear", cue, cause)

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
            "right": 3 / 5,
            "wholly right": 2 / 5,
        }
    )


@pytest.mark.parametrize(
    ("found", "right"),
    [
        ([cause("happiness", 0, 10), cause("sadness", 15, 40)], True),
        ([cause("happiness", 0, 4), cause("anger", 20, 30)], False),  # too little of a cause
        ([cause("anger", 0, 10), cause("happiness", 20, 30)], False),  # the sides are swapped
        ([cause("happiness", 0, 10), Finding("anger", Span("", 20, 30), None)], False),
        ([cause("happiness", 0, 10), cause("anger", 20, 30), cause("surprise", 32, 35)], False),
    ],
)
def test_a_text_is_right_with_its_sides_and_its_causes(found, right):
    assert text([cause("happiness", 0, 10), cause("anger", 20, 30)], found).right is right


def test_a_label_with_no_cause_needs_only_its_side():
    label = Finding("anger", Span("", 0, 4), None)
    assert text([label], [cause("fear", 0, 4)]).right
    assert not text([label], [cause("happiness", 0, 4)]).right


def test_the_calibration_error_weights_each_bin_by_its_findings():
    findings = pd.DataFrame({"score": [1.0, 0.9, 0.95, 0.2], "right": [True, False, True, True]})
    assert calibration_bins(findings)["error"].tolist() == pytest.approx(
        [0.8 / 4, (0.95 - 2 / 3) * 3 / 4]
    )


def test_a_target_is_found_inside_a_cause_on_its_side():
    words = "Good soup, bad bread"
    targets = {("soup", "happiness"), ("bread", "anger"), ("NULL", "anger")}
    found = [Finding(name, None, Span.within(words, 0, 20)) for name in ("happiness", "surprise")]
    assert Sentence(words, targets).counts(found) == [1, 1, 2, 1, 2]


@pytest.mark.corpus
def test_the_translated_sample_is_the_same_sentences_in_every_language():
    job = ReviewReading("auto", "M-ABSA", ("en", "fr"), 100, "dev")
    english, french = (
        [{side for _, side in x.targets} for x in job.sample(y)] for y in job.languages
    )
    assert sum(a == b for a, b in zip(english, french, strict=True)) >= 98
    assert sum(map(bool, english)) > 60


@pytest.mark.corpus
def test_a_native_reviews_targets_are_words_of_its_text():
    sample = ReviewReading("auto", "XABSA", ("fr",), 100, "dev").sample("fr")
    targets = [(words, each.text) for each in sample for words, _ in each.targets]
    assert all(words in whole for words, whole in targets)
    assert any(" " in words for words, _ in targets) and len(targets) > 30


@pytest.mark.parametrize("asked", [True, False])
def test_a_reading_gives_the_model_its_questions_only_if_asked(asked, monkeypatch, tmp_path):
    given = []

    def extract_many(texts, question, threshold):
        given.extend(filter(None, question or []))
        return [SimpleNamespace(findings=[]) for _ in texts]

    monkeypatch.setattr(Extractor, "load", lambda _: SimpleNamespace(extract_many=extract_many))
    monkeypatch.setattr(readings, "model_of", lambda _: SimpleNamespace(decoder=Decoder()))
    Reading("en-novels", None, "fresh test", asked).compute(tmp_path)
    assert bool(given) is asked
