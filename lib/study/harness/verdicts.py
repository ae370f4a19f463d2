"""Whether a gain that a paper claims holds in our runs."""

from study.harness.uncertainty import Estimate

HOLDS, FAILS = "holds", "does not hold"
INCONCLUSIVE, UNTESTABLE = "inconclusive", "not testable here"


def verdict(gain: Estimate, claimed: float | None) -> tuple[str, str]:
    """And its reason. `claimed` is the published gain, if the paper gives a figure."""
    smaller = claimed is not None and gain.high < claimed
    if gain.low > 0:
        return HOLDS, "a gain, but smaller than published" if smaller else "a gain"
    if gain.high < 0:
        return FAILS, "a loss"
    if smaller:
        return FAILS, "the published gain is ruled out; a smaller one is not"
    return INCONCLUSIVE, "too uncertain"
