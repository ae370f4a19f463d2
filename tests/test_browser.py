"""The widget in a real Chromium. All but the last tests use a stand-in for the model."""

import http.client
import io
import json
import re

import nbformat
import openpyxl
import psutil
import pytest
from playwright.sync_api import expect

from answers import answer
from browser import chromium, needs_chromium, serving, until
from emocause import Explanation
from emocause.files.inputs import Row
from emocause.text.build import build_document
from emocause.widget.file_buttons import MOST_BYTES
from emocause.widget.server import MOST_PAGES
from emocause.widget.turns import turns
from stand_in import read_with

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
        self.page.mouse.move(first["left"] + 1, first["top"] + 8)
        self.page.mouse.down()
        self.page.mouse.move(last["right"] - 1, last["top"] + 8, steps=2)
        self.page.mouse.up()

    def remove(self, words):
        self.text.get_by_text(words).click()
        self.button("Remove").click()

    def open_settings(self):
        self.page.get_by_text("Model, threshold and examples").click()

    def set_threshold(self, value):
        self.page.locator(".widget-readout").fill(value)
        self.press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()


def serve_stand_in(cell="import stand_in; stand_in.page()", grace=3600):
    call = f"serve_cell({cell!r}, PORT, grace={grace})"
    return serving("-c", f"from emocause.widget.server import serve_cell; {call}")


def kernels(server):
    return {each.pid for each in psutil.Process(server.pid).children()}


@pytest.fixture(scope="module")
def context():
    with chromium() as context:
        yield context


@pytest.fixture(scope="module")
def server():
    with serve_stand_in() as server:
        yield server


@pytest.fixture(scope="module")
def shared_page(context, server):
    page = context.new_page()
    page.goto(server.address)
    return page


@pytest.fixture
def demo(shared_page):
    demo = Demo(shared_page)
    demo.reset()
    return demo


@pytest.fixture
def own_page(context):
    with context.new_page() as page:
        yield page


def test_the_first_view_is_a_text_its_buttons_and_the_result(demo):
    panel = demo.page.locator(".emocause-panel")
    expect(panel.locator("textarea:visible, input:visible, select:visible")).to_have_count(1)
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


def test_sheets_and_columns_are_picked_without_a_second_upload(demo):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes", "Date"])
    sheet = book.create_sheet("May")
    sheet.append(["Good", "Bad"])
    sheet.append(["The staff were lovely.", "I'm furious."])
    book.save(content)
    demo.upload("survey.xlsx", content.getvalue())
    demo.sees("choose the column")
    demo.page.get_by_label("Sheet").select_option("May")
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
    demo.page.set_viewport_size({"width": 390, "height": 900})
    try:
        demo.upload("answers.csv", ANSWERS.replace("cold", "cold" * 30))
        demo.is_at("1 of 3")
        demo.text.get_by_text("furious").click()
        demo.sees("No cue")
        assert demo.page.locator(".emocause-panel").evaluate(overflowing) == []
    finally:
        demo.page.set_viewport_size({"width": 1000, "height": 900})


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


def request(server, path, host):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers={"Host": host})
    return connection.getresponse().status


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
    with serve_stand_in("pass", grace=4) as server:
        assert request(server, "/", "localhost") == 200  # and no browser ever connects
        until(lambda: not kernels(server))


def test_pages_are_bounded_and_a_stopped_server_leaves_the_work_to_save(own_page):
    demo = Demo(own_page)
    with serve_stand_in() as server:
        own_page.goto(server.address)
        demo.open_answers()
        demo.remove("furious")
        demo.press("Enter")
        demo.is_at("2 of 3")
        demo.press("Enter")
        demo.is_at("3 of 3")
        statuses = [request(server, "/", "localhost") for _ in range(MOST_PAGES)]
        assert statuses == [200] * (MOST_PAGES - 1) + [503]
        started = kernels(server)
        assert len(started) == MOST_PAGES
    until(lambda: not any(map(psutil.pid_exists, started)))
    demo.sees("The server has stopped")
    lines = map(json.loads, demo.download("Save my corrections").splitlines())
    saved = [(each["id"], len(each["findings"]), each["checked"]) for each in lines]
    assert saved == [("a", 1, True), ("b", 2, True)]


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
        ) as server,
        context.new_page() as page,
    ):
        page.set_viewport_size({"width": 1000, "height": 2000})  # it draws only the cells in sight
        # As on the demo's page: anywidget's two seconds are too few on a busy machine.
        page.add_init_script("AbortSignal.timeout = () => new AbortController().signal")
        page.goto(f"{server.address}lab/tree/saved.ipynb?token=test")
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


def test_the_demo_command_with_a_real_model(own_page):
    demo = Demo(own_page)
    with serving("-m", "emocause", "demo", "--no-browser", "--theme=dark", "--port=PORT") as server:
        own_page.goto(server.address)
        demo.find("Mia lost her passport, so she was terrified.")
        expect(demo.text.locator(".cue")).to_contain_text("terrified")
        expect(demo.text.locator(".cause")).to_contain_text("lost her passport")
        expect(own_page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    assert server.returncode == 130
