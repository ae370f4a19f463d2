"""The question that a text answers, and several columns of answers."""

import pytest

from emocause import EmocauseError, evaluate
from emocause.files.gathering import opened
from emocause.files.outputs import file_bytes
from emocause.result import labelled_result

LIKE, DISLIKE = "What did you like?", "What did you dislike?"
TWO = f"id,shop,{LIKE},{DISLIKE}\na,N,The staff,Parking\na,S,,The price\n"
MONKEY = (
    "Respondent ID,Collector ID,Anything else?,Tell us more about,\n"
    ",,Open-Ended Response,The staff,The building\n110,9,No,Kind,It leaks\n"
)
LEGACY = "V1,Q1,Q2\nResponseID,Which site?,Tell us what went wrong\nR_0,North,The wait\n"


@pytest.fixture
def read(tmp_path):
    def rows(content, *columns, questions=None, name="a.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with opened([tmp_path / name], columns, questions) as source:
            return source.labelled_rows() if source.has_labels() else list(source.rows())

    return rows


def said(rows):
    return [(x.id, x.respondent, x.column, x.document.question, x.document.text) for x in rows]


def test_each_respondent_has_a_row_for_each_column(read):
    rows = read(TWO, LIKE, DISLIKE.upper())
    assert said(rows) == [
        ("a", 1, LIKE, LIKE, "The staff"),
        ("a", 1, DISLIKE, DISLIKE, "Parking"),
        ("a", 2, LIKE, LIKE, ""),
        ("a", 2, DISLIKE, DISLIKE, "The price"),
    ]
    assert rows[0].other_columns == {"source_column": LIKE, "shop": "N"}


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
@pytest.mark.parametrize("columns", [(), (LIKE, DISLIKE)])
def test_they_survive_in_every_output(read, suffix, columns):
    rows = read(TWO, LIKE, DISLIKE)
    written = file_bytes(suffix, [(row, labelled_result(row.document)) for row in rows])
    again = read(written, *columns, name=f"b{suffix}")
    assert (said(again), again[0].other_columns) == (said(rows), rows[0].other_columns)


def test_a_persons_answers_are_scored_each_against_its_own_prediction(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,source_column,text,cause_words\na,Q1,Staff,Staff\na,Q2,Food,Food\n")
    assert evaluate(path, predictions=path).cause_span.correct == 2


@pytest.mark.parametrize(
    ("heading", "asks"),
    [
        *((each, False) for each in ("text", "Q7", "Comments", "Review body text", "评论内容")),
        *((each, True) for each in ("Why?", "What went wrong", "Reason for your score")),
        *((each, True) for each in ("有哪些需要改进的地方", "¿Qué le gustó?")),
    ],
)
def test_a_heading_is_the_question_if_it_asks(read, heading, asks):
    (row,) = read(f"{heading}\nParking\n", heading)
    assert row.document.question == (heading if asks else None)


@pytest.mark.parametrize(
    ("given", "question", "others"),
    [
        (None, "Best?", ["asked", "Worst?"]),
        (["Asked"], "Else?", ["input_Question", "asked", "Worst?"]),
        (["Worst?"], "Worst?", ["input_Question", "asked", "Worst?"]),
        (["Dislikes"], "Dislikes", ["input_Question", "asked", "Worst?"]),
        ([""], None, ["input_Question", "asked", "Worst?"]),
    ],
)
def test_a_question_is_words_or_a_column(read, given, question, others):
    (row,) = read("Why?,Question,asked,Worst?\nParking,Best?,Else?,Food\n", "Why?", questions=given)
    assert (row.document.question, list(row.other_columns)) == (question, others)


def test_each_column_may_be_given_its_question(read):
    rows = read("Q1,Q2\nStaff,Food\n", "Q1", "Q2", questions=[LIKE, DISLIKE])
    assert [row.document.question for row in rows] == [LIKE, DISLIKE]


@pytest.mark.parametrize(
    ("content", "column", "question", "text"),
    [
        (MONKEY, "The staff", "Tell us more about - The staff", "Kind"),
        (
            MONKEY,
            "Tell us more about - The building",
            "Tell us more about - The building",
            "It leaks",
        ),
        ("Why?,Respondent ID,Collector ID\nResponse,,\nCold,1,9\n", "Why?", "Why?", "Cold"),
        ("mine,ResponseId,Q1\n,Response ID,Why?\nx,R_1,Cold\n", "Q1", "Why?", "Cold"),
        (MONKEY, "Anything else?", "Anything else?", "No"),
        (LEGACY, "Q2", "Tell us what went wrong", "The wait"),
        (LEGACY, "Tell us what went wrong", "Tell us what went wrong", "The wait"),
    ],
)
def test_either_heading_row_names_a_column(read, content, column, question, text):
    assert said(read(content, column)) == [("1", 1, None, question, text)]


def test_either_heading_row_names_a_column_beside_the_text(tmp_path):
    (tmp_path / "a.csv").write_text(LEGACY)
    with opened([tmp_path / "a.csv"], ["Q2"]) as source:
        rows = list(source.rows())
        assert [source.column(rows, name) for name in ("q1", "Which site?")] == ["Q1", "Q1"]
        with pytest.raises(EmocauseError, match=r"'Q1' or 'Which site\?'"):
            source.column(rows, "site")


@pytest.mark.parametrize(
    ("content", "columns", "questions", "message"),
    [
        (LEGACY, ["Q3"], None, r"'Q1' or 'Which site\?'"),
        (LEGACY, ["Q1", "Which site?"], None, "one column twice"),
        (TWO, [LIKE, "Q2"], None, "no column is named 'Q2'"),
        (TWO, [LIKE], ["Why?", "How?"], "one for each"),
        ("text,prompt\nFood,Why?\n", [], ["promt"], "is it 'prompt'"),
    ],
)
def test_mistakes_are_named(read, content, columns, questions, message):
    with pytest.raises(EmocauseError, match=message):
        read(content, *columns, questions=questions)
