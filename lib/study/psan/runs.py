"""A detector's training as a job, and its record read back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from emocause.nn.devices import best_device
from emocause.nn.trainer import kept_epoch
from emocause.psan.detector import Detector, Verdict
from emocause.psan.network import PSAN
from study.cdmrc.runs import file_hash, use_fast_products
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome
from study.psan.configurations import DetectorConfiguration
from study.psan.message_corpora import Example, Parts, files_of, load_parts
from study.psan.neural_baselines import HierarchicalAttention, HierarchicalLSTM, MeanOfWords
from study.psan.training import KEEP, counted, fit, vocabulary_of

SEEDS = range(1, 6)
_NETWORKS: dict[str, type[Detector]] = {
    "psan": PSAN,
    "lstm": HierarchicalLSTM,
    "attention": HierarchicalAttention,
    "mean": MeanOfWords,
}


@dataclass(frozen=True)
class DetectorRun(Job):
    configuration: DetectorConfiguration
    corpus: str
    seed: int  # from 1; in BECauSE, also the fold

    @property
    def name(self) -> str:
        return f"psan-{self.corpus}/{self.configuration.name}-{self.seed}"

    def load_parts(self) -> Parts:
        return load_parts(self.corpus, self.seed, parse=True)

    def prepare(self) -> None:
        parts, settings = self.load_parts(), self.configuration.settings
        if settings.words == "contextual" and not settings.adapted_layers:
            use_fast_products()
            examples = [*parts.training, *parts.development, *parts.test]
            with self.new_detector([]).encoded_once([each.message for each in examples]):
                pass  # which fills the cache

    def new_detector(self, training: Sequence[Example]) -> Detector:
        settings = self.configuration.settings
        vocabulary = vocabulary_of(training) if settings.words == "static" else []
        torch.manual_seed(self.seed)
        return _NETWORKS[self.configuration.network](settings, vocabulary).to(best_device())

    def compute(self, folder: Path) -> Outcome:
        parts, settings = self.load_parts(), self.configuration.settings
        if settings.words == "contextual":
            use_fast_products()
        detector = self.new_detector(parts.training)
        schedule = self.configuration.schedule
        history = fit(detector, parts.training, parts.development, schedule, self.seed)
        result = {
            "history": [epoch.to_dict() for epoch in history],
            "chosen_epoch": kept_epoch(history, KEEP).number,
            "training_messages": len(parts.training),
            "predictions": {"development": _predictions(detector, parts.development)},
        }
        self.finish(detector, parts, result, folder)
        hashes = hashes_of(files_of(self.corpus))
        if settings.glove:
            hashes["glove"] = file_hash(Path(settings.glove))
        return Outcome(result, hashes)

    def finish(
        self, detector: Detector, parts: Parts, result: dict[str, Any], folder: Path
    ) -> None:
        result["predictions"]["test"] = _predictions(detector, parts.test)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


def _predictions(detector: Detector, examples: Sequence[Example]) -> dict[str, list[Any]]:
    messages = [each.message for each in examples]
    with detector.encoded_once(messages):
        return predictions(detector.verdicts(messages), examples)


def predictions(verdicts: Sequence[Verdict], examples: Sequence[Example]) -> dict[str, list[Any]]:
    """Columns, with a row to a message."""
    return {
        "score": [round(each.score, 4) for each in verdicts],
        "causal": [each.causal for each in examples],
        "units": [len(each.message.units) for each in examples],
        "picked": [each.unit if each.attention else None for each in verdicts],
        "marked": [each.explaining_unit for each in examples],
        "on_message": [_on_message(each) if each.attention else None for each in verdicts],
    }


def _on_message(verdict: Verdict) -> float:
    """The weight that Equation 9 gives to the message's own vector."""
    return round(torch.tensor(verdict.attention).softmax(0)[0].item(), 4)


def f1_by_part(result: dict[str, Any]) -> dict[str, float]:
    return {
        f"{part} F1": counted(columns["score"], columns["causal"]).f1
        for part, columns in result["predictions"].items()
    }


def five_runs(configuration: DetectorConfiguration, corpus: str) -> list[DetectorRun]:
    return [DetectorRun(configuration, corpus, seed) for seed in SEEDS]
