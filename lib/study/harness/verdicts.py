"""What a measured change shows, in words that a sentence can take in."""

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


def in_words(change: Estimate) -> str:
    """Such as "a loss of 0.064 (95% interval -0.083 to -0.045)"."""
    interval = f"95% interval {change.low:+.3f} to {change.high:+.3f}"
    if change.low <= 0 <= change.high:
        return f"no clear change ({change.value:+.3f}, {interval})"
    return f"{change.direction} of {abs(change.value):.3f} ({interval})"


def gap(ours: float, theirs: float) -> str:
    return f"{abs(ours - theirs):.3f} {'above' if ours > theirs else 'below'}"
