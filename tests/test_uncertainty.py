import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from emocause.method.metrics import Score
from study.harness.uncertainty import Estimate, over_splits, pooled_change, pooled_f1
from study.harness.verdicts import FAILS, HOLDS, INCONCLUSIVE, verdict

DIFFERENCES = [0.02, 0.01, 0.03, -0.01, 0.02, 0.0, 0.01, 0.04, -0.005, 0.015]


def test_the_correction_divides_the_plain_t_by_one_and_a_half_for_ten_splits():
    plain, corrected = stats.ttest_1samp(DIFFERENCES, 0), over_splits(DIFFERENCES)
    assert corrected.p == pytest.approx(2 * stats.t.sf(plain.statistic / 1.5, 9))
    assert plain.pvalue < 0.05 < corrected.p


@given(st.lists(st.integers(-100, 100), min_size=2, max_size=20))
def test_an_interval_leaves_out_zero_exactly_when_p_is_small(values):
    estimate = over_splits(values)
    assert estimate.low <= estimate.value <= estimate.high
    assert (estimate.p < 0.05) == (estimate.low > 0 or estimate.high < 0)


def test_a_document_that_is_tested_twice_is_no_more_evidence():
    scores = [(str(id), Score(id % 2, 1, 1)) for id in range(40)]
    once, twice = pooled_f1(scores), pooled_f1(scores * 2)
    assert (once.value, once.low, once.high) == (0.5, twice.low, twice.high)
    assert once.high - once.low == pytest.approx(2 * 1.96 * math.sqrt(0.25 / 40), abs=0.03)


@pytest.mark.parametrize(
    ("low", "high", "claimed", "expected"),
    [
        (0.001, 0.01, 0.05, HOLDS),
        (-0.01, 0.01, 0.05, FAILS),
        (-0.01, 0.06, 0.05, INCONCLUSIVE),
        (-0.01, 0.01, None, INCONCLUSIVE),
        (-0.02, -0.01, None, FAILS),
    ],
)
def test_verdicts(low, high, claimed, expected):
    assert verdict(Estimate((low + high) / 2, low, high), claimed)[0] == expected


def test_a_paired_change_cancels_what_two_models_share():
    before = [Score(1, 1, 1)] * 50 + [Score(0, 1, 1)] * 50
    after = [Score(1, 1, 1)] * 60 + [Score(0, 1, 1)] * 40
    change, alone = pooled_change(after, before), pooled_f1(enumerate(after))
    assert change.value == pytest.approx(0.1)
    assert change.low > 0
    assert change.high - change.low < 0.7 * (alone.high - alone.low)
