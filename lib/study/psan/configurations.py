"""What an experiment on detectors is, and the named ones."""

from dataclasses import dataclass
from typing import Any, ClassVar

from emocause.psan import DEFAULT_MODEL
from emocause.psan.settings import DetectorSettings
from study.harness.records import Experiment
from study.psan.training import Schedule


@dataclass(frozen=True)
class Configuration(Experiment):
    settings: DetectorSettings = DetectorSettings()
    network: str = "psan"  # a name in `NETWORKS`, or a classic method, which reads no settings
    schedule: Schedule = Schedule()
    tested: bool = True  # a candidate for shipping never reads its test part
    weights: str | None = None  # the folder that keeps the trained model, from the clone's root

    FORMER_VALUES: ClassVar[dict[str, Any]] = {"tested": True, "weights": None}


UNSCALED = Configuration("psan")
PSAN = UNSCALED.changed("scaled", scaled_attention=True)
ABLATIONS = {
    "No GCN: the root word": PSAN.changed("scaled-root", unit_vector="root"),
    "No GCN: the unit's mean": PSAN.changed("scaled-unit-mean", unit_vector="mean"),
    "No attention: an LSTM": UNSCALED.changed("sequence", combine="sequence"),
    "No attention: the mean": UNSCALED.changed("average", combine="mean"),
}
BY_DEPTH = {k: PSAN if k == 2 else PSAN.changed(f"scaled-depth-{k}", depth=k) for k in (1, 2, 3, 4)}

_ENCODED = UNSCALED.changed("encoded", words="contextual")
COMPARED = {  # the rows of the paper's Table 1, and our PSAN on the encoder
    "PSAN": PSAN,
    "PSAN on the encoder": PSAN.changed("scaled-contextual", words="contextual"),
    "Hierarchical LSTM": Configuration("h-lstm", network="lstm"),
    "Hierarchical attention": Configuration("h-attention", network="attention"),
    "Hierarchical LSTM on the encoder": _ENCODED.changed("encoder-h-lstm", network="lstm"),
    "Linear SVM": Configuration("linear-svm", network="linear-svm"),
    "RBF SVM": Configuration("rbf-svm", network="rbf-svm"),
    "Random forest": Configuration("forest", network="forest"),
}

_HOME = "lib/emocause/assets/detectors"
_FROZEN = _ENCODED.changed("frozen", unit_vector="mean", tested=False)
_LORA = _FROZEN.changed("lora", adapted_layers=4, dropout=0.1, epochs=3, batch_size=16, decay=True)
# Of those whose attention beats chance, the default has the best development F1. A test checks it.
CANDIDATES = {
    "Static vectors": _FROZEN.changed("static", words="static"),
    "Frozen encoder": _FROZEN,
    "Frozen encoder, guided": _FROZEN.changed("frozen-guided", guidance=1.0),
    "LoRA on the encoder, guided": _LORA.changed(
        "lora-guided", guidance=1.0, weights=f"{_HOME}/{DEFAULT_MODEL}"
    ),
    "PSAN, with the parser": PSAN.changed("scaled", tested=False, weights=f"{_HOME}/psan"),
}
