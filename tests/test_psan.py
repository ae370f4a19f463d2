import json
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from emocause import EmocauseError
from emocause.explainer import SHIPPED_DETECTORS
from emocause.nn.trainer import kept_epoch
from emocause.psan import parsing
from emocause.psan.detector import layout_of
from emocause.psan.message import ROOT, UNATTACHED, with_words
from emocause.psan.network import PSAN, GraphConvolution
from emocause.psan.settings import DetectorSettings
from emocause.psan.static_vectors import Glove
from emocause.psan.store import load_detector, save_detector
from emocause.psan.units import MESSAGE_WORDS, passages, units_of, unparsed
from emocause.text.build import build_document
from emocause.text.document import Clause
from study.psan.baselines import NETWORKS
from study.psan.configurations import ABLATIONS, COMPARED, UNSCALED
from study.psan.corpora import Labelled, as_examples, causal_connectives, load_parts
from study.psan.runs import DetectorRun
from study.psan.samples import parsed_samples
from study.psan.training import KEEP, Schedule, fit

TEXT = "we left . because it rained hard"
UNITS = [Clause(0, "we left", 0, 7), Clause(1, "because it rained hard", 10, 32)]
HEADS = [1, ROOT, UNATTACHED, 5, 5, 1, 5]
MESSAGE = with_words(TEXT, UNITS, parsing.spans_of(TEXT.split(), TEXT), HEADS)


def cut(text):
    return passages(text, units_of(build_document("", text)))


@pytest.fixture
def tiny(tiny_encoder):
    def make(configuration, **changes):
        small = {"encoder": tiny_encoder, "revision": None, "layer": 2, "width": 16}
        return DetectorRun(configuration.changed("tiny", **small, **changes), "facebook", 1)

    return make


def test_a_units_graph_ends_at_the_unit():
    assert MESSAGE.edges == [(0, 1), (3, 5), (4, 5), (6, 5)]
    assert [MESSAGE.tokens[root] for root in MESSAGE.roots] == ["left", "rained"]


def test_equation_5_on_a_chain_of_three_words():
    graph = GraphConvolution(width=1, depth=1)
    torch.nn.init.constant_(graph.layers[0].weight, 2)
    torch.nn.init.constant_(graph.layers[0].bias, -4)
    chain = torch.tensor([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])
    found = graph(torch.tensor([[1.0], [2], [6]]), chain)
    assert found.flatten().tolist() == pytest.approx([0, 2, 4])


@pytest.mark.parametrize(("scaled", "divisor"), [(True, 4), (False, 1)])
def test_equations_6_to_10(tiny_encoder, scaled, divisor):
    small = DetectorSettings(encoder=tiny_encoder, revision=None, width=16, scaled_attention=scaled)
    model = PSAN(small, []).eval()
    layout = layout_of([MESSAGE], torch.device("cpu"))
    in_message, in_unit = model.encoded(model.words([MESSAGE]), layout)
    whole = in_message[0].mean(0)
    vectors = [whole, *model.graph(in_unit, layout.adjacency)[0, [1, 5]]]
    alphas = torch.stack([model.bilinear(whole) @ each / divisor for each in vectors])
    expected = model.classify(alphas.softmax(0) @ torch.stack(vectors)).sigmoid().item()
    (verdict,) = model.verdicts([MESSAGE])
    assert verdict.attention == pytest.approx(alphas.tolist(), abs=1e-4)
    assert verdict.score == pytest.approx(expected, abs=1e-6)


def test_a_detector_saved_before_attention_was_scaled_keeps_its_scores(tiny, tmp_path):
    unscaled = tiny(UNSCALED, scaled_attention=False).new_detector([]).cpu()
    save_detector(tmp_path, unscaled, "psan-1")
    description = json.loads((tmp_path / "model.json").read_text())
    del description["settings"]["scaled_attention"]
    (tmp_path / "model.json").write_text(json.dumps(description))
    assert load_detector(tmp_path, "cpu").verdicts([MESSAGE]) == unscaled.verdicts([MESSAGE])


@torch.no_grad()
def test_the_graph_changes_the_output_of_the_trained_psan():
    model = load_detector(SHIPPED_DETECTORS / "psan").cpu()
    messages = [each.message for each in parsed_samples()]
    words, layout = model.words(messages), layout_of(messages, torch.device("cpu"))
    usual = model.judge(words, layout).logits.sigmoid()
    unlinked = model.judge(words, layout._replace(adjacency=0 * layout.adjacency)).logits.sigmoid()
    for weights in model.graph.parameters():
        weights.zero_()
    zeroed = model.judge(words, layout).logits.sigmoid()
    assert (usual - unlinked).abs().mean() > 0.02
    assert (usual - zeroed).abs().mean() > 0.02


@pytest.mark.parametrize(
    "configuration",
    [UNSCALED, *ABLATIONS.values(), *(c for c in COMPARED.values() if c.network in NETWORKS)],
    ids=lambda each: each.name,
)
def test_a_verdict_does_not_depend_on_its_batch(tiny, configuration):
    detector = tiny(configuration).new_detector([])
    (longer,) = unparsed(cut("One, two, and three, then many more words than the other has."))
    alone, together = detector.verdicts([MESSAGE])[0], detector.verdicts([longer, MESSAGE])[1]
    assert together.score == pytest.approx(alone.score, abs=1e-4)
    assert together.attention == pytest.approx(alone.attention, abs=1e-2)


@pytest.mark.parametrize("changes", [{}, {"words": "contextual", "adapted_layers": 1}])
def test_it_learns_a_connective_and_its_unit_and_stops_early(tiny, changes):
    nouns = ["the", "emotion", "cause", "clause", "which", "where"]
    starts = [f"{first} {second}, " for first in nouns for second in nouns]
    labelled = [Labelled(f"{each}given a", True, (len(each), len(each) + 5)) for each in starts]
    examples = as_examples([*labelled, *(Labelled(f"{s}find a", False) for s in starts)], False)
    detector = tiny(ABLATIONS["No GCN: the unit's mean"], **changes).new_detector(examples)
    history = fit(detector, examples, examples, Schedule(learning_rate=1e-2, guidance=1.0), 1)
    assert len(history) == kept_epoch(history, KEEP).number + Schedule().patience
    verdicts = detector.verdicts([each.message for each in examples])
    assert [each.score > 0.5 for each in verdicts] == [each.causal for each in examples]
    assert {each.unit for each in verdicts[: len(starts)]} == {1}


def test_units_are_cut_before_a_connective():
    units = units_of(build_document("", "I stayed in because it rained. Just because!"))
    assert [each.text for each in units] == ["I stayed in", "because it rained", "Just because"]


@given(
    st.lists(st.sampled_from(["word ", "because ", ", ", "😀!", "x" * 90, "\n\n"]), max_size=300)
)
def test_passages_hold_every_unit_once_within_the_limit(pieces):
    text = "".join(pieces)
    found = cut(text)
    shown = [each.text[unit.start : unit.end] for each in found for unit in each.units]
    assert shown == [unit.text for unit in units_of(build_document("", text))]
    assert all(sum(len(u.text.split()) for u in each.units) <= MESSAGE_WORDS for each in found)


@pytest.mark.parametrize(
    "content",
    ["a 1 2\nb 3 4\n", "\ufeff2 2\r\nA 1 2\r\n\r\nb\t3\t4", "A 9 9\na 1 2\nb 3 4\n. . . 0.5 0.5\n"],
)
def test_glove_as_people_save_it(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content.encode())
    assert Glove(tmp_path / "v.txt")(["a", "b", "c"]).tolist() == [[1, 2], [3, 4], [0, 0]]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"a 1 2\nb 3\n", "line 2"), (b"a 1 x\n", "line 1"), (b"", "no vectors"), (b"\xff", "unzip")],
)
def test_a_bad_glove_file_is_named(tmp_path, content, words):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(EmocauseError, match=f"v.txt.*{words}"):
        Glove(tmp_path / "v.txt")


def test_a_missing_parser_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(EmocauseError, match=r"conda install .* spacy-model-en_core_web_sm"):
        parsing.parser.__wrapped__()


@pytest.mark.parser
def test_a_parse_keeps_the_offsets_of_untidy_text():
    (message,) = parsing.parsed(cut("  We left\n early,  because it rained."))
    assert [message.tokens[root] for root in message.roots] == ["left", "rained"]


def test_only_causal_events_count_in_because():
    standoff = (
        "T1\tPurpose 4 6\tto\nE1\tPurpose:T1 Cause:T3\nT2\tNonCausal 9 11\tso\nE2\tNonCausal:T2"
    )
    assert causal_connectives(standoff) == [4]


@pytest.mark.corpus
def test_the_facebook_corpus_as_released():
    parts = load_parts("facebook", 1, parse=True)
    assert list(map(len, parts)) == [2614, 327, 327]
    assert sum(each.causal for part in parts for each in part) == 1598
    assert not any(e.explaining_unit is not None and not e.causal for p in parts for e in p)
