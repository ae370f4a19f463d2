"""`emocause reasons`, and the report in a real Chromium."""

import json

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from answers import ANSWERS, answer
from browser import chromium, needs_chromium
from emocause import EmocauseError
from emocause.cli import main
from emocause.reasons import summary
from known_themes import by_hand

HOSTILE = '</script><script>document.title="run"</script><img src=x onerror=alert(1)>"\'<!--'
WAIT = "[anger:a long wait]"


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    """Writes answers as corrected output. Each column's values are taken in turn."""
    monkeypatch.setattr(summary, "find_themes", by_hand)

    def write(marked=ANSWERS, **columns):
        lines = [
            {"id": at, **answer(each).to_dict()}
            | {name: values[at % len(values)] for name, values in columns.items()}
            for at, each in enumerate(marked)
        ]
        path = tmp_path / "answers.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return write


def reasons(*arguments):
    return main(["reasons", *map(str, arguments)])


def written(source, suffix, *flags):
    assert reasons(source, *flags, "--output", source.with_suffix(suffix)) == 0
    return source.with_suffix(suffix)


def test_it_prints_the_top_five_of_each_kind(corrected, capsys):
    marked = [f"[anger:bad t{n}] [happiness:good t{n}]" for n in range(7) for _ in range(2 + n)]
    assert reasons(corrected(marked)) == 0
    complaints, praise = capsys.readouterr().out.split("Praise")
    assert [word for word in complaints.split() if len(word) == 2 and word[0] == "t"] == [
        f"t{n}" for n in (6, 5, 4, 3, 2)
    ]
    assert "8  23%  t6" in praise and "Smaller themes: 2" in praise


def test_tables_hold_every_theme_and_group_and_text_stays_text(corrected):
    source = corrected([*ANSWERS, "[anger:=1+1]", "[anger:=1+1]"], branch=["North", "South"])
    book = openpyxl.load_workbook(written(source, ".xlsx"))
    assert book.sheetnames[1:] == ["Answers", "Themes"]
    formulas = [cell for sheet in book for row in sheet for cell in row if cell.value == "=1+1"]
    assert {(cell.parent.title, cell.data_type) for cell in formulas} == {
        (name, "s") for name in book.sheetnames
    }
    queue = pd.read_csv(written(source, ".csv", "--by", "Branch")).iloc[0]
    assert (queue["North: documents"], queue["South: documents"]) == (2, 1)
    assert queue["North: low"] < queue["North: share"] < queue["North: high"]


def test_a_respondents_answers_share_a_row_and_the_workbook_serves_again(corrected, capsys):
    marked = ["[happiness:kind staff]", WAIT, "", "[anger:the price]"]
    columns = {"id": "aabb", "source_column": ["Q1", "Q2"], "name": ["Ann", "Ann", "Bo", "Bo"]}
    book = written(corrected(marked, **columns), ".xlsx")
    answers = pd.read_excel(book, "Answers", index_col="id", na_filter=False)
    assert answers[["name", "Q1", "Q2"]].values.tolist() == [
        ["Ann", "kind staff", "a long wait"],
        ["Bo", "", "the price"],
    ]
    assert answers["Q1 | praise: staff"].tolist() == [1, ""]
    assert answers["Q2 | complaint: wait"].tolist() == [1, 0]
    assert pd.read_excel(book).question.unique().tolist() == ["Q1", "Q2"]

    assert reasons(corrected([WAIT, "[anger:the noise]"]), "--themes", book) == 0
    saved, new = capsys.readouterr().out.split("not among the saved themes")
    assert "wait" in saved and "noise" in new
    assert reasons(corrected(), "--themes", book, "--output", book) == 1


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--by", "ward", "'branch'"),
        ("--by", "name", "limit is 50"),
        ("--show", "ward", "'branch'"),
        ("--date", "branch", "--date 'branch': 'North' is no date"),
        ("--rating", "name", "--rating 'name': 'n0' is no rating"),
        ("--themes", "absent.xlsx", "--themes"),
        ("--output", "a.pdf", ".html"),
    ],
)
def test_a_mistake_is_refused_before_any_model_loads(tmp_path, capsys, flag, value, message):
    rows = "".join(f"Fine,North,n{n}\n" for n in range(60))
    (tmp_path / "a.csv").write_text(f"text,branch,name\n{rows}")
    assert reasons(tmp_path / "a.csv", "--model", tmp_path / "absent", flag, value) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["reasons", "extract"])
def test_the_page_holds_no_column_that_was_not_named_and_no_contact(corrected, command):
    marked = ["I got [anger:no reply] on 07700 900123", "[anger:ann@example.org gets no reply]"]
    source = corrected(marked, id=["R_77"], email=["bo@example.net"], store=["Leeds"])
    page = source.with_suffix(".html")
    assert main([command, str(source), "--output", str(page)]) == 0
    private = ["R_77", "example.", "900123", "Leeds"]
    assert [each for each in private if each in page.read_text("utf-8")] == []
    assert main([command, str(source), "--show", "Store", "--output", str(page)]) == 0
    assert [each for each in private if each in page.read_text("utf-8")] == ["Leeds"]


def test_the_page_pools_small_groups_even_if_their_column_is_shown(corrected):
    branches = ["North"] * 5 + ["Tiny"] * 5 + ["Small"]
    source = corrected([WAIT] * 9 + ["", WAIT], branch=branches)
    page = written(source, ".html", "--by", "branch", "--show", "Branch").read_text("utf-8")
    assert "Tiny" not in page and "Small" not in page
    assert 'data-group="(small groups)"' in page and page.count("branch</bdi>: <bdi>North") == 5


def test_the_page_of_raw_texts_names_the_model_and_threshold(cli, corrected, tmp_path):
    (tmp_path / "a.csv").write_text('text\n"Mia lost her passport, so she was terrified."\n')
    choices = "--model", "en-novels", "--threshold", "0.25", "--output", tmp_path / "a.html"
    assert cli("reasons", tmp_path / "a.csv", *choices)[0] == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<b>en-novels</b> at a threshold of 0.25" in page
    assert 'data-name="fear"' in page and ", score 0." in page


def test_the_page_carries_warnings_and_needs_no_embedding_model(corrected, monkeypatch, capsys):
    def unreachable(*_):
        raise EmocauseError("no connection")

    source = corrected(warning=[None] * 7 + ["not read"])
    monkeypatch.setattr(summary, "find_themes", unreachable)
    page = written(source, ".html").read_text("utf-8")
    assert "There are no themes: no connection" in page and page.count("<article") == len(ANSWERS)
    assert "In 1 text: not read" in page and "7 texts counted. Left out: 1 not read." in page
    assert "no connection" in capsys.readouterr().err
    assert reasons(source, "--output", source.with_suffix(".csv")) == 1


@pytest.fixture(scope="module")
def browser():
    with chromium() as context:
        yield context


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        opened.set_viewport_size({"width": 390, "height": 800})
        yield opened


@needs_chromium
def test_click_search_and_go_back_on_a_phone(corrected, page):
    marked = [*ANSWERS, *[f"[fear:{HOSTILE}]"] * 2, *["[happiness:A fine view]"] * 60]
    report = written(corrected(marked, branch=["North", HOSTILE]), ".html", "--by", "branch")
    events = []
    for event in ("request", "console", "pageerror"):
        page.on(event, lambda each: events.append(each))
    page.goto(report.as_uri())
    texts, search = page.locator("article:visible"), page.get_by_role("searchbox")
    expect(texts).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(texts).to_have_count(69)

    queue = page.locator(".kind button", has_text="queue")
    queue.click()
    expect(texts).to_have_count(3)
    expect(texts.first).to_be_in_viewport()
    expect(texts.first).to_contain_text("branch: North")
    expect(page.locator("#texts")).to_be_focused()
    search.fill("MORNING  dread")
    expect(texts.locator("mark")).to_have_text(["dread", "morning"])
    page.go_back()
    expect(queue).to_be_focused()
    expect(queue).to_be_in_viewport()

    page.locator(".groups tr", has_text="view").get_by_role("button").last.click()
    expect(texts).to_have_count(30)
    page.get_by_role("button", name="Fear").first.click()
    expect(texts.last.locator(".cause")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Show all texts").click()
    for words, status in (("sundays open", "1 text "), ("north", "0 texts"), ("cause", "0 texts")):
        search.fill(words)
        expect(page.locator("#status")).to_contain_text(status)
        expect(texts).to_have_count(int(status[0]))

    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert len(events) == 1  # the request for the page itself


@needs_chromium
def test_other_scripts_keep_their_language_direction_and_letters(corrected, page):
    cases = {  # what is typed, and what is marked
        "[anger:サービスが遅い]": ("ja", "ltr", "ｻｰﾋﾞｽ", "サービス"),
        "[anger:배송이 늦어요]": ("ko", "ltr", "배송", "배송"),
        "[anger:الخِدمة بطيئة]": ("ar", "rtl", "الخدمة", "الخِدمة"),
        "[anger:सेवा धीमी है]": ("hi", "ltr", "धीम", "धीमी"),
        "[anger:บริการช้ามาก]": ("th", "ltr", "รช", "รช้"),
    }
    page.goto(written(corrected(cases), ".html").as_uri())
    for language, direction, typed, marked in cases.values():
        page.get_by_role("searchbox").fill(typed)
        text = page.locator(f"article:visible .text:lang({language}):dir({direction})")
        expect(text.locator("mark")).to_have_text(marked)


@needs_chromium
def test_eighteen_groups_fit_a_phone_and_a_sheet_of_paper(corrected, page):
    wards, days = [f"Ward {n}" for n in range(18)], ["2026-01-01", "2026-02-01", "2026-03-01"]
    source = corrected([WAIT] * 90, ward=wards, day=days)
    page.goto(written(source, ".html", "--by", "ward", "--date", "day").as_uri())
    for media, width, headings in (("screen", 390, []), ("print", 688, wards)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator(".groups thead th:visible")).to_have_text(headings)
        boxes = page.locator("[data-group]").evaluate_all(
            "cells => cells.map(cell => cell.getBoundingClientRect().toJSON())"
        )
        assert all(box["width"] > 80 and box["right"] <= width for box in boxes) and boxes
    page.locator(".periods button").last.click()
    expect(page.locator("#status")).to_have_text("30 texts · complaint: wait, in 2026-03")
