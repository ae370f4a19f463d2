"""Our table: out to a spreadsheet, and back once corrected."""

import csv
import io
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from emocause import EmocauseError, Finding, Span
from emocause.files.finding_table import COLUMNS_OF_PAIRS
from emocause.files.inputs import InputFile, Row
from emocause.files.outputs import file_bytes
from emocause.files.workbooks import MAX_CELL
from emocause.result import labelled_result
from emocause.text.build import build_document

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "It rained, the bus left early, so I was\nfurious, it rained"
FOUND = ("anger", "furious", "the bus left")
CLAUSE_CELLS = ["emotion_index", "emotion_text", "cause_index", "cause_text"]


def extracted(text=TEXT, findings=(FOUND,), id="d", **columns):
    def span(words):
        return words and Span(words, text.index(words), text.index(words) + len(words))

    document = build_document(id, text).with_findings(
        Finding(category, span(cue), span(cause), 0.9) for category, cue, cause in findings
    )
    return Row(id, document, columns), labelled_result(document)


def table(*results):
    content = file_bytes(".csv", results or [extracted()]).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content, newline="")))


def version_1(rows):
    return [{name: row[name] for name in ("id", "text", *COLUMNS_OF_PAIRS)} for row in rows]


def without(row, *endings):
    return {name: cell for name, cell in row.items() if not name.endswith(endings)}


def added(**cells):
    return dict.fromkeys(table()[0], "") | cells


def words(document):
    return [
        (each.category, each.cue and each.cue.text, each.cause and each.cause.text)
        for each in document.findings
    ]


def pairs(document):
    return [label.pair for label in document.labels]


@pytest.fixture(scope="module")
def reopened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def reopen(content, suffix=".csv", **options):
        (folder / f"out{suffix}").write_bytes(content)
        return InputFile(folder / f"out{suffix}", **options)

    return reopen


@pytest.fixture
def read_back(reopened):
    """The documents of these rows, saved as a spreadsheet would save them."""

    def read(rows, whole=False):
        writer = csv.DictWriter(file := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        source = reopened(file.getvalue().encode())
        return source.labelled_rows() if whole else source.labelled()

    return read


def test_a_row_per_finding_and_one_for_none_with_the_users_columns():
    findings = [FOUND, ("anger", "furious", "left early")]
    rows = table(extracted(findings=findings, score="-5", warning="mine"), extracted("Hi", []))
    assert [row["cause_words"] for row in rows] == ["the bus left", "left early", ""]
    assert [rows[0][name] for name in ("score", "input_warning", "warning")] == ["-5", "mine", ""]
    assert [rows[0][name] for name in COLUMNS_OF_PAIRS[:10]] == [
        *("anger", "0.9", "2", "so I was\nfurious", "1", "the bus left early"),
        *("31", "47", "11", "29"),
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_everything_comes_back_in_every_format(reopened, suffix):
    first, result = extracted(findings=[FOUND, ("fear", None, "It rained")], team="red")
    unread, nothing = extracted("Привет", [], "1234567890123456789", team="")
    emoji = extracted("😡", [("anger", "😡", None)], "007", team="=x")
    written = [
        (replace(first, checked=True), result),
        (first, result),
        (unread, replace(nothing, warning="no model reads it")),
        emoji,
        extracted("", [], "empty", team="blue"),
    ]
    source = reopened(file_bytes(suffix, written), suffix, text_column="comment")
    assert source.has_labels()
    assert source.labelled_rows() == [replace(row, warning=each.warning) for row, each in written]
    assert list(source.rows()) == [
        Row(row.id, row.document.unlabelled(), row.other_columns) for row, _ in written
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+a", "-a", "@a", "\tx", " =a"])
def test_formulas_stay_text(formula):
    result = extracted(formula, [("fear", formula, None)], **{formula: formula})
    (row,) = table(result)
    assert row["text"] == row[f"'{formula}"] == f"'{formula}"
    assert not any(cell.startswith(("=", "+", "-", "@", "\t")) for cell in row.values())
    header, cells = load_workbook(io.BytesIO(file_bytes(".xlsx", [result]))).active.rows
    for cell in (header[2], cells[1], cells[2], cells[4]):
        assert (cell.value, cell.data_type, cell.number_format) == (formula, "s", "@")


@pytest.mark.parametrize(("suffix", "examples"), [(".csv", 150), (".xlsx", 25)])
def test_any_text_comes_back_with_its_clauses_and_spans(reopened, suffix, examples):
    @settings(max_examples=examples)
    @given(st.lists(st.sampled_from([*"a好'=-,\n \"\x01", "[1] ", "_x000A_"]), max_size=20))
    def check(pieces):
        document = build_document("d", "".join(pieces))
        document = document.with_findings(
            Finding("fear", each.span, document.clauses[0].span) for each in document.clauses
        )
        content = file_bytes(suffix, [(Row("d", document), labelled_result(document))])
        assert reopened(content, suffix).labelled() == [document]

    check()


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, [FOUND]),
        ({"cause_words": "bus left early"}, [("anger", "furious", "bus left early")]),
        ({"cause_words": " It Rained, the bus."}, [("anger", "furious", "It rained, the bus")]),
        ({"cue_words": "was furious"}, [("anger", "was\nfurious", "the bus left")]),
        ({"pair_category": "Annoyance."}, [("annoyance", "furious", "the bus left")]),
        ({"cue_words": ""}, [("anger", None, "the bus left")]),
        ({"cue_words": "", "cause_words": " "}, []),
        # The columns of clauses may be corrected instead, or as well.
        ({"cause_index": "0"}, [("anger", "furious", "It rained")]),
        ({"cause_index": "0", "cause_words": "It rain"}, [("anger", "furious", "It rain")]),
        ({"emotion_index": "", "cause_index": ""}, []),
        ({"emotion_text": "", "cause_text": ""}, []),
        (dict.fromkeys(CLAUSE_CELLS) | {"cause_words": "bus"}, [("anger", "furious", "bus")]),
        (
            {"cause_index": "", "cause_text": "", "cause_words": "bus"},
            [("anger", "furious", "bus")],
        ),
    ],
)
@pytest.mark.parametrize("before", ["", "  ", "Hello,\r\n\r\n"])
def test_a_finding_is_corrected(read_back, edit, expected, before):
    (row,) = table(extracted(before + TEXT))
    if edit.get("cause_index"):
        edit = edit | {"cause_index": str(int("Hello" in before))}
    (document,) = read_back([row | edit])
    assert words(document) == expected


def test_only_a_finding_whose_words_are_the_models_keeps_its_score(read_back):
    (row,) = table()
    (document,) = read_back([row | {"pair_score": "0,9"}, row | {"cause_words": "early"}])
    assert [each.score for each in document.findings] == [0.9, None]


def test_repeated_words_are_taken_whole_and_near_the_old_ones_or_the_other_span(read_back):
    (row,) = table(extracted("Sadly sad. A cat came. A cat left, sad.", [("fear", None, "left")]))
    rows = [row | {"cause_words": "a cat"}, added(id="d", cue_words="sad", cause_words="came")]
    first, second = read_back(rows)[0].findings
    assert (first.cue.start, second.cause.start) == (6, 23)
    for unclear in ({"cue_words": "sad"}, {"cue_words": "cat", "cause_words": "sad"}):
        with pytest.raises(EmocauseError, match=r"line \d+.*'sad' is in the text more than once"):
            read_back([row, added(id="d", **unclear)])
    with pytest.raises(EmocauseError, match=r"line 2.*cause_words 'sad' is in the text more"):
        read_back([row | {"cause_words": "sad"}])


@pytest.mark.parametrize("known_by", [{"id": "d"}, {"text": TEXT}, {"id": "d", "text": TEXT}])
def test_an_added_row_finds_its_text_however_the_table_is_sorted(read_back, known_by):
    rows = table(extracted(), extracted("Too early", [], "e"))
    new = added(pair_category="fear", cause_words="early", **known_by)
    for order in ([*rows, new], [new, *rows]):
        assert list(map(words, read_back(order))) == [[FOUND, ("fear", None, "early")], []]


def test_an_added_row_that_says_too_little_gets_a_warning_or_is_refused(read_back):
    with pytest.raises(EmocauseError, match=r"line \d+: the row has no id and no text"):
        read_back([*table(), added(emotion_index="2", cause_text="furious")])
    with pytest.warns(UserWarning, match="neither cue_words nor cause_words"):
        read_back([*table(), added(id="d", pair_category="fear")])
    rows = table(extracted(), extracted("Too early", []), extracted("Hi", [], "e"))
    with pytest.raises(EmocauseError, match="could belong to 2 texts"):
        read_back([*rows, added(id="d", cause_words="early")])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"cause_words": "the train"}, "line 2: document 'd'.*'the train' are not in the text"),
        ({"cause_words": "early", "cause_index": "0"}, "cause_words disagrees with cause_index"),
        ({"cause_index": "9"}, "line 2: document 'd'.*outside"),
        ({"cause_index": "0", "cause_text": "furious"}, "different clauses"),
        ({"cause_text": "rained"}, "several"),
        ({"cause_text": "snow"}, "none of its clauses"),
        ({"cause_text": "left early"}, "retype cause_words"),
        ({"id": ""}, "line 2: the row has no id"),
        ({"cause_index": "one"}, "whole number"),
        ({"text": TEXT.replace("bus", "train")}, "not in the text"),
    ],
)
def test_an_unclear_correction_is_an_error(read_back, edit, message):
    with pytest.raises(EmocauseError, match=message):
        read_back([table()[0] | edit])


def test_deleting_columns_loses_no_correction(read_back):
    (row,) = table()
    cleared = {"cue_words": "", "cause_words": ""}
    few = {name: row[name] for name in ("text", "pair_category", *cleared)}
    assert [words(*read_back([each])) for each in (few, few | cleared)] == [[FOUND], []]
    no_offsets = without(row, "_start", "_end")
    assert words(*read_back([no_offsets])) == [FOUND]
    for edit in (cleared, {"cause_index": "0", "cause_text": ""}, dict.fromkeys(CLAUSE_CELLS[::2])):
        with pytest.raises(EmocauseError, match="clear"):
            read_back([no_offsets | edit])


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, [(3, 2)]),
        ({"cause_index": "4"}, [(3, 4)]),
        ({"cause_index": "1.0", "cause_text": "it rained"}, [(3, 1)]),
        ({"cause_text": "Furious."}, [(3, 3)]),
        ({"cause_index": "", "cause_text": "furious"}, [(3, 3)]),
        ({"emotion_index": "", "cause_index": ""}, []),
        ({"emotion_text": "", "cause_text": ""}, []),
    ],
)
@pytest.mark.parametrize("before", ["Hello. ", "   Hello. ", "Hello." + "\r\n" * 30])
def test_in_a_table_of_pairs_either_the_index_or_the_text_is_corrected(
    read_back, edit, expected, before
):
    (row,) = version_1(table(extracted(before + TEXT)))
    (document,) = read_back([row | edit])
    assert (pairs(document), document.findings) == (expected, None)


def test_a_table_of_pairs_refuses_half_a_pair_and_an_unclear_removal(read_back):
    (row,) = version_1(table())
    with pytest.raises(EmocauseError, match="both an emotion and a cause"):
        read_back([row | {"cause_index": "", "cause_text": ""}])
    for cleared in (CLAUSE_CELLS[::2], CLAUSE_CELLS[1::2]):
        with pytest.raises(EmocauseError, match="clear all four"):
            read_back([without(row, "_start", "_end") | dict.fromkeys(cleared)])


def test_a_table_of_pairs_made_by_hand(reopened):
    content = b"id,text,emotion_index,cause_index\n1,I lost it. I cried.,,\n2,So. So.,,\n1,,1,0\n"
    assert list(map(pairs, reopened(content).labelled())) == [[(1, 0)], []]
    with pytest.raises(EmocauseError, match="labels need the columns"):
        reopened(b"id,text\n1,I cried\n").labelled()


@pytest.mark.parametrize(("text", "retyped"), [("10/10", "10-Oct"), ("-sigh", "#NAME?")])
def test_cells_that_a_spreadsheet_retyped_are_restored(read_back, text, retyped):
    (row,) = table(extracted(text, [("fear", text, None)]))
    row |= dict.fromkeys(["text", "cue_words", "emotion_text", "cause_text"], retyped)
    (document,) = read_back([row])
    assert (document.text, words(document)) == (text, [("fear", text, None)])


def novel(sentences, chained=False, **columns):
    text = " ".join(f"Thing {n} broke, so I cried {n} times." for n in range(sentences))
    document = build_document("novel", text)
    spans = [clause.span for clause in document.clauses]
    document = document.with_findings(
        Finding("sadness", spans[at + 1], spans[at], 0.5)
        for at in range(0, len(spans) - 1, 1 if chained else 2)
    )
    return Row("novel", document, columns), labelled_result(document)


@pytest.mark.parametrize("chained", [False, True])
def test_a_tables_size_is_linear_in_a_texts_length(chained):
    small, large = (novel(count, chained, translation="x" * 30 * count) for count in (100, 1000))
    assert len(file_bytes(".csv", [large])) < 12 * len(file_bytes(".csv", [small]))


def test_a_novel_fits_excels_cells_and_comes_back_whole_even_if_sorted(read_back):
    row, result = novel(1000)
    rows = table((row, result))
    assert max(len(cell) for each in rows for cell in each.values()) < MAX_CELL
    assert all(each["cause_words"] in each["text"] for each in rows)
    random.Random(0).shuffle(rows)
    assert read_back(rows) == [row.document]
    assert pairs(*read_back(version_1(rows))) == pairs(row.document)


@pytest.mark.parametrize("at", [0, 50, -1])
def test_a_text_that_has_lost_a_part_is_refused(read_back, at):
    rows = table(novel(100))
    kept = [row for row in rows if row["text_start"] != rows[at]["text_start"]]
    for each in (kept, [without(row, "numbered_clauses") for row in kept]):
        with pytest.raises(EmocauseError, match="part of the text 'novel' is missing"):
            read_back(each)


def test_a_text_that_is_changed_in_one_of_its_rows_is_refused(read_back):
    first, second = table(extracted(findings=[FOUND, ("fear", None, "early")]))
    for changed in (second | {"text": f"{TEXT}!"}, added(id="d", text=f"{TEXT}!")):
        with pytest.raises(EmocauseError, match=r"line 2 and line \d+ have one id"):
            read_back([first, changed])
    assert len(read_back([first, *table(extracted("Too early", []))])) == 2  # two tables, joined


@pytest.mark.parametrize("column", ["pair_category", "cue_words", "cause_words", "text"])
def test_a_renamed_column_is_named(read_back, column):
    renamed = {"mine" if name == column else name: cell for name, cell in table()[0].items()}
    with pytest.raises(EmocauseError, match=f"the column {column} is missing"):
        read_back([renamed])


@pytest.mark.parametrize(
    ("edit", "edited"),
    [
        ({}, False),
        ({"pair_score": "0,9", "cue_words": "Furious"}, False),
        ({"pair_category": "waiting"}, True),
        ({"cause_words": "early"}, True),
        ({"cue_words": "", "cause_words": ""}, True),
    ],
)
@pytest.mark.parametrize("lacking", [(), ("_checksum", "_length")], ids=["version 3", "version 2"])
def test_an_edited_text_is_known_also_when_it_is_saved_again(
    read_back, reopened, edit, edited, lacking
):
    (row,) = read_back([without(table()[0], *lacking) | edit], whole=True)
    assert row.edited == edited
    for suffix in (".csv", ".jsonl"):
        content = file_bytes(suffix, [(row, labelled_result(row.document))])
        assert reopened(content, suffix).labelled_rows()[0].edited == edited


def test_a_deleted_row_or_another_known_category_is_an_edit(read_back):
    first, second = table(extracted(findings=[FOUND, ("fear", None, "early")]))
    tables = [first, second], [first], [first, second | {"pair_category": "anger"}]
    assert [read_back(rows, whole=True)[0].edited for rows in tables] == [False, True, True]


def test_a_cell_too_long_for_a_workbook_is_refused():
    with pytest.raises(EmocauseError, match="'notes' is over Excel's limit"):
        file_bytes(".xlsx", [extracted(notes="x" * (MAX_CELL + 1))])
