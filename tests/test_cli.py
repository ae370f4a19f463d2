import csv
import io
import json
import subprocess
import sys

import pytest
from openpyxl import load_workbook

from emocause import extractor
from emocause.files.inputs import InputFile
from emocause.text.samples import sample_file
from study.cdmrc.configurations import SMALL_ENCODER

MIA = "Mia lost her passport, so she was terrified."
SURVEY = f"Survey\nID;Answer;Team\n007;{MIA};<i>x\n8;;y\n9;=1+1 <script>;z\n"


@pytest.fixture
def extract(cli, tmp_path):
    (tmp_path / "in.csv").write_text(SURVEY)
    fixed = ["extract", tmp_path / "in.csv", "--text-column", "answer"]
    return lambda *more: cli(*fixed, *more)


def test_json_lines_on_standard_output_and_progress_on_standard_error(extract):
    status, out, err = extract()
    first, empty, _ = objects = [json.loads(line) for line in out.splitlines()]
    assert (status, [each["id"] for each in objects]) == (0, ["007", "8", "9"])
    assert [(pair["emotion"], pair["cause"]) for pair in first["pairs"]] == [(1, 0)]
    assert empty == empty | {"id": "8", "text": "", "Team": "y", "pairs": [], "findings": []}
    assert "3/3" in err
    assert json.loads(extract("--threshold", "1")[1].splitlines()[0])["pairs"] == []


def test_csv_for_excel(extract, tmp_path):
    extract("--output", out := tmp_path / "out.csv")
    assert out.read_bytes().startswith(b"\xef\xbb\xbfid,text,Team,")
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["Team"], row["pair_category"]) for row in csv.DictReader(file)]
    assert rows == [("007", "<i>x", "fear"), ("8", "y", ""), ("9", "z", "")]


def test_html_report(extract, tmp_path):
    extract("--output", out := tmp_path / "out.html")
    page = out.read_text("utf-8")
    assert "2 texts counted. Left out: 1 blank." in page
    assert 'data-name="fear"' in page
    assert page.count("<script") == 1 and "http" not in page


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_output_is_a_labelled_file(extract, cli, tmp_path, name):
    extract("--output", tmp_path / name)
    _, out, _ = cli("evaluate", tmp_path / name)
    assert json.loads(out)["pair"] == dict.fromkeys(
        ["precision", "recall", "f1", "correct", "predicted", "gold"], 1
    )


def test_afresh_reads_a_corrected_text_again(cli, tmp_path):
    (tmp_path / "a.csv").write_text(f'text,pair_category,cue_words\n"{MIA}",doubt,lost\n')
    out = cli("extract", tmp_path / "a.csv", "--afresh")[1]
    assert [each["category"] for each in json.loads(out)["findings"]] == ["fear"]


def test_an_interrupted_run_leaves_the_old_output_alone(extract, tmp_path, monkeypatch):
    stream = extractor.stream_results

    def interrupted(*arguments):
        yield next(stream(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(extractor, "stream_results", interrupted)
    (out := tmp_path / "out.jsonl").write_text("old")
    assert extract("--output", out)[0] == 130
    assert out.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.jsonl"]


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--output", "in.csv", "input file"),
        ("--output", "out.docx", ".jsonl, .csv, .xlsx, .html"),
        ("--output", "in.csv/out.csv", "cannot write"),
        ("--encoding", "nonsense", "--encoding"),
        ("--threshold", "7", "between 0 and 1"),
        ("--model", "french", "not a model"),
    ],
)
def test_mistakes_get_one_clear_line(extract, tmp_path, monkeypatch, flag, value, message):
    monkeypatch.chdir(tmp_path)
    status, out, err = extract(flag, value)
    assert (status, out) == (1, "")
    assert message in err.splitlines()[-1]


def test_the_wrong_script_is_reported_once(cli, tmp_path):
    (tmp_path / "in.csv").write_text("text\n她很难过\n他很高兴\n", "utf-8")
    status, _, err = cli("extract", tmp_path / "in.csv", "--model", "en-novels")
    assert (status, err.count("use the model 'zh'")) == (0, 1)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_by_default_text_that_no_model_reads_is_marked_in_its_own_row(cli, tmp_path, name):
    maltese = "L-ikel kien kiesaħ u stennejna aktar minn siegħa biex jaqduna"
    (tmp_path / "in.csv").write_text(f"text\n{maltese}\n{MIA}\n", "utf-8")
    status, _, err = cli("extract", tmp_path / "in.csv", "--output", tmp_path / name)
    unread, read = InputFile(tmp_path / name).labelled_rows()
    assert (status, err.count("not read"), unread.document.findings) == (0, 1, ())
    assert unread.warning.startswith("not read")
    assert (read.warning, len(read.document.findings)) == (None, 1)


def test_several_files_and_standard_input_go_into_one_output(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Glad\nSad\n")))
    (tmp_path / "in.csv").write_text("Cross\n")
    _, out, _ = cli("extract", "in.csv", "-", "--no-header")
    objects = map(json.loads, out.splitlines())
    assert [(each["id"], each["text"], each["source_file"]) for each in objects] == [
        ("1", "Cross", "in.csv"),
        ("2", "Glad", "stdin"),
        ("3", "Sad", "stdin"),
    ]


def test_a_corrected_workbook_survives_a_second_run_and_trains(
    extract, cli, tiny_encoder, tmp_path
):
    extract("--output", out := tmp_path / "out.xlsx")
    book = load_workbook(out)
    header, first, _, last = book.active.rows
    at = {cell.value: number for number, cell in enumerate(header)}
    first[at["cause_words"]].value = "Lost her passport"
    last[at["cue_words"]].value, last[at["pair_category"]].value = "script", "Doubt"
    book.save(out)

    assert "is kept as" in extract("--output", out)[2]
    corrected, model = tmp_path / "out.backup-1.xlsx", tmp_path / "model"
    found = [each.findings for each in InputFile(corrected).labelled()]
    assert (found[0][0].cause.text, found[2][0].cue.text) == ("lost her passport", "script")
    scores = json.loads(cli("evaluate", corrected, "--predictions", out)[1])
    assert [scores["pair"][count] for count in ("correct", "predicted", "gold")] == [1, 1, 2]

    options = ["--language", "en", "--encoder", tiny_encoder, "--epochs", "1", "--output", model]
    assert cli("train", corrected, "--text-column", "answer", *options)[0] == 0
    assert json.loads((model / "model.json").read_bytes())["kind"] == "spans"


def test_train_then_evaluate(cli, tmp_path):
    file, model = sample_file("en"), tmp_path / "model"
    status, out, _ = cli(
        "train", file, "--language", "en", "--encoder", SMALL_ENCODER[0], "--output", model
    )
    assert status == 0
    assert "6 development documents" in out
    assert json.loads(cli("evaluate", file, "--model", model)[1])["pair"]["f1"] > 0.5


def test_help_does_not_import_torch():
    command = [sys.executable, "-X", "importtime", "-m", "emocause", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in done.stdout
    assert "torch" not in done.stderr


@pytest.mark.parametrize("chosen", [0, 1])
def test_train_reports_the_epoch_that_it_saved(chosen, cli, tmp_path, monkeypatch):
    """Continued training has an epoch 0, which is the model as it came."""
    about = {"chosen_epoch": chosen, "development_measure": "span F1", "development_ids": ["a"]}
    about["history"] = [{"number": n, "development_f1": n / 10} for n in range(3)]
    (tmp_path / "model.json").write_text(json.dumps({"training": about}))
    monkeypatch.setattr("emocause.training.train", lambda **_: None)
    _, printed, _ = cli("train", "labels.jsonl", "--output", tmp_path)
    assert f"epoch {chosen} in {tmp_path}: span F1 0.{chosen}00" in printed
