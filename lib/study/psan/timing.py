"""The time of an epoch, for PSAN and the hierarchical LSTM, on one machine."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome, load_record
from study.psan.configurations import BASELINES, PSAN
from study.psan.message_corpora import files_of, load_parts
from study.psan.runs import DetectorRun
from study.psan.training import fit

LSTM = "Hierarchical LSTM"
_TIMED = {"PSAN": PSAN, LSTM: BASELINES[LSTM]}


@dataclass(frozen=True)
class EpochTimes(Job):
    """The models take turns, so that both meet the same load on the machine."""

    turns: int = 3

    @property
    def name(self) -> str:
        return "psan-facebook/epoch-times"

    def compute(self, folder: Path) -> Outcome:
        parts, rows, detectors = load_parts("facebook", 1, parse=True), [], {}
        for name, each in _TIMED.items():
            detectors[name] = DetectorRun(each, "facebook", 1).new_detector(parts.training)
            # A message's words are looked up when it is first read, which is no part of an epoch.
            detectors[name].verdicts([example.message for example in parts.training])
        for turn in range(1, self.turns + 1):
            for name, detector in detectors.items():
                schedule = replace(_TIMED[name].schedule, epochs=1)
                (epoch,) = fit(detector, parts.training, parts.development, schedule, turn)
                rows.append({"model": name, "turn": turn, "cpu_seconds": epoch.cpu_seconds})
        return Outcome({"epochs": rows}, hashes_of(files_of("facebook")))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        means = pd.DataFrame(result["epochs"]).groupby("model")["cpu_seconds"].mean()
        return {"speed-up": float(means[LSTM] / means["PSAN"])}


def timed_epochs() -> pd.DataFrame:
    record = load_record(EpochTimes())
    return pd.DataFrame(record.result["epochs"]).assign(hardware=record.provenance["hardware"])
