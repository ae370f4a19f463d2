"""The widget's editing state, without any interface."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emocause import EmocauseError
from emocause.files.inputs import Row
from emocause.text.build import build_document
from emocause.widget.review import Review
from emocause.widget.text_editor import perform
from stand_in import read_with

TEXT = "The staff were lovely, but I'm furious: we waited three hours, and the soup was cold."
LOVELY, WAITED = (
    ("happiness", None, "staff were lovely"),
    ("anger", "furious", "we waited three hours"),
)


def new_review(text=TEXT):
    return Review(partial(read_with, "first"), text)


@pytest.fixture
def review():
    return new_review()


def rows(*texts):
    return [Row(at, build_document(str(at), text)) for at, text in enumerate(texts, 1)]


def found(review):
    return [(f.category, f.cue and f.cue.text, f.cause and f.cause.text) for f in review.findings]


def mark(review, role, words):
    start = review.entry.row.document.text.index(words)
    review.mark(role, start, start + len(words))


def remove(review, index):
    review.choose(index)
    review.remove()


def test_words_make_a_finding_until_it_has_both_parts_or_a_category(review):
    review.threshold = 1
    mark(review, "cause", "the soup")
    mark(review, "cue", "cold")
    mark(review, "cause", "staff")
    review.categorise(" Joy.")
    mark(review, "cue", "lovely")
    assert found(review) == [
        ("joy", None, "staff"),
        (None, "lovely", None),
        (None, "cold", "the soup"),
    ]


def test_a_chosen_finding_is_changed_in_place(review):
    review.choose(1)
    mark(review, "cause", "three hours")
    assert found(review) == [LOVELY, ("anger", "furious", "three hours")]
    review.unmark("cue")
    review.unmark("cause")  # it is all that is left
    assert found(review) == [LOVELY, ("anger", None, "three hours")]


@pytest.mark.parametrize(
    ("text", "selected", "marked"),
    [
        ("a cold café, yes", "old caf", "cold café"),
        ("a cold day", " cold ", "cold"),
        ("送餐太慢了", "太慢", "太慢"),
        ("このスープが冷たい", "スー", "スー"),
        ("주차가 불편했어요", "주차", "주차"),
        ("الخدمة بَطيئة جدا", "طيئ", "بَطيئة"),
        ("खाना बिल्कुल ठंडा था", "ल्कुल ठ", "बिल्कुल ठंडा"),
        ("อาหารเย็นชืดมาก", "ย็นช", "เย็นชื"),
        ("so 👍🏽 good", "👍", "👍🏽"),
    ],
)
def test_a_selection_grows_to_whole_words_where_there_are_any(text, selected, marked):
    review = new_review(text)
    mark(review, "cause", selected)
    assert found(review) == [(None, None, marked)]


def test_corrections_hold_against_another_model_that_ends_its_spans_elsewhere(review):
    remove(review, 1)
    review.use(partial(read_with, "second"))
    assert found(review) == [("sadness", None, "the soup was cold")]


def test_a_finding_is_changed_or_removed_without_its_twin(review):
    mark(review, "cause", "staff were lovely")
    assert found(review)[:2] == [LOVELY, (None, None, "staff were lovely")]
    review.remove()
    assert found(review) == [LOVELY, WAITED]
    mark(review, "cause", "staff were lovely")
    remove(review, 0)
    assert found(review) == [(None, None, "staff were lovely"), WAITED]


def test_what_was_added_is_not_doubled_when_a_lower_threshold_finds_it(review):
    review.threshold = 0.8
    mark(review, "cause", "The staff were lovely")
    review.threshold = 0.5
    assert found(review) == [(None, None, "The staff were lovely"), WAITED]


def test_a_new_category_leaves_the_others_their_keys(review):
    for index, name in [(1, "zeal"), (0, "awe")]:
        review.choose(index)
        review.categorise(name)
        offered = review.pile.categories()
    assert offered == ["zeal", "awe"]
    review.undo()
    assert review.pile.categories() == ["zeal"]


def test_a_checked_text_is_fixed_until_it_is_unchecked(review):
    review.set_checked(True)
    review.threshold = 0.8
    mark(review, "cause", "the soup")
    assert found(review) == [LOVELY, WAITED, (None, None, "the soup")]
    review.set_checked(False)
    assert found(review) == [WAITED, (None, None, "the soup")]


def test_a_text_is_read_only_when_it_is_needed_and_once():
    read = []
    review = Review(lambda rows: read_with("first", read.extend(rows) or rows), TEXT)
    review.open("a.csv", rows(TEXT, "Fine.", "Worried."))
    review.threshold = 0.8
    assert found(review) == [WAITED]
    assert [row.id for row in read] == [1]
    assert len(review.outcomes(lambda *_: None)) == 3
    assert [row.id for row in read] == [1, 2, 3]


def test_work_stays_with_an_earlier_upload_if_the_new_one_lacks_its_text(review):
    review.open("a.csv", rows(TEXT, TEXT))
    remove(review, 0)
    review.step(1)
    remove(review, 1)
    review.open("a.csv", rows(TEXT, "Something else."))
    assert found(review) == [WAITED]
    review.show(review.piles[1])
    assert found(review) == [LOVELY]
    review.open("b.csv", rows("Fine."))
    review.open("c.csv", rows("Fine."))
    assert [pile.name for pile in review.piles[1:]] == ["a.csv", "a.csv", "c.csv"]
    with pytest.raises(EmocauseError, match="holds no text"):
        review.open("d.csv", [])


def test_a_corrected_typed_text_returns_with_its_corrections(review):
    remove(review, 0)
    for text in ("One.", "Two.", TEXT):
        review.type(text)
    assert found(review) == [WAITED]
    assert [each.row.id for each in review.pile.entries] == ["typed-1", "typed-3"]


def test_a_long_text_is_checked_only_from_its_last_page():
    review = new_review("Turn left. " * 61)
    review.accept()
    assert (review.page, review.entry.edits.checked) == (1, False)
    review.accept()
    assert review.entry.edits.checked


def test_a_key_pressed_before_the_next_text_is_drawn_does_not_check_it(review):
    review.open("a.csv", rows(TEXT, TEXT, TEXT))
    message = {"action": "accept", "values": [], "key": review.entry.key}
    perform(review, message)
    perform(review, message)
    assert [each.edits.checked for each in review.pile.entries] == [True, False, False]


place, role = st.integers(0, len(TEXT)), st.sampled_from(["cue", "cause"])
actions = st.one_of(
    st.tuples(st.just("mark"), role, place, place),
    st.tuples(st.just("unmark"), role),
    st.tuples(st.sampled_from(["choose", "step"]), st.integers(-1, 3)),
    st.tuples(st.just("categorise"), st.sampled_from(["fear", ""])),
    st.tuples(st.just("set_checked"), st.booleans()),
    st.tuples(st.sampled_from(["remove", "accept", "start_over", "undo", "choose_back"])),
)


@given(st.lists(actions, max_size=12))
def test_any_work_can_be_undone(work):
    review = new_review()
    review.open("a.csv", rows(TEXT, TEXT))
    before = review.outcomes(lambda *_: None)
    for name, *values in work:
        getattr(review, name)(*values)
    for _ in work:
        review.undo()
    assert review.outcomes(lambda *_: None) == before
    assert not review.pile.unsaved
