"""`emocause reasons`, and the report in a real Chromium."""

import csv
import json
import os
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from answers import ANSWERS, answer, by_last_word
from emocause import EmocauseError
from emocause.cli import main
from emocause.reasons import embedding

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = '</script><script>document.title="run"</script><img src=x onerror=alert(1)>"\'<!--'


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    """Writes answers as corrected output, each with a branch."""
    monkeypatch.setattr(embedding, "embed", by_last_word)

    def write(marked=ANSWERS, branches=("North", "South"), **fields):
        lines = [
            {"id": at, "branch": branches[at % 2], **answer(each).to_dict(), **fields}
            for at, each in enumerate(marked)
        ]
        path = tmp_path / "answers.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return write


def reasons(*arguments):
    return main(["reasons", *map(str, arguments)])


def test_it_prints_the_top_five_of_each_kind(corrected, capsys):
    marked = [f"[anger:bad t{n}] [happiness:good t{n}]" for n in range(7) for _ in range(2 + n)]
    assert reasons(corrected(marked)) == 0
    complaints, praise = capsys.readouterr().out.split("Praise")
    assert [line.split()[-1] for line in complaints.splitlines() if "bad" in line] == [
        f"t{n}" for n in (6, 5, 4, 3, 2)
    ]
    assert "8  23%  good t6" in praise and "Smaller themes: 2" in praise


def test_tables_hold_every_theme_and_group_and_text_stays_text(corrected, tmp_path):
    source = corrected([*ANSWERS, "[anger:=1+1]", "[anger:=1+1]"])
    assert reasons(source, "--output", tmp_path / "out.xlsx") == 0
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active)
    assert [row[2].value for row in rows] == ["documents", 3, 2, 2, 2, 1, 1]
    assert [(row[1].value, row[1].data_type) for row in rows][2] == ("=1+1", "s")

    assert reasons(source, "--by", "Branch", "--output", tmp_path / "out.csv") == 0
    queue, *_ = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (queue["North: documents"], queue["South: documents"]) == ("2", "1")
    assert float(queue["North: low"]) < float(queue["North: share"]) < float(queue["North: high"])


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [("--by", "ward", "'branch'"), ("--by", "name", "limit is 50"), ("--output", "a.pdf", ".html")],
)
def test_a_mistake_is_refused_before_any_model_loads(tmp_path, capsys, flag, value, message):
    rows = "".join(f"Fine,North,n{n}\n" for n in range(60))
    (tmp_path / "a.csv").write_text(f"text,branch,name\n{rows}")
    assert reasons(tmp_path / "a.csv", "--model", tmp_path / "absent", flag, value) == 1
    assert message in capsys.readouterr().err


def test_the_page_of_raw_texts_names_the_model_and_threshold(cli, corrected, tmp_path):
    (tmp_path / "a.csv").write_text('text\n"Mia lost her passport, so she was terrified."\n')
    choices = "--model", "en-novels", "--threshold", "0.25", "--output", tmp_path / "a.html"
    assert cli("reasons", tmp_path / "a.csv", *choices)[0] == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<b>en-novels</b> at a threshold of 0.25" in page
    assert 'data-name="fear"' in page and ", score 0." in page


def test_by_default_the_page_names_the_model_that_read_and_what_none_could(tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "embed", by_last_word)
    (tmp_path / "a.csv").write_text("text\nThe staff were rude.\nОчень плохо\n", "utf-8")
    assert main(["extract", str(tmp_path / "a.csv"), "--output", str(tmp_path / "a.html")]) == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "the model <b>en</b> at a threshold of 0." in page
    assert "In 1 text: not read" in page


def test_the_page_carries_warnings_and_needs_no_embedding_model(
    corrected, tmp_path, monkeypatch, capsys
):
    def unreachable(phrases, progress):
        raise EmocauseError("no connection")

    source = corrected(warning="some text looks like Chinese")
    monkeypatch.setattr(embedding, "embed", unreachable)
    assert reasons(source, "--output", tmp_path / "a.html") == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "There are no themes: no connection" in page and page.count("<article") == len(ANSWERS)
    assert "In 8 texts: some text looks like Chinese" in page
    assert "no connection" in capsys.readouterr().err
    assert reasons(source, "--output", tmp_path / "a.csv") == 1


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="chromium is not on PATH")
def test_click_search_and_unfold_on_a_phone(corrected, tmp_path):
    marked = [*ANSWERS, *[f"[fear:{HOSTILE}]"] * 2, *["[happiness:A fine view]"] * 60]
    source = corrected(marked, ("North", HOSTILE))
    assert reasons(source, "--by", "branch", "--output", tmp_path / "a.html") == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, events = browser.new_page(viewport={"width": 390, "height": 800}), []
        for event in ("request", "console", "pageerror"):
            page.on(event, lambda each: events.append(each))
        page.goto((tmp_path / "a.html").as_uri())
        texts = page.locator("article:visible")
        expect(texts).to_have_count(50)
        page.get_by_role("button", name="Show more").click()
        expect(texts).to_have_count(69)
        page.get_by_text("Texts with no finding").click()
        expect(texts.last).to_contain_text("Do you open on Sundays?")

        page.locator(".kind button", has_text="queue").click()
        expect(texts).to_have_count(3)
        expect(texts.first).to_be_in_viewport()
        expect(texts.first).to_contain_text("branch: North")
        expect(texts.first.locator(".cause").first).to_have_text("The long queue")
        page.get_by_role("searchbox").fill("DREAD the  morning")
        expect(texts).to_have_count(1)
        page.locator(".groups tr", has_text="queue").get_by_role("button").last.click()
        expect(texts).to_have_count(2)

        page.get_by_role("button", name="Fear").first.click()
        expect(texts.last.locator(".cause")).to_have_text(HOSTILE)
        page.get_by_role("button", name="Show all texts").click()
        page.get_by_role("searchbox").fill("sundays")
        expect(texts).to_have_count(1)

        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
        assert len(events) == 1  # the request for the page itself
