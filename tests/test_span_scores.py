import pytest

from emocause import Finding, Span
from emocause.method.metrics import Score
from emocause.spans.scores import SpanScores, score_findings


def finding(category, cause=None, cue=None):
    return Finding(category, *(ends and Span.within("x" * 99, *ends) for ends in (cue, cause)))


@pytest.mark.parametrize(
    ("ends", "correct"),
    [((10, 20), 1), ((10, 15), 1), ((10, 14), 0), ((0, 20), 1), ((10, 31), 0), ((20, 30), 0)],
)
def test_spans_match_when_they_share_half_of_their_union(ends, correct):
    one, other = [finding("fear", ends)], [finding("fear", (10, 20))]
    assert score_findings(one, other).cause == Score(correct, 1, 1)
    assert score_findings(other, one).cause == Score(correct, 1, 1)


@pytest.mark.parametrize(
    ("predicted", "gold", "by_side", "strict"),
    [
        ("anger", "anger", 1, 1),
        ("anger", "sadness", 1, 0),
        ("happiness", "surprise", 0, 0),
        ("pride", "happiness", 0, 0),
        ("pride", "pride", 1, 1),
        ("anger", None, 1, 1),
        (None, "anger", 0, 0),
    ],
)
def test_sides_and_categories(predicted, gold, by_side, strict):
    scores = score_findings([finding(predicted, (0, 9))], [finding(gold, (0, 9))])
    assert (scores.cause.correct, scores.strict_cause.correct) == (by_side, strict)


def test_matches_are_one_to_one_and_as_many_as_can_be():
    gold = [finding("fear", (0, 10)), finding("fear", (5, 15))]
    assert score_findings([finding("fear", (2, 12))], gold).cause == Score(1, 1, 2)
    predicted = [finding("fear", (2, 12)), finding("fear", (0, 6))]
    assert score_findings(predicted, gold).cause == Score(2, 2, 2)


def test_a_shared_cue_counts_once_and_scores_add_up():
    gold = [finding("fear", (10, 20), (0, 5)), finding("fear", (30, 40), (0, 5))]
    scores = score_findings([finding("anger", cue=(0, 5))], gold)
    assert scores == SpanScores(Score(0, 0, 2), Score(0, 0, 2), Score(1, 1, 1))
    assert (scores + scores).cue == Score(2, 2, 2)
