"""The time of an epoch, for PSAN and the hierarchical LSTM, on one machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome
from study.psan.configurations import COMPARED
from study.psan.corpora import files_of, load_parts
from study.psan.runs import DetectorRun
from study.psan.training import fit


@dataclass(frozen=True)
class EpochTimes(Job):
    """The models take turns, so that both meet the same load on the machine."""

    turns: int = 3

    name = "psan-facebook/epoch-times"

    def compute(self, folder: Path) -> Outcome:
        parts, rows, detectors = load_parts("facebook", 1, parse=True), [], {}
        for name in ("PSAN", "Hierarchical LSTM"):
            job = DetectorRun(COMPARED[name], "facebook", 1)
            detectors[name] = job.new_detector(parts.training)
            # A message's words are looked up when it is first read, which is no part of an epoch.
            detectors[name].verdicts([example.message for example in parts.training])
        for turn in range(1, self.turns + 1):
            for name, detector in detectors.items():
                schedule = replace(COMPARED[name].schedule, epochs=1)
                (epoch,) = fit(detector, parts.training, parts.development, schedule, turn)
                rows.append({"model": name, "turn": turn, "cpu_seconds": epoch.cpu_seconds})
        return Outcome({"epochs": rows}, hashes_of(files_of("facebook")))
