"""JSON Lines with labels: spans in each spelling, and corrections to either list."""

import json

import pytest

from emocause import EmocauseError, Finding, Span
from emocause.files.inputs import InputFile, Row, read_labelled
from emocause.files.outputs import json_line
from emocause.result import labelled_result
from emocause.text.build import build_document
from emocause.text.document import Label

TEXT = "It rained, the bus left early, so I was furious"
FOUND = Finding("anger", Span("furious", 40, 47), Span("the bus left", 11, 23), 0.9)


@pytest.fixture
def written():
    document = build_document("d9", TEXT).with_findings([FOUND])
    row = Row("d9", document, {"team": [1], "findings": "mine"})
    return json.loads(json_line(row, labelled_result(document)))


@pytest.fixture
def read(tmp_path):
    def read(values):
        (tmp_path / "a.jsonl").write_text(json.dumps({"id": "d9", "text": TEXT} | values))
        return InputFile(tmp_path / "a.jsonl").labelled()[0]

    return read


def words(document):
    return [(each.category, each.cue.text, each.cause.text) for each in document.findings]


def test_the_users_columns_and_the_version_are_written(written):
    assert list(written)[:4] == ["id", "text", "team", "input_findings"]
    assert (written["team"], written["format_version"]) == ([1], 2)


@pytest.mark.parametrize(
    "cause",
    [
        "the bus left",
        "The  bus left.",
        [11, 23],
        {"start": 11, "end": "23"},
        {"text": "the bus left"},
    ],
)
def test_a_span_is_its_words_or_its_offsets(read, cause):
    finding = {"category": "Anger", "cue": "furious", "cause": cause, "score": 0.9}
    document = read({"findings": [finding]})
    assert (document.findings, document.labels) == ((FOUND,), (Label(2, 1, "anger"),))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"pairs": [{"emotion": 3, "cause": 0}]}, "outside"),
        ({"pairs": [{"emotion": 0, "cause": -1}]}, "outside"),
        ({"pairs": [{"emotion": 0.5, "cause": 0}]}, "a pair is written"),
        ({"pairs": None}, "needs 'pairs' or 'findings'"),
        ({"pairs": [], "findings": "none"}, "needs 'pairs' or 'findings'"),
        ({"findings": [{"category": "fear"}]}, "a finding is written"),
        ({"findings": ["furious"]}, "a finding is written"),
        ({"findings": [{"cue": 3}]}, "a span is written"),
        ({"findings": [{"cue": [40, 99]}]}, "not inside"),
        ({"findings": [{"cue": "glad"}]}, "not in the text"),
    ],
)
def test_a_bad_label_names_its_document(read, labels, message):
    with pytest.raises(EmocauseError, match=f"line 1: document 'd9'.*{message}"):
        read(labels)


def test_indices_and_categories_as_exports_write_them(read):
    document = read({"pairs": [{"emotion": 1.0, "cause": "0", "category": " Fear."}]})
    assert (document.labels, document.findings) == ((Label(1, 0, "fear"),), None)


def test_corrected_findings_are_followed(read, written):
    assert read(written | {"findings": []}).labels == ()
    written["findings"][0]["category"] = "fear"
    written["findings"][0]["cause"]["text"] = "It rained"
    with pytest.warns(UserWarning, match="its 'text' is followed"):
        assert words(read(written)) == [("fear", "furious", "It rained")]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"cause": 0}, ("anger", "furious", "It rained")),
        ({"category": "fear"}, ("fear", "furious", "the bus left")),
        ({"emotion": 0, "cause": 0}, ("anger", "It rained", "It rained")),
    ],
)
def test_corrected_pairs_are_followed(read, written, edit, expected):
    assert read(written | {"pairs": []}).findings == ()
    written["pairs"][0] |= edit | {"keyword": "so"}
    document = read(written)
    assert (words(document), document.labels[0].keyword) == ([expected], "so")


def test_a_program_may_correct_only_the_pairs_of_a_results_dict(read):
    values = labelled_result(build_document("d9", TEXT).with_findings([FOUND])).to_dict()
    values["pairs"][0]["cause"] = 0
    assert words(read(values)) == [("anger", "furious", "It rained")]


def test_if_it_is_unknown_which_list_was_corrected_they_must_agree(read, written):
    no_checksums = written | {"checksums": None}
    both_edited = written | {"findings": [{"category": "anger", "cue": "so", "cause": "bus"}]}
    assert read(no_checksums).findings == (FOUND,)
    for values in (no_checksums, both_edited):
        with pytest.raises(EmocauseError, match="disagree"):
            read(values | {"pairs": []})


def used(tmp_path, lines, message):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.warns(UserWarning, match=message):
        return [each.id for each in read_labelled(tmp_path / "a.jsonl", "text", "utf-8", None)]


def test_a_text_that_no_model_read_is_no_example_of_a_text_without_feelings(tmp_path):
    unread = {"text": "Привет", "findings": [], "warning": "not read"}
    assert used(tmp_path, [unread, {"text": "Hello", "findings": []}], "1 of 2") == ["2"]


def test_once_a_text_is_checked_only_the_checked_and_the_edited_are_used(tmp_path, written):
    changes = {"a": {}, "b": {"checked": True}, "c": {"findings": []}}
    lines = [written | change | {"id": id} for id, change in changes.items()]
    assert used(tmp_path, lines, "2 of 3 texts are used") == ["b", "c"]
