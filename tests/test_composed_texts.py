"""The training texts that are put together from phrases, or from other labelled texts."""

import json
import random

import pytest
from study.everyday.contrasts import composed, contrast_file, contrasts
from study.everyday.joining import run_together

from emocause.text.document import LANGUAGES
from study.everyday.labels import WRITTEN, labelled_texts

PHRASES = {
    "good": [("the tea was lovely", None)],
    "bad": [("the bill was wrong", None)],
    "mishap": [("the bus broke down", None)],
    "denial": [("I was not upset", None)],
    "upset": [("I was [worried]", "fear")],
}


def worded(findings):
    return [(f.category, f.cue and f.cue.text, f.cause and f.cause.text) for f in findings]


def test_only_the_marked_cause_is_linked_to_the_cue():
    document = composed("{good}, but {upset} because {bad>upset}.", PHRASES, random.Random(0))
    assert document.text == "The tea was lovely, but I was worried because the bill was wrong."
    assert worded(document.findings) == [
        ("happiness", None, "The tea was lovely"),
        ("fear", "worried", "the bill was wrong"),
    ]


def test_a_mishap_whose_feeling_is_denied_is_no_finding():
    document = composed("{mishap-}, but {denial}.", PHRASES, random.Random(0))
    assert document.text == "The bus broke down, but I was not upset."
    assert not document.findings


@pytest.mark.corpus
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_shape_can_be_filled(language):
    shapes = json.loads(contrast_file(language).read_bytes())["shapes"]
    for shape, document in zip(shapes, contrasts(language, len(shapes)), strict=True):
        assert not set("{}[]") & set(document.text)
        assert sum(each.cue is not None for each in document.findings) == shape.count(">")


@pytest.mark.parametrize("language", LANGUAGES)
def test_texts_that_are_run_together_keep_their_findings(language):
    written = [each for each in labelled_texts(language, "training") if each.source == WRITTEN]
    documents = [each.document() for each in written[:60]]
    joined = list(run_together(documents, language, 400))
    assert len(joined) < len(documents) and max(len(each.text) for each in joined) <= 402
    before, after = ([f for x in each for f in x.findings] for each in (documents, joined))
    assert worded(after) == worded(before)
    for document in joined:
        spans = [span for finding in document.findings for span in finding.spans]
        assert all(document.text[each.start : each.end] == each.text for each in spans)
