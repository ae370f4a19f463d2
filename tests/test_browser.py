"""The widget in a real Chromium. All but the last tests use a stand-in for the model."""

import http.client
import io
import json
import re
import shutil
import stat

import nbformat
import openpyxl
import psutil
import pytest
from playwright.sync_api import expect

from answers import answer
from browser import chromium, needs_chromium, serving, until
from emocause import Explanation
from emocause.files.inputs import ENCODINGS, Row
from emocause.text.build import build_document
from emocause.widget.file_buttons import MOST_BYTES
from emocause.widget.server import MOST_PAGES
from emocause.widget.turns import turns
from stand_in import IMPROVE, LONG_WORD, read_with

pytestmark = needs_chromium

MIXED = "The staff were lovely but I'm furious: we waited three hours and the soup was cold."
ANSWERS = f"id,text\na,{MIXED}\nb,{MIXED}\nc,I'm worried.\n"
LOVELY, WAITED = "happiness no cue ← staff were lovely", "anger furious ← we waited three hours"

# The rectangles of the first and last of these characters, in the text on show.
ENDS = """(text, words) => {
  const start = text.textContent.indexOf(words);
  return [start, start + words.length - 1].map((at) => {
    const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (at >= nodes.nextNode().length) at -= nodes.currentNode.length;
    const range = new Range();
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + 1);
    return range.getBoundingClientRect().toJSON();
  });
}"""


class Demo:
    """What a person can do and see."""

    def __init__(self, page):
        self.page, self.press = page, page.keyboard.press
        self.text = page.locator(".emocause-editor .text")

    def reset(self):
        old = self.page.locator(".emocause-panel").element_handle()
        self.button("Reset").click()
        old.wait_for_element_state("hidden")
        self.shows(LOVELY, WAITED)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sees(self, words):
        expect(self.page.get_by_text(words).filter(visible=True).first).to_be_visible()

    def is_at(self, position):
        expect(self.page.locator(".position")).to_have_text(position)

    def shows(self, *findings):
        patterns = [re.compile(r"\s*".join(map(re.escape, each.split()))) for each in findings]
        expect(self.page.locator(".finding")).to_have_text(patterns)

    def find(self, text):
        self.page.get_by_placeholder("Type or paste text").fill(text)
        self.button("Find feelings").click()
        expect(self.text).to_contain_text(text[:30])

    def upload(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        self.choose_file({"name": name, "mimeType": "", "buffer": content})

    def choose_file(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.button("Upload a file").click()
        chooser.value.set_files(file)

    def open_answers(self):
        self.upload("answers.csv", ANSWERS)
        self.is_at("1 of 3")
        expect(self.page.locator(".emocause-editor")).to_be_focused()

    def download(self, button="Download"):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_bytes()

    def select(self, words):
        self.text.hover()  # waits until it has stopped moving
        first, last = self.text.evaluate(ENDS, words)
        start, end = first["left"] + 1, last["right"] - 1
        if first["left"] > last["left"] and first["top"] == last["top"]:  # written from the right
            start, end = first["right"] - 1, last["left"] + 1
        self.page.mouse.move(start, first["top"] + 8)
        self.page.mouse.down()
        self.page.mouse.move(end, last["top"] + 8, steps=2)
        self.page.mouse.up()

    def remove(self, words):
        self.text.get_by_text(words).click()
        self.button("Remove").click()

    def type_category(self, words, category):
        self.text.get_by_text(words).click()
        box = self.page.get_by_placeholder("Other category")
        box.click()  # waits until it is shown, which typing does not
        box.press_sequentially(category)

    def downloaded(self, button="Download"):
        return [json.loads(line) for line in self.download(button).splitlines()]

    def open_settings(self):
        self.page.get_by_text("Model, threshold and examples").click()

    def set_threshold(self, value):
        self.page.locator(".widget-readout").fill(value)
        self.press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()


def serve_stand_in(cell="import stand_in; stand_in.page()", options="grace=3600", **variables):
    call = f"serve_cell({cell!r}, PORT, {options})"
    return serving("-c", f"from emocause.widget.server import serve_cell; {call}", **variables)


def kernels(server):
    return {each.pid for each in psutil.Process(server.pid).children()}


@pytest.fixture(scope="module")
def context():
    with chromium() as context:
        yield context


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A user's files: a `python3` kernel that fails, and a browser that notes what it is given."""
    home = tmp_path_factory.mktemp("home")
    (home / "kernels" / "python3").mkdir(parents=True)
    kernel = {"argv": ["false"], "display_name": "Another Python", "language": "python"}
    (home / "kernels" / "python3" / "kernel.json").write_text(json.dumps(kernel))
    (home / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {home}/new && mv {home}/new {home}/opened'
    )
    (home / "browser").chmod(0o700)
    return home


@pytest.fixture(scope="module")
def server(home):
    user = {"JUPYTER_PATH": home, "EMOCAUSE_STATE": home, "BROWSER": home / "browser"}
    with serve_stand_in(options="grace=3600, no_browser=False", **user) as server:
        yield server


@pytest.fixture(scope="module")
def shared_page(context, server, home):
    """Opened as the demo opens it, which works only with the token and the demo's own Python."""
    page = context.new_page()
    until((home / "opened").exists)
    page.goto((home / "opened").read_text().strip(), wait_until="commit")
    return page


@pytest.fixture
def demo(shared_page, home):
    shutil.rmtree(home / "drafts", ignore_errors=True)
    shared_page.set_viewport_size({"width": 1000, "height": 900})
    demo = Demo(shared_page)
    demo.reset()
    return demo


@pytest.fixture
def own_page(context):
    with context.new_page() as page:
        yield page


def test_the_first_view_is_a_text_its_buttons_and_the_result(demo):
    panel = demo.page.locator(".emocause-panel")
    expect(panel.locator("textarea:visible, input:visible, select:visible")).to_have_count(2)
    expect(panel.locator(".jupyter-button:visible:enabled")).to_have_text(
        ["Find feelings", "Upload a file"]
    )


def test_words_are_selected_changed_and_undone(demo):
    demo.find("😡😡 <img src=x> Awful: the bus left early. I'm worried.")
    demo.select("he bus left ear")
    demo.button("Make cause").click()
    demo.shows("no category no cue ← the bus left early by hand", "fear worried")
    demo.select("Awful")
    demo.press("e")
    demo.press("1")
    demo.shows("anger Awful ← the bus left early", "fear worried")
    demo.text.get_by_text("worried").click()
    demo.page.get_by_placeholder("Other category").fill("Dread")
    demo.press("Enter")
    demo.shows("anger", "dread worried ← no cause")
    demo.press("Control+z")
    demo.shows("anger", "fear worried ← no cause 0.60")
    expect(demo.text.locator("img")).to_have_count(0)


def test_a_file_is_checked_by_keyboard_and_its_reasons_follow(demo):
    demo.open_answers()
    demo.sees("answers.csv")
    for key in ("ArrowDown", "Delete", "Enter"):
        demo.press(key)
    demo.is_at("2 of 3")
    demo.shows(LOVELY, WAITED)
    demo.press("ArrowLeft")
    demo.shows(WAITED)
    expect(demo.page.get_by_label("Checked")).to_be_checked()
    demo.tab("Reasons")
    chart = demo.page.locator(".emocause:visible")
    expect(chart).to_contain_text("we waited three hours", ignore_case=True)
    expect(chart).to_contain_text(re.compile(r"1 \(33%\)\s*Happiness"))  # the model found two


def test_a_theme_opens_its_texts(demo):
    demo.upload("answers.csv", f"text\nFine.\n{MIXED}\nI'm worried.\n{MIXED}\nFine.\n")
    demo.is_at("1 of 5")
    demo.tab("Reasons")
    demo.page.locator("[data-show]", has_text="three hours").click()
    demo.sees("text 1 of 2")
    demo.is_at("2 of 5")
    expect(demo.page.locator(".emocause-editor")).to_be_focused()
    demo.press("Enter")
    demo.is_at("4 of 5")
    demo.press("ArrowRight")  # there is no more
    demo.button("Show all texts").click()
    demo.press("ArrowLeft")
    demo.is_at("3 of 5")


def test_sheets_and_columns_are_picked_without_a_second_upload(demo):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes", "Date"])
    sheet = book.create_sheet("May")
    sheet.append(["Good", "Bad"])
    sheet.append(["The staff were lovely.", "I'm furious."])
    book.save(content)
    demo.upload("survey.xlsx", content.getvalue())
    demo.sees("Notes, Date")
    demo.page.get_by_label("Sheet").select_option("May")
    demo.sees("Good, Bad")
    demo.page.get_by_label("Read as").select_option("a table with headings")
    demo.sees("choose the column")
    demo.page.get_by_label("Text column").select_option("Bad")
    demo.shows("anger furious")
    demo.page.get_by_label("Text column").select_option("Good")
    demo.shows(LOVELY)


def test_uploading_its_own_download_resumes(demo):
    demo.open_answers()
    demo.remove("furious")
    demo.press("Enter")
    demo.is_at("2 of 3")
    demo.remove("lovely")
    demo.shows(WAITED)
    demo.upload("later.jsonl", demo.download())
    demo.sees("As saved in the file")
    demo.is_at("2 of 3")
    demo.shows(WAITED)
    demo.button("Previous").click()
    demo.shows(LOVELY)
    expect(demo.page.get_by_label("Checked")).to_be_checked()


def test_identical_answers_keep_their_own_corrections_and_ids(demo):
    demo.open_answers()
    demo.press("ArrowRight")
    demo.is_at("2 of 3")
    demo.remove("furious")
    demo.shows(LOVELY)
    demo.open_answers()
    lines = map(json.loads, demo.download().splitlines())
    assert [(each["id"], len(each["findings"])) for each in lines] == [("a", 2), ("b", 1), ("c", 1)]


def test_reading_a_typed_text_keeps_the_file(demo):
    demo.open_answers()
    demo.remove("furious")
    demo.button("Find feelings").click()
    demo.sees("Type or paste some text first")
    demo.is_at("1 of 3")
    demo.find("Still worried.")
    demo.page.get_by_label("Show").select_option("2. answers.csv (not downloaded)")
    demo.is_at("1 of 3")
    demo.shows(LOVELY)


def test_a_double_click_removes_one_finding(demo):
    demo.text.get_by_text("lovely").click()
    demo.button("Remove").dblclick(delay=100)
    demo.button("Undo").click()  # one step back must be enough
    demo.shows(LOVELY, WAITED)
    expect(demo.button("Undo")).to_be_hidden()


def test_the_threshold_leaves_checked_answers_alone(demo):
    demo.open_answers()
    demo.press("Enter")
    demo.is_at("2 of 3")
    demo.open_settings()
    demo.set_threshold("0.8")
    demo.shows(WAITED)
    demo.button("Previous").click()
    demo.shows(LOVELY, WAITED)


def test_another_model_reads_a_corrected_text_again(demo):
    demo.find(MIXED)
    demo.remove("furious")
    demo.shows(LOVELY)
    demo.open_settings()
    demo.page.get_by_label("Model", exact=True).select_option("second")
    demo.shows("sadness no cue ← the soup was cold")


def test_a_category_does_not_carry_over_to_the_next_answer(demo):
    demo.open_answers()
    demo.select("the soup")
    for key in ("c", "2", "Enter"):
        demo.press(key)
    demo.is_at("2 of 3")
    demo.select("the soup")
    demo.press("c")
    demo.shows(LOVELY, WAITED, "no category no cue ← the soup")
    demo.press("ArrowLeft")
    demo.shows(LOVELY, WAITED, "fear no cue ← the soup")


def test_a_large_upload_is_opened_or_refused_and_the_next_one_works(demo, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    demo.choose_file(tmp_path / "huge.csv")
    demo.sees("huge.csv is over 100 MB")
    line = json.dumps({"text": "I'm worried.", "note": "x" * 1_000_000}) + "\n"
    (tmp_path / "large.jsonl").write_text(line * 11)
    demo.choose_file(tmp_path / "large.jsonl")
    demo.is_at("1 of 11")
    demo.open_answers()


def test_the_first_page_of_a_long_text_points_to_the_findings(demo):
    demo.find("Turn left. " * 125 + "I'm furious.")
    demo.sees("other pages do")
    expect(demo.page.get_by_text("No feeling found")).to_have_count(0)
    demo.button("Go to page 3").click()
    demo.shows("anger furious")


def test_the_two_turns_shows_every_feeling(demo):
    demo.find("I'm furious. " * 7)
    demo.tab("Two turns")
    expect(demo.page.get_by_role("row", name="furious 0.90 no cause")).to_have_count(7)


def test_nothing_is_cut_off_on_a_phone(demo):
    overflowing = """panel => [...panel.querySelectorAll("*")].filter((each) =>
        each.getBoundingClientRect().right > innerWidth ||
        (each.matches("div, button") && each.scrollWidth > each.clientWidth + 1)
    ).map((each) => each.className)"""
    panel = demo.page.locator(".emocause-panel")
    demo.page.set_viewport_size({"width": 390, "height": 900})
    demo.upload("answers.csv", ANSWERS.replace("cold", "cold" * 30))
    demo.is_at("1 of 3")
    demo.text.get_by_text("furious").click()
    demo.sees("No cue")
    assert panel.evaluate(overflowing) == []
    demo.find(LONG_WORD)
    demo.tab("Two turns")
    demo.sees("Turn 2")
    assert panel.evaluate(overflowing) == []


@pytest.mark.parametrize("leave", ["Check and go on", "Next", "Close", "Download", "text", "list"])
def test_a_typed_category_is_kept_however_its_box_is_left(demo, leave):
    demo.open_answers()
    demo.type_category("lovely", "gratitude")
    others = {"text": demo.text.get_by_text("furious"), "list": demo.page.locator(".finding").last}
    if leave in others:
        others[leave].click()
        expect(demo.page.locator(".findings .chosen")).to_contain_text("furious")
    elif leave != "Download":
        demo.button(leave).click()
    first = demo.downloaded()[0]
    assert [each["category"] for each in first["findings"]] == ["gratitude", "anger"]
    assert first.get("checked", False) == (leave == "Check and go on")


def test_a_double_click_on_a_cue_selects_it_for_a_second_finding(demo):
    demo.find("I'm furious because we waited three hours. Also parking costs ten pounds.")
    demo.text.get_by_text("furious").dblclick(delay=100)
    demo.press("e")
    demo.shows("no category furious ← no cause", WAITED)
    demo.select("parking costs ten pounds")
    demo.press("c")
    demo.shows(WAITED, "no category furious ← parking costs ten pounds")


def test_a_cause_that_is_selected_again_begins_a_new_finding(demo):
    demo.select("staff were lovely")
    demo.press("c")
    demo.shows(LOVELY, "no category no cue ← staff were lovely", WAITED)
    demo.select("The")
    demo.press("e")
    demo.shows("no category The ← staff were lovely", LOVELY, WAITED)


def test_a_category_of_ones_own_keeps_its_key_after_a_resume(demo):
    demo.open_answers()
    demo.type_category("lovely", "gratitude")
    demo.button("Check and go on").click()
    content = demo.download()
    demo.reset()
    demo.upload("later.jsonl", content)
    demo.is_at("2 of 3")
    demo.press("ArrowDown")
    expect(demo.button("gratitude")).to_be_visible()
    demo.press("4")
    demo.shows("gratitude no cue ← staff were lovely", WAITED)


@pytest.mark.parametrize("before", ["", "7,"])
def test_a_table_with_no_header_keeps_its_first_answer(demo, before):
    demo.upload("bare.csv", f"{before}I'm furious.\n{before}I'm worried.\n")
    demo.sees("or the first answer?")
    demo.page.get_by_label("Read as").select_option("a table with no headings")
    if before:
        demo.page.get_by_label("Text column").select_option("column 2: I'm furious.")
    demo.is_at("1 of 2")
    demo.shows("anger furious")


def test_the_encodings_that_windows_writes_are_offered(demo):
    demo.upload("taiwan.csv", "text\n這裏的恒溫壞了\n".encode("cp950"))
    demo.sees("the Encoding list")
    box = demo.page.get_by_label("Encoding")
    offered = box.evaluate("box => [...box.list.options].map((each) => each.value)")
    assert [each.split()[0] for each in offered] == list(ENCODINGS)
    expect(box).to_have_value("")  # the browser would list only those that match
    box.fill(next(each for each in offered if "traditional" in each))
    demo.press("Enter")
    expect(demo.text).to_have_text("這裏的恒溫壞了")


def test_a_long_page_keeps_its_buttons_in_the_window_and_the_next_starts_at_its_top(demo):
    demo.page.set_viewport_size({"width": 600, "height": 600})
    demo.find("I'm furious. " * 119 + "I'm worried.")
    demo.text.get_by_text("furious").first.click()
    for name in ("Make cause", "fear", "Remove"):
        expect(demo.button(name)).to_be_in_viewport(ratio=1)
    demo.button("Next page").click()
    demo.sees("worried")
    expect(demo.text.locator(".cue").first).to_be_in_viewport()
    demo.press("Escape")
    expect(demo.button("Remove")).to_be_hidden()
    demo.press("ArrowUp")
    expect(demo.text.get_by_text("worried")).to_be_in_viewport()


def test_the_slider_stays_put_and_is_live_only_where_it_decides(demo):
    demo.open_answers()
    demo.open_settings()
    slider = demo.page.locator(".widget-slider .noUi-target")
    slider.hover()
    place = slider.bounding_box()
    demo.set_threshold("0.95")
    demo.sees("No feeling found")
    assert slider.bounding_box() == place
    for tab, is_live in [("Two turns", False), ("Findings", True)]:
        demo.tab(tab)
        expect(slider.and_(demo.page.locator("[disabled]"))).to_have_count(int(not is_live))
    demo.page.get_by_label("Checked").check()
    expect(slider.and_(demo.page.locator("[disabled]"))).to_have_count(1)


@pytest.mark.parametrize("tab", ["Two turns", "Explanation"])
def test_the_other_tabs_say_which_text_they_show(demo, tab):
    demo.upload(
        "answers.csv", "id,text\na,Fine.\nb,因为下雨，很难过。\n"
    )  # which needs no detector
    demo.is_at("1 of 2")
    demo.button("Next").click()
    demo.is_at("2 of 2")
    demo.tab(tab)
    shown = demo.page.locator(".emocause:visible").first
    expect(shown).to_have_text("answers.csv 2 of 2, id b因为下雨，很难过。")


def test_a_typed_question_is_read_with_its_text(demo):
    demo.find("The parking")
    demo.sees("No feeling found")
    demo.page.get_by_placeholder("The question that it answers").fill(IMPROVE)
    demo.button("Find feelings").click()
    demo.shows("anger no cue ← The parking")
    expect(demo.page.locator(".question")).to_have_text(IMPROVE)


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (f"id,{IMPROVE}\n1,The parking\n", ".xlsx"),
        (f"question,text\n{IMPROVE},The parking\n", ".csv"),
        (f"asked,text\n{IMPROVE},The parking\n", ".jsonl"),
    ],
)
def test_a_files_question_is_read_with_its_answers_and_saved(demo, content, suffix):
    demo.upload("survey.csv", content)
    if content.startswith("id"):
        demo.page.get_by_label("Text column").select_option(IMPROVE)
    if content.startswith("asked"):
        demo.page.get_by_label("Question", exact=True).fill("asked")
        demo.press("Enter")
    demo.shows("anger no cue ← The parking")
    demo.remove("The parking")
    demo.page.get_by_label("Format").select_option(suffix)
    saved = demo.download()
    demo.reset()
    demo.upload(f"later{suffix}", saved)
    demo.sees("No feeling found")
    expect(demo.page.locator(".question")).to_have_text(IMPROVE)
    demo.button("Start this text over").click()
    demo.shows("anger no cue ← The parking")


@pytest.mark.parametrize(
    ("text", "cue", "cause", "dragged"),
    [
        ("𠮷田さんの対応が遅くて、がっかりしました。", "がっかり", "対応が遅くて", "対応が遅くて"),
        ("배송이 너무 늦어서 화가 나요.", "화가 나요", "배송이 너무 늦어서", "배송이 너무 늦어서"),
        ("Uber تأخر السائق ساعة وأنا غاضب جدا.", "غاضب", "تأخر السائق", "أخر السا"),
        ("खाना ठंडा था, मैं बहुत नाराज़ हूँ।", "बहुत", "खाना ठंडा", "ना ठंडा"),
        ("อาหารเย็นชืด ผิดหวังมาก", "ผิดหวัง", "เย็นชืด", "ย็นชืด"),
    ],
    ids=["ja", "ko", "ar", "hi", "th"],
)
def test_words_are_marked_in_any_script_and_on_any_keyboard(demo, text, cue, cause, dragged):
    demo.find(text)
    editor = demo.page.locator(".emocause-editor")
    demo.select(dragged)
    editor.dispatch_event("keydown", {"key": "ؤ", "code": "KeyC"})
    expect(demo.text.locator(".cause")).to_have_text(cause)
    demo.select(cue)
    demo.press("e")
    expect(demo.text.locator(".cue")).to_have_text(cue)
    left, right = (each.bounding_box()["x"] for each in demo.page.locator(".finding bdi").all()[1:])
    assert left < right  # the arrow still points from the cause to the cue
    expect(demo.text).to_have_css("direction", "rtl" if "Uber" in text else "ltr")
    editor.dispatch_event("keydown", {"key": "/", "code": "Digit2"})
    demo.shows(f"fear {cue} ← {cause}")


def test_the_enter_that_confirms_a_japanese_word_does_not_end_the_category(demo):
    demo.type_category("lovely", "感謝")
    box = demo.page.get_by_placeholder("Other category")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    demo.page.keyboard.type("の心\n")
    demo.shows("感謝の心 no cue", WAITED)


def test_corrections_are_kept_in_private_until_downloaded_or_deleted(demo, home):
    demo.remove("furious")
    demo.shows(LOVELY)
    (draft,) = (home / "drafts").iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (draft.parent, draft)] == [0o700, 0o600]
    demo.download()
    until(lambda: not draft.exists())
    demo.remove("lovely")
    demo.sees("No feeling found")
    demo.reset()
    demo.page.once("dialog", lambda dialog: dialog.accept())
    demo.button("Delete").click()
    expect(demo.button("Restore")).to_be_hidden()
    assert not list(draft.parent.iterdir())


def test_the_widget_is_drawn_even_if_its_scripts_load_slowly(demo):
    demo.page.evaluate("""() => {
      const make = URL.createObjectURL;
      URL.createObjectURL = (blob) => {
        URL.createObjectURL = make;
        return make(new Blob(["await new Promise((go) => setTimeout(go, 2200));", blob], blob));
      };
    }""")
    demo.reset()
    expect(demo.button("Upload a file")).to_be_visible()


def request(server, path, host="localhost", token=None):
    token = server.address.partition("?token=")[2] if token is None else token
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", f"{path}?token={token}", headers={"Host": host})
    return connection.getresponse().status


def test_the_page_needs_the_token(server, shared_page):
    Demo(shared_page).sees("Find feelings")
    with shared_page.context.browser.new_page() as stranger:
        stranger.goto(server.address.partition("?")[0])
        expect(stranger.locator("body")).to_contain_text("with its token")
    assert request(server, "/", token="mistyped") == 302
    kernel = json.loads(shared_page.locator("#jupyter-config-data").text_content())["kernelId"]
    for path in (f"/api/kernels/{kernel}", f"/api/kernels/{kernel}/channels"):
        assert request(server, path, token="") == 403
    assert len(kernels(server)) == 1


def test_a_request_whose_host_is_not_local_is_refused(server):
    script = "/voila/static/voila.js"
    for host in ("example.test", "localhost.example.test", f"example.test:{server.port}"):
        assert request(server, "/", host) == request(server, script, host) == 403
    for host in ("localhost", "127.0.0.1", "[::1]"):
        assert request(server, script, f"{host}:{server.port}") == 200


def test_a_reload_asks_first_and_ends_the_kernel_of_the_old_page(server, own_page):
    others, demo = kernels(server), Demo(own_page)
    own_page.goto(server.address)
    demo.remove("furious")
    demo.shows(LOVELY)
    (first,) = kernels(server) - others

    own_page.once("dialog", lambda dialog: dialog.dismiss())
    with own_page.expect_event("dialog") as asked:
        own_page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    assert len(json.loads(demo.download())["findings"]) == 1  # staying has lost nothing

    expect(own_page.locator("[data-unsaved]")).to_have_count(0)
    own_page.on("dialog", lambda _: pytest.fail("there is nothing left to lose"))
    own_page.reload()
    demo.shows(LOVELY, WAITED)
    until(lambda: first not in kernels(server))
    own_page.close()
    until(lambda: kernels(server) == others)


def test_the_kernel_of_a_page_that_vanished_is_ended():
    with serve_stand_in("pass", "grace=4") as server:
        assert request(server, "/") == 200  # and no browser ever connects
        until(lambda: not kernels(server))


def test_pages_are_bounded_and_a_crash_leaves_the_work_to_save_or_restore(demo, own_page, home):
    lost = Demo(own_page)
    with serve_stand_in(EMOCAUSE_STATE=home) as server:
        own_page.goto(server.address)
        lost.upload("june.csv", ANSWERS)
        lost.is_at("1 of 3")
        lost.remove("lovely")
        lost.shows(WAITED)
        lost.open_answers()
        lost.remove("furious")
        lost.press("Enter")
        lost.is_at("2 of 3")
        lost.press("Enter")
        lost.is_at("3 of 3")
        (first,) = kernels(server)
        statuses = [request(server, "/") for _ in range(MOST_PAGES)]
        assert statuses == [200] * (MOST_PAGES - 1) + [503]
        started = kernels(server)
        assert len(started) == MOST_PAGES
        psutil.Process(first).kill()
    until(lambda: not any(map(psutil.pid_exists, started)))
    lost.sees("The server has stopped")

    def saved(lines):
        return [(each["id"], len(each["findings"]), "checked" in each) for each in lines]

    checked = [("a", 1, True), ("b", 2, True)]
    assert saved(lost.downloaded("Save my corrections to answers.csv")) == checked
    assert saved(lost.downloaded("Save my corrections to june.csv")) == [("a", 1, False)]

    demo.reset()  # a new widget, in another server's process
    expect(demo.button("Restore")).to_have_count(2)
    demo.button("Restore").first.click()
    demo.is_at("3 of 3")
    assert saved(demo.downloaded()) == [*checked, ("c", 1, False)]


def saved_outputs():
    document = build_document("1", MIXED)
    (result,) = read_with("first", [Row(1, document)])
    clause = document.clauses[0]
    explanation = Explanation(MIXED, True, 0.9, clause, {clause: 0.5})
    hostile = answer("[anger:<b>$1 or $2]")._repr_html_() + "<style>p {}</style>"
    return [result._repr_html_(), explanation._repr_html_(), turns(result), hostile]


@pytest.fixture(scope="module")
def lab(context, tmp_path_factory):
    """JupyterLab, with a cell that makes the widget and one that has outputs from elsewhere."""
    folder, new = tmp_path_factory.mktemp("lab"), nbformat.v4
    outputs = [new.new_output("display_data", {"text/html": each}) for each in saved_outputs()]
    cells = [
        new.new_code_cell(outputs=outputs),
        new.new_code_cell("import stand_in; stand_in.panel().view"),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new.new_notebook(cells=cells, metadata=kernel), folder / "saved.ipynb")
    with (
        serving(
            *("-m", "jupyterlab", "--no-browser", "--allow-root", "--port=PORT"),
            *("--IdentityProvider.token=test", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            f"--notebook-dir={folder}",
            **dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(folder / "jupyter")),
            EMOCAUSE_STATE=folder,
        ) as server,
        context.new_page() as page,
    ):
        page.set_viewport_size({"width": 1000, "height": 2000})  # it draws only the cells in sight
        # As on the demo's page: anywidget's two seconds are too few on a busy machine.
        page.add_init_script("AbortSignal.timeout = () => new AbortController().signal")
        page.goto(f"http://127.0.0.1:{server.port}/lab/tree/saved.ipynb?token=test")
        yield page


def test_an_untrusted_notebook_keeps_its_highlighting(lab):
    pages, shown = saved_outputs(), lab.locator(".jp-Cell").first.locator(".jp-OutputArea-output")
    expect(shown).to_have_count(len(pages))
    expect(shown.last).to_contain_text("<b>$1 or $2 [cause of anger]")
    expect(shown.locator("style")).to_have_count(0)  # so the notebook is not trusted
    for at, page in enumerate(pages):
        kept = re.findall('style="([^"]*)"', shown.nth(at).inner_html())
        assert kept == re.findall('style="([^"]*)"', page)


def test_in_jupyterlab_the_keys_go_to_the_widget(lab):
    demo = Demo(lab)
    demo.sees("| Idle")
    lab.get_by_text("stand_in.panel()").click()
    demo.press("Control+Enter")
    demo.shows(LOVELY, WAITED)
    demo.select("The")
    for key in ("e", "2"):  # JupyterLab's own "2" makes the cell a heading
        demo.press(key)
    demo.shows("fear The ← no cause", LOVELY, WAITED)
    assert len(json.loads(demo.download())["findings"]) == 3
    expect(lab.get_by_text("The server has stopped")).to_be_hidden()
    lab.set_viewport_size({"width": 1000, "height": 600})
    demo.find("I'm furious. " * 60)
    demo.text.get_by_text("furious").first.click()
    expect(demo.button("Remove")).to_be_in_viewport(ratio=1)


def test_the_demo_command_with_a_real_model(own_page):
    demo = Demo(own_page)
    with serving("-m", "emocause", "demo", "--no-browser", "--theme=dark", "--port=PORT") as server:
        own_page.goto(server.address)
        demo.find("Mia lost her passport, so she was terrified.")
        expect(demo.text.locator(".cue")).to_contain_text("terrified")
        expect(demo.text.locator(".cause")).to_contain_text("lost her passport")
        expect(own_page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        demo.open_settings()
        arrowed = own_page.get_by_label("Model", exact=True)  # the browser draws it in this colour
        expect(arrowed).to_have_css("appearance", "auto")
        expect(arrowed).to_have_css("background-image", "none")
        expect(arrowed).to_have_css("color", re.compile(r"\(255, 255, 255"))
    assert server.returncode == 130
