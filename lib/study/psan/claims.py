"""The claims of PSAN's paper, each with a verdict that is computed from the records."""

from collections.abc import Iterator
from statistics import mean

import pandas as pd

from study.harness.uncertainty import Estimate
from study.harness.verdicts import FAILS, HOLDS, INCONCLUSIVE, verdict
from study.psan import zuo_2020
from study.psan.configurations import ABLATIONS, BY_DEPTH, PSAN, DetectorConfiguration
from study.psan.frames import models_on, on_facebook
from study.psan.timing import LSTM, timed_epochs

_Judged = tuple[str, str, str, str, str]


def _of_accuracy() -> Iterator[_Judged]:
    theirs, psan = zuo_2020.scores("facebook"), on_facebook(PSAN)
    level, reached = psan.level(), theirs["PSAN"]
    yield (
        "PSAN reaches its published F1",
        f"{reached:.3f}",
        f"{level.value:.3f} (95% interval {level.low:.3f} to {level.high:.3f})",
        *(
            (FAILS, "our interval lies below it")
            if level.high < reached
            else (HOLDS, "our interval reaches it")
        ),
    )
    for name, rival in models_on("facebook").items():
        if name in theirs and name != "PSAN":
            gain, claimed = psan.over(rival), reached - theirs[name]
            yield f'PSAN beats "{name}"', f"{claimed:+.3f}", str(gain), *verdict(gain, claimed)
    for name, each in ABLATIONS.items():
        claimed = reached - theirs[name]
        yield f'PSAN beats "{name}"', f"{claimed:+.3f}", *_against_variant(each, claimed)
    for depth, each in BY_DEPTH.items():
        if depth != zuo_2020.BEST_DEPTH:
            claim = f"{zuo_2020.BEST_DEPTH} GCN layers beat {depth}"
            yield claim, "Figure 3", *_against_variant(each, None)


def _against_variant(variant: DetectorConfiguration, claimed: float | None) -> tuple[str, str, str]:
    gain = on_facebook(PSAN).over(on_facebook(variant))
    return str(gain), *verdict(gain, claimed)


def _speed_up() -> Estimate:
    """Of an epoch, over the hierarchical LSTM. The bounds are those of any two timed epochs."""
    seconds = timed_epochs().set_index("model")["cpu_seconds"]
    slow, fast = list(seconds[[LSTM]]), list(seconds[["PSAN"]])
    return Estimate(mean(slow) / mean(fast), min(slow) / max(fast), max(slow) / min(fast))


def _of_speed() -> _Judged:
    ratio, claimed = _speed_up(), zuo_2020.SPEED_UP
    if ratio.low > 1:
        found = HOLDS, "faster, by less than published" if ratio.high < claimed else "faster"
    else:
        found = (FAILS, "not faster") if ratio.high <= 1 else (INCONCLUSIVE, "too uncertain")
    ours = f"{ratio.value:.1f} times an epoch ({ratio.low:.1f} to {ratio.high:.1f}), on one core"
    return "PSAN trains faster than the hierarchical LSTM", f"{claimed:.0f} times", ours, *found


def claims_table() -> pd.DataFrame:
    columns = ["claim", f"published ({zuo_2020.SOURCE})", "ours", "verdict", "because"]
    return pd.DataFrame([*_of_accuracy(), _of_speed()], columns=columns)
