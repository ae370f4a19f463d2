import random
from math import log
from typing import get_args

import pytest
import torch

from emocause.method.losses import Answers, answer_losses, category_loss, l2_penalty
from emocause.method.queries import Instance, Kind, Style, query_text, training_instances
from emocause.nn.layers import AttentionPool
from emocause.text.document import Document, Label

# The shape of the paper's Figure 1: clause 1 is its own cause, and clause 3 causes clause 4.
FIGURE_1 = Document.from_clauses("1", list("abcde"), [Label(1, 1), Label(4, 3)])


def test_dual_and_consistent_loss_worked_by_hand():
    probabilities = torch.tensor([[0.2, 0.9, 0.7], [0.6, 0.5, 0.7], [0.1, 0.3, 0.7]])
    mask = torch.tensor([[True, True, False]] * 3)
    instances = [
        Instance(Kind.EMOTION, None, frozenset({1})),
        Instance(Kind.CAUSE_OF_EMOTION, 1, frozenset({0})),
        Instance(Kind.CAUSE_OF_EMOTION, 0, frozenset(), pseudo=True),
    ]
    dual, consistent = answer_losses(Answers(probabilities.logit(), None, mask), instances)
    assert dual.item() == pytest.approx(-log(0.8 * 0.9) - log(0.6 * 0.5))
    assert consistent.item() == pytest.approx(-log(0.9 * 0.7))


def test_l2_worked_by_hand():
    parameters = [torch.tensor([[1.0, -2.0]]), torch.tensor([3.0])]
    assert l2_penalty(parameters, 0.1).item() == pytest.approx(1.4)


def test_category_loss_counts_only_the_labelled_clause():
    categories = torch.tensor([[[0.5, 0.5], [0.25, 0.75]]]).log()
    answers = Answers(torch.zeros(1, 2), categories, None)
    assert category_loss(answers, [(0, 1, 0)]).item() == pytest.approx(log(4))
    assert category_loss(answers, []).item() == 0


def test_attention_pooling_worked_by_hand():
    pool = AttentionPool(2)
    pool.score.weight.data = torch.tensor([[log(3), 0.0]])
    tokens = torch.tensor([[1.0, 0.0], [0.0, 8.0], [5.0, 5.0]])
    pooled = pool(tokens, torch.tensor([0, 0, 1]), 2)
    torch.testing.assert_close(pooled, torch.tensor([[0.75, 2.0], [5.0, 5.0]]))


def instances(directions="both", style="find", alpha=0.0, seed=0):
    return training_instances(FIGURE_1, directions, style, alpha, random.Random(seed))


def test_algorithm_1_builds_both_turns_of_both_directions():
    assert [each[:3] for each in instances()] == [
        (Kind.EMOTION, None, {1, 4}),
        (Kind.CAUSE_OF_EMOTION, 1, {1}),
        (Kind.CAUSE_OF_EMOTION, 4, {3}),
        (Kind.CAUSE, None, {1, 3}),
        (Kind.EMOTION_OF_CAUSE, 1, {1}),
        (Kind.EMOTION_OF_CAUSE, 3, {4}),
    ]
    assert instances("e-c") == instances()[:3]
    assert instances("c-e") == instances()[3:]
    assert [each.kind for each in instances(style="no-target", alpha=1)] == [
        Kind.EMOTION,
        Kind.CAUSE,
    ]


def test_pseudo_queries_come_at_rate_alpha_and_never_name_a_true_target():
    pseudo = [
        each
        for seed in range(1000)
        for each in instances("e-c", alpha=0.3, seed=seed)
        if each.pseudo
    ]
    assert 260 < len(pseudo) < 340
    assert {each.target for each in pseudo} == {0, 2, 3}
    assert not any(each.answers for each in pseudo)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_six_styles_of_four_queries(language):
    assert len(get_args(Style)) == 6
    worded = ["find", "which", "where", "phrase"]
    texts = [query_text(language, style, kind, "{X}") for style in worded for kind in Kind]
    assert len(set(texts)) == 16
    assert ["{X}" in text for text in texts] == [False, False, True, True] * 4
    assert query_text(language, "only-target", Kind.EMOTION_OF_CAUSE, "X") == "X"
    assert query_text(language, "only-target", Kind.CAUSE) == texts[1]
