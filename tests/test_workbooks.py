"""Workbooks as Excel and other programs save them."""

import datetime
import re
import zipfile

import pytest
from openpyxl import Workbook

from emocause import EmocauseError
from emocause.files.inputs import InputFile

pytestmark = pytest.mark.filterwarnings("error")

SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
EXPECTED = [("00007", "I was sad", {"day": "2024-05-01"})]


def read(path, **options):
    rows = InputFile(path, **options).rows()
    return [(row.id, row.document.text, row.other_columns) for row in rows]


@pytest.fixture
def saved(tmp_path):
    """A small workbook, with a replacement made in the parts whose names match."""

    def save(part="", old="^", new=""):
        book = Workbook()
        book.active.append(["id", "text", "day"])
        book.active.append([7, "I was sad", datetime.date(2024, 5, 1)])
        book.active["A2"].number_format = "00000"
        book.save(tmp_path / "clean.xlsx")
        changes = 0
        with (
            zipfile.ZipFile(tmp_path / "clean.xlsx") as clean,
            zipfile.ZipFile(tmp_path / "a.xlsx", "w") as changed,
        ):
            for name in clean.namelist():
                xml = clean.read(name).decode()
                if part in name:
                    xml, count = re.subn(old, new, xml)
                    changes += count
                changed.writestr(name, xml)
        assert changes
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize(
    "change",
    [
        (),
        (STYLES, "<fill>.*?</fill>", "<fill/>"),
        (STYLES, '<family val="2"', '<family val="99"'),
        (SHEET, '<dimension ref="[^"]*"', '<dimension ref="A1"'),
        (
            "",
            r"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/",
            r"http://purl.oclc.org/ooxml/\1/",
        ),
    ],
)
def test_cells_are_read_as_they_are_shown_whatever_wrote_the_file(saved, change):
    assert read(saved(*change)) == EXPECTED


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('t="str"><f>IF(A2,"","x")</f><v></v>', ""),
        ('t="str"><f t="array" ref="B2">T(D2:D3)</f><v/>', ""),
        ('t="str"><f t="array" ref="B2">T(D2:D3)</f><v>Sad</v>', "Sad"),
        ('t="e"><f>-great but slow</f><v>#NAME?</v>', "-great but slow"),
        ('t="inlineStr"><is><t>_xD83D__xDE00_ a_x005F_x0041_b</t></is>', "😀 a_x0041_b"),
        ('t="inlineStr"><is><r><t>So </t></r><r><t>sad</t></r><rPh><t>x</t></rPh></is>', "So sad"),
        ("><f>( so sad</f><v/>", "=( so sad"),
        ('t="inlineStr"><is><t>a_x000D__x000A_b_x000A_c</t></is>', "a\nb\nc"),
    ],
)
def test_formulas_and_escapes(saved, cell, text):
    assert read(saved(SHEET, '<c r="B2".*?</c>', f'<c r="B2" {cell}</c>'))[0][1] == text


@pytest.mark.parametrize(
    "cell",
    [
        't="e"><f>VLOOKUP(1,B:C,2,0)</f><v>#N/A</v>',
        't="e"><v>#REF!</v>',
        "><f>TRIM(A2)</f><v/>",
        "><f>D2</f>",
        '><f t="shared" si="0"/>',
    ],
)
def test_an_error_or_a_formula_with_no_result_is_not_read(saved, cell):
    with pytest.warns(UserWarning, match="not read"):
        (row,) = InputFile(saved(SHEET, '<c r="B2".*?</c>', f'<c r="B2" {cell}</c>')).rows()
    assert (row.document.text, row.warning[:8]) == ("", "not read")


@pytest.mark.parametrize("change", [(SHEET, "</sheetData>", ""), (STYLES, "</fonts>", "")])
def test_a_damaged_part_gets_a_message(saved, change):
    with pytest.raises(EmocauseError, match="damaged"):
        read(saved(*change))


@pytest.mark.parametrize("style", [31, 57, 58])
def test_east_asian_dates(saved, style):
    assert read(saved(STYLES, '(<xf numFmtId=)"16."', rf'\1"{style}"'))[0][2] == {
        "day": "2024-05-01"
    }


@pytest.fixture
def book(tmp_path):
    """Saves a sheet of these rows, once it has been changed."""

    def save(rows, change):
        made = Workbook()
        for row in rows:
            made.active.append(row)
        change(made.active)
        made.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.25, "0%", "25%"),
        (0.12345, "0.00%", "12.35%"),
        (0.1 + 0.2, "General", "0.3"),
        (1.23456789012346e18, "0", "1234567890123460000"),
        (1234, "000-0000", "000-1234"),
        (-4, "0", "-4"),
        (True, "General", "TRUE"),
        (46082.5, "d/m/yy h:mm", "2026-03-01 12:00:00"),
        (0.5, "h:mm", "12:00:00"),
    ],
)
def test_numbers(book, value, code, shown):
    path = book([["text", "n"], ["Sad", value]], lambda x: setattr(x["B2"], "number_format", code))
    assert read(path) == [("1", "Sad", {"n": shown})]


def merging(*ranges):
    return lambda sheet: list(map(sheet.merge_cells, ranges))


def test_a_merged_group_is_every_rows_and_a_merged_text_counts_once(book):
    rows = [
        ["Survey"],
        ["shop", "text", "n"],
        ["N", "a", 1],
        [None, "b", 2],
        ["S", "c", 3],
        [None, None, 4],
    ]
    found = read(book(rows, merging("A1:C1", "A3:A4", "A5:A6", "B5:B6")))
    assert [(text, others["shop"]) for _, text, others in found] == list(
        zip([*"abc", ""], "NNSS", strict=True)
    )


def test_merged_headings_are_no_answer(book):
    rows = [["id", "text", "ratings"], [None, None, "food", "service"], [1, "Awful", 1, 2]]
    path = book(rows, merging("A1:A2", "B1:B2", "C1:D1"))
    assert read(path) == [("1", "Awful", {"food": "1", "service": "2"})]


def hide(sheet):
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True


def test_hidden_rows_and_columns_are_left_out_and_counted(book):
    path = book([["text", "email"], ["a", "a@example.org"], ["b", "b@example.org"]], hide)
    with pytest.warns(UserWarning, match="without its 1 hidden row and 1 hidden column"):
        assert read(path) == [("1", "a", {})]


def test_a_filter_on_our_table_hides_no_correction(book):
    path = book([["text", "cause_words", "cue_words"], ["a b", "a"], ["c d", "d"]], hide)
    assert [each.findings[0].cause.text for each in InputFile(path).labelled()] == ["a", "d"]


def test_a_hidden_sheet_is_read_only_by_name(book):
    def add(sheet):
        old = sheet.parent.create_sheet("Old")
        old["A1"], old["A2"], old.sheet_state = "text", "old", "veryHidden"

    path = book([["comment"], ["new"]], add)
    with pytest.raises(EmocauseError, match="found 'comment'"):
        read(path)
    assert read(path, text_column="comment") == [("1", "new", {})]
    assert (read(path, sheet="old"), InputFile(path).sheets()) == ([("1", "old", {})], ["Sheet"])


def test_the_sheet_with_the_text_column_is_chosen(tmp_path):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Answers")
    for row in (["Survey"], [], ["ID", "Text", "team"], [1.0, "=sad", "x"], [], [2, None, "y"]):
        sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    expected = [("1", "=sad", {"team": "x"}), ("2", "", {"team": "y"})]
    assert read(path) == expected
    assert read(path, sheet="Sheet", header=False) == [("1", "Notes", {})]
    source = InputFile(path, text_column="unknown")
    assert (source.sheets(), source.columns()) == (["Sheet", "Answers"], ["ID", "Text", "team"])
    book.create_sheet("More").append(["text"])
    book.save(path)
    with pytest.raises(EmocauseError, match="--sheet"):
        read(path)
    assert read(path, sheet="answers") == expected
