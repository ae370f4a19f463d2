from dataclasses import replace
from math import log

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.model import ClauseModel, new_reader
from emocause.method.decoding import Decoder
from emocause.method.queries import Kind, Query
from emocause.nn.batching import windows
from emocause.nn.layers import WIDTH
from emocause.store import load_model
from emocause.text.document import Document, Label
from study.cdmrc import configurations, published

both_readers = pytest.mark.parametrize("kind", ["one-pass", "cross"])


@torch.no_grad()
def logits(reader, documents, queries):
    return reader.ask(reader.read(documents), queries).logits


@both_readers
@pytest.mark.parametrize("query", [Query(0, Kind.EMOTION), Query(0, Kind.EMOTION_OF_CAUSE, 1)])
def test_padding_and_batch_neighbours_change_no_score(tiny_reader, samples, kind, query):
    reader = tiny_reader(reader=kind)
    short, long = samples[0].texts[:2], samples[1].texts + samples[2].texts
    alone = logits(reader, [short], [query])[0]
    queries = [Query(0, Kind.CAUSE_OF_EMOTION, 6), query._replace(document=1)]
    together = logits(reader, [long, short], queries)[1, :2]
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=0)


@both_readers
def test_template_words_and_target_reach_the_reader(tiny_reader, samples, kind):
    document = [samples[0].texts]
    queries = [Query(0, Kind.CAUSE_OF_EMOTION, 1), Query(0, Kind.EMOTION_OF_CAUSE, 1)]
    find, which, bare = (
        logits(tiny_reader(reader=kind, style=style), document, queries)
        for style in ("find", "which", "only-target")
    )
    assert not torch.equal(find, which)
    assert not torch.equal(find[0], find[1])
    # Without words nothing tells the two queries apart, so there is no hidden vector per kind.
    torch.testing.assert_close(bare[0], bare[1])
    moved = logits(tiny_reader(reader=kind), document, [q._replace(target=2) for q in queries])
    assert not torch.equal(moved, find)


def test_equations_3_to_6_worked_by_hand(tiny_reader):
    """The BiLSTM is given its states: the query's first, and then two clauses'."""
    reader, states = tiny_reader(reader="cross"), torch.zeros(1, 3, WIDTH)
    states[0, :, 0] = torch.tensor([log(3), log(2), -log(3)])
    reader.context.register_forward_hook(lambda *_: states)
    weight = torch.zeros(2, 2 * WIDTH)
    weight[0, 0], weight[1, 0], weight[1, WIDTH] = -1, 1, 1
    reader.classify.load_state_dict({"weight": weight, "bias": torch.tensor([log(2), 0])})
    # Clause 1: "no" gets exp(-log 2 + log 2) = 1, and "yes" exp(log 2 + log 3) = 6.
    # Clause 2: "no" gets exp(log 3 + log 2) = 6, and "yes" exp(-log 3 + log 3) = 1.
    found = logits(reader, [("the cause", "the emotion")], [Query(0, Kind.EMOTION)])
    assert found.sigmoid().tolist() == [pytest.approx([6 / 7, 1 / 7])]


def test_the_cross_readers_bilstm_reads_the_pooled_query_and_then_each_clause(tiny_reader):
    reader, seen = tiny_reader(reader="cross"), []
    clauses, query = ("the cause", "the emotion"), Query(0, Kind.CAUSE_OF_EMOTION, 1)
    reader.context.register_forward_pre_hook(lambda _, given: seen.append(given[0][0]))
    logits(reader, [clauses], [query])
    units = reader.units(list(clauses), query)
    tokens = reader.encoder([reader.joined(units)])[0].split(list(map(len, units)))
    pooled = torch.cat([reader.pool.score(each).softmax(0).T @ each for each in tokens])
    torch.testing.assert_close(seen[0], reader.project(pooled))


def test_the_paper_profile_has_the_published_size():
    reader = new_reader(replace(configurations.paper("zh").model, frozen=True), list("abcdef"))
    size = sum(parameter.numel() for parameter in reader.head_parameters())
    assert round(size / 1e6, 2) == published.HEAD_PARAMETERS_MILLIONS


@given(st.integers(0, 300), st.integers(0, 10), st.integers(1, 40))
def test_windows_own_every_position_once_with_its_margin(length, margin, core):
    found = windows(length, 2 * margin + core, margin)
    assert [at for window in found for at in window.owned] == list(range(length))
    for span, owned in found:
        assert len(span) <= 2 * margin + core
        assert span.start <= max(owned.start - margin, 0)
        assert span.stop >= min(owned.stop + margin, length)


@both_readers
def test_no_clause_of_a_long_document_is_dropped(tiny_reader, samples, kind):
    reader = tiny_reader(reader=kind)
    clauses = (*samples[0].texts, " ".join(samples[1].texts * 4), "", *samples[2].texts)
    queries = [Query(0, Kind.CAUSE_OF_EMOTION, len(samples[0].texts))]
    before = logits(reader, [clauses], queries)
    after = logits(reader, [(*clauses[:-1], "the cause")], queries)
    assert before.shape == (1, len(clauses))
    assert before.isfinite().all()
    assert before[0, -1] != after[0, -1]


def test_an_emotion_clause_takes_its_pairs_from_its_best_passage(tiny_reader, samples):
    clauses = tuple(text for each in samples[:4] for text in each.texts)[:12]
    reader = tiny_reader(passage=10, short_passage=8)
    whole, first, last = reader.predict(
        [Document.from_clauses("", each) for each in (clauses, clauses[:8], clauses[4:])]
    )

    def best(prediction, emotion):
        scores = [each.score() for each in prediction.candidates if each.emotion == emotion]
        return max(scores, default=0)

    assert len(whole.emotions) == len(whole.causes) == 12
    expected = [max(best(first, index), best(last, index - 4)) for index in range(12)]
    assert [best(whole, index) for index in range(12)] == pytest.approx(expected, abs=1e-5)
    pairs = [(each.emotion, each.cause) for each in whole.candidates]
    assert pairs == sorted(set(pairs))
    assert all(each.p_emotion == whole.emotions[each.emotion] for each in whole.candidates)


def test_keyword_features_leave_a_training_document_out():
    one = Document.from_clauses("1", ["so glad", "not glad"], [Label(0, 1, keyword="glad")])
    two = Document.from_clauses(
        "2", ["Glad", "and livid"], [Label(0, 0, None, "glad"), Label(1, 1, None, "livid")]
    )
    keywords = Keywords("en")
    keywords.learn([one, two])
    assert keywords.features(["glad again", "gladly"]) == [
        pytest.approx([1, 2 / 4, log(3) / 4]),
        [0, 0, 0],
    ]
    assert keywords.features(two.texts, leave_out=two) == [[1, 1 / 3, log(2) / 4], [0, 0, 0]]


@pytest.mark.parametrize("switched_on", [True, False])
def test_keyword_features_can_be_switched_off(tiny_reader, samples, switched_on):
    reader, arguments = (
        tiny_reader(keywords=switched_on),
        ([samples[0].texts], [Query(0, Kind.EMOTION)]),
    )
    before = logits(reader, *arguments)
    reader.keywords.learn(samples)
    assert torch.equal(before, logits(reader, *arguments)) != switched_on


def test_a_saved_cross_reader_keeps_its_segments(tiny_reader, tmp_path):
    clauses, query, found = ("the cause", "the emotion"), Query(0, Kind.EMOTION), {}
    for segments in ("all A", "alternating"):
        reader = tiny_reader(reader="cross", segments=segments, adapted_layers=1)
        ClauseModel(reader, Decoder()).save(tmp_path / segments, {})
        loaded = load_model(tmp_path / segments).reader
        with loaded.encoder.cached():  # one cache serves both
            found[segments] = loaded.ask(loaded.read([clauses]), [query]).logits
        given = loaded.joined(loaded.units(list(clauses), query))
        assert set(given.segments) == ({0} if segments == "all A" else {0, 1})
    assert not torch.allclose(*found.values(), atol=1e-5)
    assert configurations.paper("zh").model.segments == "all A"
