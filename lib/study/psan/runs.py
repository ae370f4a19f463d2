"""The one job that trains a detector."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from emocause.nn.devices import best_device, seeded
from emocause.nn.saving import WEIGHTS
from emocause.nn.trainer import kept_epoch
from emocause.psan.detector import Detector
from emocause.psan.store import save_detector
from study.cdmrc.runs import file_hash, use_fast_products
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome, weights_folder
from study.psan.baselines import NETWORKS
from study.psan.classic import fit_classic
from study.psan.configurations import Configuration
from study.psan.corpora import FOLDED, Example, Parts, files_of, load_parts
from study.psan.training import KEEP, Judge, counted, fit, vocabulary_of


@dataclass(frozen=True)
class DetectorRun(Job):
    configuration: Configuration
    corpus: str
    seed: int  # from 1; in BECauSE, also the fold

    @property
    def name(self) -> str:
        return f"psan-{self.corpus}/{self.configuration.name}-{self.seed}"

    def load_parts(self) -> Parts:
        parts = load_parts(self.corpus, self.seed, self.configuration.settings.needs_parser)
        return parts if self.configuration.tested else parts._replace(test=[])

    def prepare(self) -> None:
        messages = [each.message for part in self.load_parts() for each in part]
        if self.configuration.settings.words == "contextual":
            with self.new_detector([]).encoded_once(messages):
                pass  # which fills the cache

    def new_detector(self, training: Sequence[Example]) -> Detector:
        settings = self.configuration.settings
        if settings.words == "contextual":
            use_fast_products()
        vocabulary = vocabulary_of(training) if settings.words == "static" else []
        with seeded(self.seed):
            return NETWORKS[self.configuration.network](settings, vocabulary).to(best_device())

    def compute(self, folder: Path) -> Outcome:
        chosen, parts = self.configuration, self.load_parts()
        result: dict[str, Any] = {"training_messages": len(parts.training)}
        if chosen.network in NETWORKS:
            detector = self.new_detector(parts.training)
            history = fit(detector, parts.training, parts.development, chosen.schedule, self.seed)
            result["history"] = [epoch.to_dict() for epoch in history]
            result["chosen_epoch"] = kept_epoch(history, KEEP).number
            judge: Judge = detector.verdicts
            if chosen.weights:
                save_detector(home := weights_folder(chosen.weights, folder), detector, self.name)
                result["weights_sha256"] = file_hash(home / WEIGHTS)
        else:
            result["chosen"], judge = fit_classic(chosen.network, parts, self.seed)
        scored = ["development", "test"] if chosen.tested else ["development"]
        result["predictions"] = {name: _columns(judge, getattr(parts, name)) for name in scored}
        glove = {"glove": file_hash(Path(chosen.settings.glove))} if chosen.settings.glove else {}
        return Outcome(result, hashes_of(files_of(self.corpus)) | glove)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


def _columns(judge: Judge, examples: Sequence[Example]) -> dict[str, list[Any]]:
    verdicts = judge([each.message for each in examples])
    # Equation 9. The first weight is that of the message's own vector.
    weights = [torch.tensor(each.attention).softmax(0).tolist() for each in verdicts]
    return {
        "score": [round(each.score, 4) for each in verdicts],
        "causal": [each.causal for each in examples],
        "units": [len(each.message.units) for each in examples],
        "picked": [each.unit if each.attention else None for each in verdicts],
        "marked": [each.explaining_unit for each in examples],
        "on_message": [round(each[0], 4) if each else None for each in weights],
    }


def f1_by_part(result: dict[str, Any]) -> dict[str, float]:
    return {
        f"{part} F1": counted(columns["score"], columns["causal"]).f1
        for part, columns in result["predictions"].items()
    }


def repeated(configuration: Configuration, corpus: str = "facebook") -> list[DetectorRun]:
    """Five seeds, or five folds. An SVM comes out the same whatever the seed."""
    runs = 1 if configuration.network.endswith("svm") and corpus != FOLDED else 5
    return [DetectorRun(configuration, corpus, seed) for seed in range(1, runs + 1)]
