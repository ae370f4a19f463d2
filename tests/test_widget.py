"""The widget's controls, without a browser."""

import io
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import stand_in
from emocause.widget import upload as upload_module
from emocause.widget.demo import new_panel

ANSWERS = "id,branch,text\na,North,The staff were lovely. I'm worried.\nb,South,Fine.\nc,West,\n"


@pytest.fixture
def panel():
    return stand_in.panel()


def find(panel, text):
    panel.text.value = text
    panel.find.click()


def upload(panel, name, content):
    panel.files._handle_custom_msg({"name": name, "part": 0, "last": True}, [content])


def act(panel, action, *values):
    message = {"action": action, "values": values, "key": panel.editor.state["key"]}
    panel.editor._handle_custom_msg(message, [])


def download(panel, suffix):
    files = []
    panel.files.deliver = lambda *file: files.append(file)
    panel.files._handle_custom_msg({"action": "download", "value": suffix}, [])
    return files[0]


def shown(panel):
    return [(f["category"], f["cue"], f["cause"]) for f in panel.editor.state["findings"]]


def test_the_slider_follows_the_strategy(panel):
    panel.threshold.value = 0.8
    assert len(shown(panel)) == 1
    panel.strategy.value = "harmonic"
    assert (panel.threshold.description, panel.threshold.value) == ("β", 0.9)
    panel.strategy.value = "union"
    assert panel.threshold.disabled
    assert len(shown(panel)) == 2


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_a_download_resumes_with_nothing_lost(panel, suffix):
    upload(panel, "a.csv", ANSWERS.encode())
    act(panel, "choose", 1)
    act(panel, "mark", "cause", 0, 9)
    act(panel, "accept")
    act(panel, "mark", "cue", 0, 4)
    assert panel.files.unsaved
    before = download(panel, ".jsonl")
    assert not panel.files.unsaved
    assert json.loads(before[1].splitlines()[0])["branch"] == "North"

    later = stand_in.panel()
    later.model.value = "second"
    upload(later, *download(panel, suffix))
    assert (later.editor.state["position"], later.editor.state["checked_count"]) == (1, 1)
    assert download(later, ".jsonl") == before


def test_a_sheet_that_cannot_be_read_leaves_the_others_to_pick(panel):
    book, content = openpyxl.Workbook(), io.BytesIO()
    answers = book.create_sheet("Answers")
    answers.append(["text"])
    answers.append(["I'm furious."])
    book.save(content)
    upload(panel, "a.xlsx", content.getvalue())
    assert panel.upload.sheet in panel.upload.view.children
    panel.upload.sheet.value = "Answers"
    assert shown(panel) == [("anger", "furious", None)]


def test_problems_are_shown_and_leave_the_text_on_show(panel, monkeypatch):
    before = shown(panel)
    upload(panel, "<b>.csv", "text\n难过".encode("gbk"))
    assert "Encoding list" in panel.notice.value
    assert "<b>" not in panel.notice.value
    panel.model.value = "missing"
    assert "cannot be had" in panel.notice.value
    assert panel.model.value == "first"
    assert shown(panel) == before
    panel.upload.encoding.value = "gbk"
    assert panel.editor.state["pieces"][0]["text"] == "难过"
    assert not panel.notice.value
    monkeypatch.setattr(upload_module, "MOST_TEXTS", 2)
    upload(panel, "a.csv", ANSWERS.encode())
    assert "up to 2 texts" in panel.notice.value


def test_a_text_file_is_one_text_or_one_to_a_line(panel):
    upload(panel, "a.txt", b"I'm furious.\nI'm worried.\n")
    panel.upload.header.label = "a text to a line"
    assert (panel.editor.state["count"], shown(panel)) == (2, [("anger", "furious", None)])


def test_work_stays_with_its_column_though_another_has_the_same_answer(panel):
    upload(panel, "a.csv", b"id,Good,Bad\n1,I'm furious.,I'm furious.\n")
    panel.upload.column.value = "Good"
    act(panel, "choose", 0)
    act(panel, "remove")
    panel.upload.column.value = "Bad"
    assert len(shown(panel)) == 1
    panel.upload.column.value = "Good"
    assert shown(panel) == []


@pytest.fixture
def drafts(tmp_path):
    return tmp_path / "state" / "drafts"


def restore(panel, name=None):
    message = {"action": "restore", "value": name or next(iter(panel.files.drafts))}
    panel.files._handle_custom_msg(message, [])


def test_a_draft_that_a_crash_cut_short_restores_all_but_the_last_change(panel, drafts):
    upload(panel, "a.csv", ANSWERS.encode())
    act(panel, "choose", 0)
    act(panel, "remove")
    act(panel, "mark", "cue", 0, 3)
    (path,) = drafts.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    later = stand_in.panel()
    restore(later)
    assert shown(later) == [("fear", "worried", None)]


def test_two_open_widgets_each_keep_a_draft_that_one_took_from_the_other(panel, drafts):
    act(panel, "choose", 0)
    act(panel, "remove")
    second, third = stand_in.panel(), stand_in.panel()
    restore(second)
    restore(third)
    assert "Another page" in third.notice.value
    act(panel, "accept")
    assert len(list(drafts.iterdir())) == 2
    download(panel, ".csv")
    act(second, "start_over")
    assert not list(drafts.iterdir())


def test_a_draft_that_cannot_be_written_is_told_of_and_the_work_goes_on(panel, drafts):
    drafts.parent.write_text("a file, where a folder is needed")
    act(panel, "choose", 0)
    act(panel, "remove")
    assert "Download your work" in panel.notice.value
    assert len(shown(panel)) == 1


def test_a_draft_of_version_1_opens_and_a_later_one_is_left_alone(drafts):
    drafts.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "fixtures" / "draft_v1.jsonl", drafts)
    (drafts / "later.jsonl").write_text('{"format_version": 2, "name": "b.csv"}')
    panel = stand_in.panel()
    restore(panel, "later.jsonl")
    assert "newer emocause" in panel.notice.value
    restore(panel, "draft_v1.jsonl")
    assert list(panel.files.drafts) == ["later.jsonl"]
    first, second = map(json.loads, download(panel, ".jsonl")[1].splitlines())
    assert (first["branch"], first["question"], first["checked"]) == ("North", "How was it?", True)
    assert [each["category"] for each in first["findings"]] == ["gratitude", "fear"]
    assert (second["id"], second["findings"], second["findings_edited"]) == ("b", [], True)


def test_a_clause_model_shows_its_findings_turns_and_warnings(english):
    panel = new_panel(english)
    panel.example.value = "Mia lost her passport, so she was terrified."
    assert [each[1:] for each in shown(panel)] == [
        ("so she was terrified", "Mia lost her passport")
    ]
    panel.tabs.selected_index = 2
    assert "Find cause clauses given the emotion clause" in panel.turns.value
    find(panel, "她很难过。")
    assert "Chinese" in panel.editor.state["warning"]
    assert not panel.notice.value  # it is said once


def test_a_files_warnings_are_shown(panel):
    finding = {"cause": {"text": "late", "start": 0, "end": 2}}
    upload(panel, "a.jsonl", json.dumps({"text": "It was late.", "findings": [finding]}).encode())
    assert "offsets disagree" in panel.notice.value
    assert shown(panel) == [(None, None, "late")]


def test_the_explanation_tab_follows_the_text_once_it_is_open(panel, explainer):
    verdict = panel.explanation.verdict
    find(panel, "We stayed <b>in because it rained.")
    assert not verdict.value
    panel.tabs.selected_index = 3
    assert ">because it rained</u>" in verdict.value
    assert "&lt;b&gt;in" in verdict.value
    find(panel, "Good morning, everyone!")
    assert "No causal explanation" in verdict.value
    find(panel, "因为下雨，我们没有出门。")
    assert "English only" in verdict.value
