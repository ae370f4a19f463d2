"""Scoring any system's output. No model is loaded."""

import json
import subprocess
import sys

import pytest

from emocause import EmocauseError, evaluate
from emocause.method.metrics import Score

TEXT = "The bus left early, so I was furious, and then it rained"
GOLD = [
    {
        "id": 1,
        "text": TEXT,
        "findings": [{"category": "anger", "cue": "furious", "cause": "The bus left early"}],
    },
    {"id": "b", "text": "The shop opens at nine", "findings": []},
    {"id": "empty", "text": "", "findings": []},
]
NOTHING = {"id": "b", "pairs": []}


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, GOLD)))
    return tmp_path / "gold.jsonl"


def test_findings_are_scored_by_clause_and_by_span(gold):
    found = {"category": "sadness", "cue": "I was furious, and", "cause": "bus left early"}
    spurious = {"id": "b", "findings": [{"category": "fear", "cause": "nine"}]}
    scores = evaluate(gold, predictions=[spurious, {"id": "1", "findings": [found]}])
    assert scores.emotion == scores.cause == scores.pair == scores.cause_span == Score(1, 2, 1)
    assert (scores.strict_cause_span, scores.cue_span) == (Score(0, 2, 1), Score(0, 1, 1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([{"id": 1, "pairs": [{"emotion": 1, "cause": 0}]}, NOTHING])),
        ("a.csv", "id,emotion_index,cause_index\nb,,\n1,1,0\n"),
        ("a.csv", "id,cue_words,cause_words\n1,furious,bus\nb,,\nempty,,\n"),
        ("a.csv", f'id,text,cue_words,cause_words\n1,"  {TEXT}.",furious,bus\nb,,,\n'),
        (
            "a.txt",
            "1 4\n(3, 2)\n1,null,null,The bus\n2,null,null,left early\n"
            "3,anger,furious,so I was furious\n4,null,null,and then it rained\n"
            "b 1\n1,null,null,The shop opens at nine\n",
        ),
    ],
)
def test_predictions_in_any_format_with_or_without_their_texts(gold, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert evaluate(gold, predictions=tmp_path / name).pair == Score(1, 1, 1)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([NOTHING], "no prediction for the id '1'"),
        ([*GOLD, {"id": "c", "pairs": []}], "the id 'c' is not in the labelled file"),
        ([*GOLD, {"id": "c", "text": "x", "pairs": []}], "no document with the id 'c'"),
        ([*GOLD, NOTHING], "several documents have the id 'b'"),
        ([GOLD[0], NOTHING | {"text": "Other"}], "'b' has another text"),
        ([GOLD[0], {"id": "b"}], "'b' needs 'pairs' or 'findings'"),
        ([[(1, 0)]], "expected a dict"),
    ],
)
def test_predictions_that_do_not_fit_are_named(gold, predictions, message):
    with pytest.raises(EmocauseError, match=message):
        evaluate(gold, predictions=predictions)


def test_predictions_take_no_model(gold):
    with pytest.raises(EmocauseError, match="no model"):
        evaluate(gold, predictions=gold, model="en")


def test_the_command_scores_predictions_without_torch(gold):
    command = [sys.executable, "-X", "importtime", "-m", "emocause", "evaluate", gold]
    done = subprocess.run([*command, "--predictions", gold], capture_output=True, text=True)
    assert {score["f1"] for score in json.loads(done.stdout).values()} == {1}
    assert "torch" not in done.stderr
