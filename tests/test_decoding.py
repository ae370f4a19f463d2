import pytest
from hypothesis import given
from hypothesis import strategies as st

from emocause import EmocauseError
from emocause.cdmrc.keywords import phrases_in
from emocause.method.decoding import Candidate, Decoder
from emocause.method.metrics import Score, score_pairs

# Emotion, cause, then both turns of E→C and both turns of C→E.
CANDIDATES = [
    Candidate(0, 0, 0.8, 0.6, 0.7, 0.6),  # both directions; score .45
    Candidate(1, 0, 0.9, 0.95, 0.7, 0.1),  # E→C only, sure; .4625
    Candidate(2, 1, 0.6, 0.7, 0.2, 0.9),  # E→C only, unsure; .30
    Candidate(3, 2, 0.3, 0.9, 0.6, 0.95),  # C→E only, sure; .42
    Candidate(4, 3, 0.1, 0.2, 0.99, 0.85),  # C→E only, between γ and β; .43075
    Candidate(5, 4, 0.4, 0.99, 0.5, 0.99),  # neither first turn passes; .4455
]


@pytest.mark.parametrize(
    ("decoder", "emotions"),
    [
        (Decoder("intersection"), [0]),
        (Decoder("union"), [0, 1, 2, 3, 4]),
        (Decoder("harmonic", 0.9), [0, 1, 3]),
        (Decoder("complementary", 0.8), [0, 1, 2, 3, 4]),
        (Decoder("complementary", 0.9), [0, 1, 2, 3]),
        (Decoder("e-c"), [0, 1, 2]),
        (Decoder("c-e"), [0, 3, 4]),
        (Decoder("cartesian"), [0, 1]),
        (Decoder("mean", 0.44), [0, 1, 5]),
        (Decoder("mean", 0.5, "c-e"), [3, 4]),
        (Decoder("mean", 0.5), []),
        (Decoder("mean", 0.5, always_best=True), [1]),
        (Decoder("mean", 0.44, always_best=True), [0, 1, 5]),
    ],
)
def test_strategies_worked_by_hand(decoder, emotions):
    assert [pair.emotion for pair in decoder.decode(CANDIDATES)] == emotions


probability = st.floats(0, 1) | st.sampled_from([0.5, 1.0])


@given(st.lists(st.builds(Candidate, st.just(0), st.just(0), *[probability] * 4)))
def test_the_papers_limits(candidates):
    def decode(*choice):
        return Decoder(*choice).decode(candidates)

    assert decode("harmonic", 0.5) == decode("complementary", 0.5) == decode("union")
    assert decode("harmonic", 1.0) == decode("intersection")
    assert decode("complementary", 1.0) == decode("e-c")


def test_the_emotion_filter_keeps_clauses_with_a_listed_word():
    clauses = ["I was fed up", "the sadder one", "", "So SAD!", "", ""]

    def listed(pair):
        return bool(phrases_in(clauses[pair.emotion], {"sad", "fed up"}, "en"))

    assert [pair.emotion for pair in Decoder("union").decode(CANDIDATES, listed)] == [0, 3]
    (best,) = Decoder("mean", 0.9, always_best=True).decode(CANDIDATES, listed)
    assert best.emotion == 0
    assert phrases_in("她很難過", {"难过", "高兴"}, "zh") == {"难过"}


@pytest.mark.parametrize("choice", [("best", 0.5), ("mean", 50), ("mean", float("nan"))])
def test_a_bad_choice_is_refused(choice):
    with pytest.raises(EmocauseError):
        Decoder(*choice)


def test_metrics_worked_by_hand():
    scores = score_pairs({(1, 0), (1, 2), (5, 4)}, {(1, 0), (3, 2)})
    assert (scores.pair.precision, scores.pair.recall, scores.pair.f1) == (1 / 3, 1 / 2, 0.4)
    assert (scores.emotion, scores.cause) == (Score(1, 2, 2), Score(2, 3, 2))
    assert (Score().precision, Score().recall, Score().f1) == (0, 0, 0)
