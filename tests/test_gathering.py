"""Several files, folders and standard input."""

import io
from pathlib import Path

import pytest

from emocause import EmocauseError
from emocause.files.gathering import opened


def read(*paths, **options):
    with opened(list(map(Path, paths)), **options) as source:
        count, _ = source.survey()
        rows = [(row.id, row.document.text, row.other_columns) for row in source.rows()]
    assert count == len(rows)
    return rows


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content)

    return save


def test_several_files_are_numbered_on_and_name_their_source(save):
    save({"a.csv": "text\nOne\nTwo\n", "b/c.json": '["Three"]', "d.md": "Four"})
    assert read("a.csv", "b/c.json", "d.md") == [
        ("1", "One", {"source_file": "a.csv"}),
        ("2", "Two", {"source_file": "a.csv"}),
        ("3", "Three", {"source_file": "b/c.json"}),
        ("d", "Four", {"source_file": "d.md"}),
    ]


def test_a_folders_texts_come_in_order_and_other_files_are_reported(save):
    save(dict.fromkeys(["f/10.txt", "f/2.md", "f/x/2.txt", "f/.x/3.txt", "f/y/a.csv"], "Sad"))
    with pytest.warns(UserWarning, match="1 left out, such as y.a.csv"):
        assert [id for id, _, _ in read("f")] == ["2", "10", "x/2"]
    with pytest.raises(EmocauseError, match="has no text file"):
        read("f/y")


def test_a_mixture_of_findings_and_raw_texts_is_neither(save):
    save({"a.csv": "text\nOne\n", "b.jsonl": '{"text": "Two", "findings": []}'})
    refusal = pytest.raises(EmocauseError, match=r"b\.jsonl holds findings")
    with opened([Path("a.csv"), Path("b.jsonl")]) as source, refusal:
        source.has_labels()


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        ("Sad, very.\nGlad.", {}, ["Sad, very.\nGlad."]),
        ("[1] A note on the text", {}, ["[1] A note on the text"]),
        ("Sad, very.\nGlad.\n", {"header": False}, ["Sad, very.", "Glad."]),
        ('{"text": "Sad"}\n{"text": "Glad"}\n', {}, ["Sad", "Glad"]),
        ('\ufeff[{"text": "Sad"}]', {}, ["Sad"]),
        ("id,text\r\n1,Sad\r\n", {}, ["Sad"]),
        ("text\nSad, very\nGlad\n", {}, ["Sad, very", "Glad"]),
        ("id\ttext\n1\tSad\n", {}, ["Sad"]),
        ("id;said\n1;Sad\n", {"text_columns": ["said"]}, ["Sad"]),
    ],
)
def test_standard_input(monkeypatch, content, options, texts):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [text for _, text, _ in read("-", **options)] == texts


def test_lines_are_not_counted_as_one_text(save):
    save({"a.txt": "Sad.\nGlad.\nCross.\n", "b.txt": "Dear Ann,\n\nI am sad.\nBob\n"})
    with pytest.raises(EmocauseError, match="--no-header"):
        read("a.txt", many=True)
    assert len(read("a.txt", many=True, header=False)) == 3
    assert len(read("a.txt", "b.txt", many=True)) == 2
