"""The default model on other languages, on questions and on markup."""

import warnings

import pytest

from emocause import Extractor, ScriptWarning
from emocause.spans.scores import side
from emocause.text.unknown import unknown_language

NO_FINDING = pytest.mark.xfail(reason="the model finds nothing in it")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Estoy muy enfadada porque el paquete llegó roto.", "paquete"),
        ("Das Zimmer war schmutzig.", "Zimmer"),
        ("店員の態度が悪くて、がっかりしました。", "態度"),
        ("Rude staff", "staff"),
        ("The staff used to be friendly.", "staff"),
        ("배송이 너무 느려서 화가 나요.", "배송"),
        ("أنا غاضب لأن الطعام وصل باردا", "الطعام"),
        ("खाना ठंडा था, बहुत निराशा हुई।", "खाना"),
        ("พนักงานบริการแย่มาก", "พนักงาน"),
        ("We stayed two nights, 房间太脏了", "房间"),
        ('<p class="a">The&nbsp;soup was <b>cold</b></p>', "soup"),
    ],
)
def test_a_complaint_is_found_with_true_offsets(auto, text, words):
    result = auto.extract(text)
    assert (result.warning, {side(each.category) for each in result.findings}) == (None, {"anger"})
    (cause,) = [each.cause for each in result.findings if each.cause]
    assert words in cause.text == text[cause.start : cause.end]
    assert "<p" not in cause.text


@pytest.mark.parametrize(
    ("sides", "texts"),
    [
        ({"anger"}, ["Terrible", "Slow", "I haaaaate the new layout"]),
        ({"happiness"}, ["10/10", "Brilliant", "I looooove the new layout"]),
        (set(), ["5/10", "N/A", "Tuesday"]),
        pytest.param({"anger"}, ["1/10"], marks=NO_FINDING),
        pytest.param({"anger"}, ["Rubbish"], marks=NO_FINDING),
        pytest.param({"happiness"}, ["5/5"], marks=NO_FINDING),
    ],
)
def test_terse_and_stretched_answers_get_their_sides(auto, sides, texts):
    found = {x.text: {side(f.category) for f in x.findings} for x in auto.extract_many(texts)}
    assert found == dict.fromkeys(texts, sides)


def test_the_question_decides_what_a_bare_answer_means(auto):
    questions = ["What should we improve?", "What did you like most?", "Comments", None]
    questions += ["Was hat Sie gestört?"]
    results = auto.extract_many(["the car park"] * 5, question=questions)
    assert [[x.category for x in each.findings] for each in results] == [
        ["anger"],
        ["happiness"],
        [],
        [],
        ["anger"],
    ]


def test_an_unknown_language_is_marked_and_its_neighbours_are_read(auto):
    texts = ["Rude staff", "Ukudla bekubanda futhi silinde isikhathi eside kakhulu", "Great food"]
    with pytest.warns(ScriptWarning, match="not read"):
        first, unread, last = auto.extract_many(texts)
    assert (unread.findings, unread.model, "Zulu" in unread.warning) == ([], None, True)
    assert [each.findings[0].category for each in (first, last)] == ["anger", "happiness"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "❤️❤️❤️❤️",
        "ok (ಠ_ಠ) ¯\\_(ツ)_/¯",
        "\x00\x85\ufffe",
        "<ol><li>easy to assemble</li><li>sturdy frame</li></ol>",
        "gr8 thx luv it sooo much m8 innit blud",
    ],
)
def test_odd_text_is_no_unknown_language(text):
    assert unknown_language(text) is None


def test_en_reads_every_text_and_warns_of_another_script(auto):
    named = Extractor.load("en")
    assert (named.language, auto.language) == ("en", None)
    with pytest.warns(ScriptWarning, match="'auto'"):
        assert named.extract("Официант был очень груб.").findings
    with warnings.catch_warnings(action="error", category=ScriptWarning):
        assert named.extract("Rude staff").findings == auto.extract("Rude staff").findings
