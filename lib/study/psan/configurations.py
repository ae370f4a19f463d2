"""Named detectors. One that has records is frozen, as CD-MRC's configurations are."""

from dataclasses import dataclass, field
from typing import Any, Literal

from emocause.psan.settings import DetectorSettings
from study.psan.training import Schedule


@dataclass(frozen=True)
class DetectorConfiguration:
    name: str
    settings: DetectorSettings = field(default_factory=DetectorSettings)
    network: Literal["psan", "lstm", "attention", "mean"] = "psan"
    schedule: Schedule = field(default_factory=Schedule)


def _with(name: str, **changes: Any) -> DetectorConfiguration:
    return DetectorConfiguration(name, DetectorSettings(**changes))


def _scaled(name: str, **changes: Any) -> DetectorConfiguration:
    return _with(f"scaled-{name}", scaled_attention=True, **changes)


PSAN = _with("scaled", scaled_attention=True)
CONTEXTUAL = _scaled("contextual", words="contextual")
ABLATIONS = {
    "No GCN: the root word": _scaled("root", unit_vector="root"),
    "No GCN: the unit's mean": _scaled("unit-mean", unit_vector="mean"),
    "No attention: an LSTM": _with("sequence", combine="sequence"),
    "No attention: the mean": _with("average", combine="mean"),
}
BY_DEPTH = {
    depth: PSAN if depth == 2 else _scaled(f"depth-{depth}", depth=depth) for depth in (1, 2, 3, 4)
}

_ON_ENCODER = DetectorSettings("contextual")
BASELINES = {
    "Hierarchical LSTM": DetectorConfiguration("h-lstm", network="lstm"),
    "Hierarchical attention": DetectorConfiguration("h-attention", network="attention"),
    "Hierarchical LSTM on the encoder": DetectorConfiguration(
        "encoder-h-lstm", _ON_ENCODER, "lstm"
    ),
    "Mean of the encoder's states": DetectorConfiguration("encoder-mean", _ON_ENCODER, "mean"),
}
