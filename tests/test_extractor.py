import pickle
import warnings

import pandas as pd
import pytest

from emocause import EmocauseError, Extractor, Finding, ScriptWarning, Span
from emocause.cdmrc.model import ClauseModel
from emocause.extractor import SHIPPED_MODELS, model_of
from emocause.method.decoding import Decoder
from emocause.result import labelled_result
from emocause.text.build import build_document
from emocause.text.document import MAX_CHARACTERS

MIA = "Mia lost her passport, so she was terrified."


def links(result):
    return [(pair.emotion.text, pair.cause.text) for pair in result.pairs]


def test_english(english):
    result = english.extract(MIA)
    (pair,) = result.pairs
    assert links(result) == [("so she was terrified", "Mia lost her passport")]
    assert (pair.category, MIA[pair.emotion.start : pair.emotion.end]) == (
        "fear",
        pair.emotion.text,
    )
    assert result.to_dataframe().iloc[0].tolist() == [
        1,
        0,
        *links(result)[0],
        "fear",
        pair.score,
        *links(result)[0],
    ]


def test_two_findings_in_one_clause_are_two_rows():
    text = "Warm room but cold tea"
    found = [
        Finding("happiness", None, Span.within(text, 0, 9), 0.9),
        Finding("anger", None, Span.within(text, 14, 22), 0.75),
    ]
    result = labelled_result(build_document("", text).with_findings(found))
    frame = result.to_dataframe()
    assert frame[["cause", "category", "cause_words"]].values.tolist() == [
        [0, "happiness", "Warm room"],
        [0, "anger", "cold tea"],
    ]
    assert repr(result).splitlines() == [
        "Result(2 findings)",
        "  happiness  cue: -  cause: 'Warm room'  0.90",
        "  anger  cue: -  cause: 'cold tea'  0.75",
    ]


def test_a_question_is_one_for_all_or_one_for_each(english):
    assert english.extract(MIA, question=" Why?\n").to_dict()["question"] == "Why?"
    results = english.extract_many(["a", "b"], question=pd.Series(["Why?", None]))
    assert [each.question for each in results] == ["Why?", None]
    with pytest.raises(EmocauseError, match="2 texts and 1 questions"):
        english.extract_many(["a", "b"], question=["Why?"])
    with pytest.raises(EmocauseError, match="must be a string"):
        english.extract_many(["a"], question=[3])


def test_chinese_in_either_script_and_either_width(chinese):
    simplified = chinese.extract("儿子考上了大学，妈妈非常高兴。")
    assert links(simplified) == [("妈妈非常高兴", "儿子考上了大学")]
    assert simplified.pairs[0].category == "happiness"
    assert (
        chinese.extract("兒子考上了大學,媽媽非常高興.").pairs[0].score == simplified.pairs[0].score
    )


def test_a_list_is_one_document_already_cut(english):
    result = english.extract(["Mia lost her passport", "so she was terrified ."])
    assert result.pairs[0].score == english.extract(MIA).pairs[0].score
    assert [each.text for each in english.extract(["a, b", ""]).clauses] == ["a, b", ""]


def test_many_come_in_order_and_as_they_do_alone(english, samples):
    texts = [samples[1].text, "", MIA, samples[0].text]
    for text, result in zip(texts, english.extract_many(iter(texts)), strict=True):
        alone = english.extract(text)
        assert (result.text, links(result)) == (text, links(alone))
        assert [p.score for p in result.pairs] == pytest.approx(
            [p.score for p in alone.pairs], abs=1e-3
        )


@pytest.mark.parametrize("text", ["", " \n", [], "?!"])
def test_empty_text_gives_an_empty_result(english, text):
    result = english.extract(text)
    assert result.clauses == result.pairs == []
    assert result.to_dataframe().empty
    assert "No feeling" in result._repr_html_()


def test_text_without_emotion_gives_no_pair(english, chinese):
    assert not english.extract("The road is closed because of repairs, so use the bridge.").pairs
    assert not chinese.extract("因为道路施工，本路段暂时封闭，请车辆绕行。").pairs


@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_a_passage_keeps_its_pair_inside_a_long_text(english, separator):
    filler = [
        "The ferry leaves at six, and the crossing takes an hour.",
        "Tickets are sold at the kiosk by the gate.",
        "In winter the timetable changes, so there are two boats a day.",
        "The island has one school and a post office.",
        "Most of its houses were built of local stone.",
        "A footpath runs north, past the old quarry.",
        "Sheep graze on the hill, where the soil is thin.",
        "The library opens on Tuesdays, when the van comes.",
        "Tom measured the shelf and wrote the figure down.",
        "Water is piped from a reservoir, which lies above the village.",
        "The council meets in the hall once a month.",
        "She took the second turning, and parked by the wall.",
        "Letters are collected at noon.",
        "The lighthouse was automated in 1987, like the others on that coast.",
    ]
    text = separator.join([*filler[:7], MIA, *filler[7:]])
    assert links(english.extract(MIA))[0] in links(english.extract(text))


def test_a_paragraph_of_a_long_text_scores_as_it_does_alone(english, samples):
    def scores(result):
        return dict(zip(links(result), (pair.score for pair in result.pairs), strict=True))

    texts = [each.text for each in samples[:8]]
    alone = {k: v for result in english.extract_many(texts) for k, v in scores(result).items()}
    together = scores(english.extract("\n\n".join(texts)))
    assert len(alone) > 4
    assert {link: together[link] for link in alone} == pytest.approx(alone, abs=1e-3)


def test_a_cause_may_stand_in_the_paragraph_before(english):
    text = "Turn left. " * 20 + "\n\nThe airline lost her suitcase.\n\nShe was furious."
    assert ("She was furious", "The airline lost her suitcase") in links(english.extract(text))


def test_decoding_again_needs_no_encoder(english, samples, monkeypatch):
    result = english.extract(samples[1].text)
    monkeypatch.setattr(model_of(english).reader, "read", None)
    assert result.decode(threshold=1.0).pairs == []
    assert result.decode(threshold=1.0).decode() == result
    assert len(result.decode(threshold=0.0).pairs) > len(result.pairs)


def test_the_wrong_script_gets_a_warning_that_names_the_right_model(english, chinese):
    with pytest.warns(ScriptWarning, match="Chinese.*'zh'"):
        english.extract("她很难过。")
    with pytest.warns(ScriptWarning, match="English.*'en'"):
        chinese.extract(MIA)
    with pytest.warns(ScriptWarning, match="neither"):
        english.extract("Она была очень рада.")
    with warnings.catch_warnings(action="error", category=ScriptWarning):
        chinese.extract("我的 iPhone 坏了。")
        english.extract("We loved the food in 北京.")


def test_markup_stays_text(english):
    html = english.extract("<img src=x> cost $5, so I was furious at <b>$6")._repr_html_()
    assert 'class="cue' in html
    assert "<img" not in html and "<b>" not in html
    assert "&lt;img src=x&gt;" in html


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "string"),
        ([1], "string"),
        ("x" * (MAX_CHARACTERS + 1), "2,000,000"),
        (["x" * 4001], "4,000"),
    ],
    ids=["none", "numbers", "long text", "long clause"],
)
def test_bad_input_is_refused(english, text, message):
    with pytest.raises(EmocauseError, match=message):
        english.extract(text)


def test_a_string_is_not_taken_for_many_texts(english):
    with pytest.raises(EmocauseError, match="use extract"):
        english.extract_many(MIA)


def test_a_table_or_a_dict_is_refused(english):
    table = pd.DataFrame({"text": [MIA]})
    with pytest.raises(EmocauseError, match=r"one column, as in table\['text'\]"):
        english.extract_many(table)
    assert english.extract_many(table["text"])[0].text == MIA
    with pytest.raises(EmocauseError, match=r"not a dict; pass its .values"):
        english.extract_many({"id": MIA})


def test_a_threshold_that_the_strategy_lacks_gets_one_warning(english):
    with pytest.warns(UserWarning, match="'union' has no threshold") as caught:
        result, _ = english.extract_many([MIA, MIA], strategy="union", threshold=0.9)
    assert len(caught) == 1
    with pytest.warns(UserWarning, match="'e-c' has no threshold"):
        result.decode(strategy="e-c", threshold=0.9)
    with warnings.catch_warnings(action="error"):
        result.decode(strategy="harmonic", threshold=0.9).decode(strategy="union")


def test_a_shipped_model_is_pickled_as_its_name(english, monkeypatch):
    asked, pickled = [], pickle.dumps(english)
    stand_in = Extractor(model_of(english))
    monkeypatch.setattr(Extractor, "load", lambda name, **_: asked.append(name) or stand_in)
    assert pickle.loads(pickled) is pickle.loads(pickled) is stand_in
    assert asked == ["en-novels"]
    assert len(pickled) < 500


def test_a_saved_model_is_pickled_as_its_folder(tiny_reader, tmp_path, monkeypatch):
    for seed in (0, 1):  # the second replaces the first
        monkeypatch.chdir(tmp_path)
        ClauseModel(tiny_reader(seed), Decoder(threshold=0)).save(tmp_path / "mine", {})
        extractor = Extractor.load("mine")
        monkeypatch.chdir(tmp_path.parent)
        result = pickle.loads(pickle.dumps(extractor)).extract(MIA)
        assert result.pairs and result.model == "mine"
        assert pickle.loads(pickle.dumps(result)) == extractor.extract(MIA)


def test_a_missing_or_damaged_model_says_so(tmp_path):
    with pytest.raises(EmocauseError, match="'en', 'zh' or a model's folder"):
        Extractor.load("fr")
    (tmp_path / "model.json").write_bytes(
        (SHIPPED_MODELS / "en-novels" / "model.json").read_bytes()
    )
    with pytest.raises(EmocauseError, match="damaged or incomplete"):
        Extractor.load(tmp_path)
