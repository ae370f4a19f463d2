import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emocause.files.inputs import load_samples
from emocause.text.build import build_document
from emocause.text.document import MAX_CLAUSE_CHARACTERS
from emocause.text.line_breaks import paragraph_starts
from emocause.text.normalise import normalise
from emocause.text.script import main_script
from emocause.text.segment import segment


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "Mia lost it, so she cried. Why? Nobody knew; odd!",
            "Mia lost it|so she cried|Why|Nobody knew|odd",
        ),
        ('"Go away," she said. “I can’t!”', "Go away|she said|I can’t"),
        ('"Stop. I am scared," he said', "Stop|I am scared|he said"),
        ('"Home" was the word', '"Home" was the word'),
        ("Dr. Lee met Mrs. Day in the U.S. army", "Dr. Lee met Mrs. Day in the U.S. army"),
        ("J. K. Ash left at 5 p.m. She cried", "J. K. Ash left at 5 p.m|She cried"),
        ("It cost $1,000.50 at 3:30, twice", "It cost $1,000.50 at 3:30|twice"),
        ("I said no. No. 5 came", "I said no|No. 5 came"),
        ("it broke. im so mad...why", "it broke|im so mad|why"),
        ("It broke.Then I cried", "It broke|Then I cried"),
        ("See https://example.org/a?b=1,2. Then go", "See https://example.org/a?b=1,2|Then go"),
        ("Lost my phone 😭 So sad", "Lost my phone 😭|So sad"),
        ("I ❤️ you! 👨‍👩‍👧", "I ❤️ you! 👨‍👩‍👧"),
        ("Title\n\nshe was\r\nterrified", "Title|she was\r\nterrified"),
        ("Late again\nI am furious", "Late again|I am furious"),
        ("i lost my job\ni am sad", "i lost my job|i am sad"),
        ("Bad\n- slow\n- rude\n1. Fix it", "Bad|- slow|- rude|1. Fix it"),
        ("他说：“我很难过，因为丢了钱、证件。”她笑了！", "他说：“我很难过|因为丢了钱、证件|她笑了"),
        ("我很难过,花了3.5元.她笑了!好?", "我很难过|花了3.5元|她笑了|好"),
        ("「護照丟了，」她很著急……", "護照丟了|她很著急"),
        ("到了2010，2011年他走了", "到了2010|2011年他走了"),
        ("今天加班太多 我真的很累", "今天加班太多|我真的很累"),
        ("钱丢了\n我很难过", "钱丢了|我很难过"),
    ],
)
def test_cuts(text, clauses):
    assert [clause.text for clause in segment(text)] == clauses.split("|")


def test_paragraphs_begin_after_blank_lines_and_sentences_but_not_wraps_or_given_clauses():
    text = "Title\n\nIt broke,\nso I cried.\n“Why?” he said. Then\nwe left"
    assert paragraph_starts(build_document("d", text)) == [1, 3]
    assert paragraph_starts(build_document("d", None, ["It broke.", "I cried."])) == []


@pytest.mark.parametrize("text", ["", " \n\t", "...", "，。"])
def test_text_without_words_has_no_clause(text):
    assert segment(text) == ()


pieces = st.sampled_from([*"aB1.,;!?\"'“”()\n\r 好，。😭\u200d\u0301", "Dr.", "www.", "\r\n"])
texts = st.text() | st.lists(pieces, max_size=60).map("".join)


@given(texts)
def test_offsets_are_exact_and_no_word_is_lost(text):
    clauses = segment(text)
    assert all(text[each.start : each.end] == each.text for each in clauses)
    assert all(one.end <= other.start for one, other in pairwise(clauses))
    assert [each.index for each in clauses] == list(range(len(clauses)))
    kept = "".join(each.text for each in clauses)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("unit", ["word ", "好", '"', "a😭 !"])
def test_text_without_marks_is_cut_within_the_limit(unit):
    clauses = segment("x" + unit * 10_000 + "x")
    assert max(len(each.text) for each in clauses) <= MAX_CLAUSE_CHARACTERS


@pytest.mark.parametrize(("language", "width"), [("en", 72), ("en", 40), ("zh", 20), ("zh", 35)])
def test_samples_are_cut_as_labelled_even_when_hard_wrapped(language, width):
    for sample in load_samples(language):
        assert segment(sample.text) == sample.clauses
        wrapped = segment(textwrap.fill(sample.text, width, break_on_hyphens=False))
        assert [normalise(each.text, language) for each in wrapped] == [
            normalise(text, language) for text in sample.texts
        ]


@pytest.mark.parametrize(
    ("language", "corpus_form", "typed", "normal"),
    [
        (
            "en",
            "\"  I could n't find Ann 's dog .",
            "“I couldn’t find\nAnn’s dog.”",
            "I couldn't find Ann's dog",
        ),
        (
            "en",
            "he said :   ' well ( sadly ) '",
            "he said: ‘well (sadly)’ 😭",
            "he said: well sadly",
        ),
        ("en", "so angry", "SO ANGRY!!", "so angry"),
        ("zh", "她 很 难过 花 了 3.5 元", "她很難過：「花了３.５元」😭", "她很难过花了3.5元"),
    ],
)
def test_prose_and_corpus_text_reach_one_form(language, corpus_form, typed, normal):
    assert normalise(corpus_form, language) == normalise(typed, language) == normal


@pytest.mark.parametrize(
    ("script", "written"),
    [
        ("en", ["We loved 北京 a lot", "Meh ¯\\_(ツ)_/¯", "ok (ಠ_ಠ)", "😡", ""]),
        ("zh", ["我的 iPhone 坏了", "棒(ง •̀_•́)ง", "好吃ヽ(°∀°)ノ", "我の最爱"]),
        (None, ["Очень рада", "対応が最悪でした", "정말 좋아요", "बहुत अच्छा", "ดีมาก", "شكرا"]),
    ],
)
def test_a_text_is_in_the_script_of_most_of_its_words(script, written):
    assert {text: main_script(text) for text in written} == dict.fromkeys(written, script)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "配達が遅くて、がっかりしました。東京、大阪",
            ["配達が遅くて", "がっかりしました", "東京、大阪"],
        ),
        ("너무 느려요.좋아요", ["너무 느려요", "좋아요"]),
        ("الخدمة سيئة، لماذا؟ نعم", ["الخدمة سيئة", "لماذا", "نعم"]),
        ("खाना अच्छा था। सेवा खराब", ["खाना अच्छा था", "सेवा खराब"]),
        ("อาหารอร่อยมาก แต่พนักงานไม่สุภาพ", ["อาหารอร่อยมาก", "แต่พนักงานไม่สุภาพ"]),
        (" 😡😡 ", ["😡😡"]),
    ],
)
def test_other_scripts_are_cut_at_their_own_marks(text, clauses):
    assert [each.text for each in segment(text)] == clauses
