"""Choosing the shipped detectors on development data, and measuring them on raw text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emocause.explainer import SHIPPED_DETECTORS, Explainer, shares_of
from emocause.nn.saving import WEIGHTS
from emocause.psan import DEFAULT_MODEL
from emocause.psan.detector import Detector
from emocause.psan.settings import DetectorSettings
from emocause.psan.store import save_detector
from study.cdmrc.runs import file_hash
from study.harness.downloads import hashes_of
from study.harness.records import COMMITTED_RUNS, Job, Outcome
from study.psan.configurations import PSAN, DetectorConfiguration
from study.psan.message_corpora import (
    Labelled,
    Parts,
    facebook_messages,
    files_of,
    load_parts,
    most_overlapping,
    news_parts,
)
from study.psan.runs import DetectorRun, f1_by_part
from study.psan.samples import MESSAGES, sample_messages
from study.psan.training import Schedule

RAW = "facebook-raw"

_ON_ENCODER = DetectorSettings("contextual", unit_vector="mean")
PARSER_FREE = {
    "Static vectors": DetectorConfiguration("static", DetectorSettings(unit_vector="mean")),
    "Frozen encoder": DetectorConfiguration("frozen", _ON_ENCODER),
    "Frozen encoder, guided": DetectorConfiguration(
        "frozen-guided", _ON_ENCODER, schedule=Schedule(guidance=1.0)
    ),
    "LoRA on the encoder, guided": DetectorConfiguration(
        "lora-guided",
        DetectorSettings("contextual", unit_vector="mean", adapted_layers=4, dropout=0.1),
        schedule=Schedule(epochs=3, batch_size=16, decay=True, guidance=1.0),
    ),
}
# Of those whose attention beats chance, the default has the best development F1. A test checks it.
SHIPPED = {DEFAULT_MODEL: PARSER_FREE["LoRA on the encoder, guided"], "psan": PSAN}


@dataclass(frozen=True)
class CandidateRun(DetectorRun):
    """Trained on text that is cut as a user's is. It never reads its test part."""

    corpus: str = RAW
    seed: int = 1

    def load_parts(self) -> Parts:
        parts = load_parts(self.corpus, self.seed, self.configuration.settings.needs_parser)
        return Parts(parts.training, parts.development, [])

    def finish(
        self, detector: Detector, parts: Parts, result: dict[str, Any], folder: Path
    ) -> None:
        committed = folder.resolve() == COMMITTED_RUNS.resolve()
        home = SHIPPED_DETECTORS if committed else folder / "models"
        for name, configuration in SHIPPED.items():
            if configuration == self.configuration:
                save_detector(home / name, detector, self.name)
                result["weights_sha256"] = file_hash(home / name / WEIGHTS)


@dataclass(frozen=True)
class RawMessages(Job):
    """A model in the package, through `Explainer`, on the Facebook test messages and ours."""

    model: str

    @property
    def name(self) -> str:
        return f"psan-shipped/{self.model}"

    def compute(self, folder: Path) -> Outcome:
        explainer = Explainer.load(self.model)
        parts = {"test": facebook_messages("Test"), "samples": sample_messages()}
        found = {name: _explained(explainer, messages) for name, messages in parts.items()}
        used = {"weights": SHIPPED_DETECTORS / self.model / WEIGHTS, MESSAGES.name: MESSAGES}
        hashes = hashes_of(files_of(RAW)) | {name: file_hash(path) for name, path in used.items()}
        return Outcome({"predictions": found}, hashes)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


@dataclass(frozen=True)
class NewsSentences(Job):
    """The default detector, through `Explainer`, on a kind of text that it never learnt from."""

    @property
    def name(self) -> str:
        return f"psan-shipped/news-{DEFAULT_MODEL}"

    def compute(self, folder: Path) -> Outcome:
        *_, test = news_parts()
        weights = file_hash(SHIPPED_DETECTORS / DEFAULT_MODEL / WEIGHTS)
        result = {"predictions": {"test": _explained(Explainer.load(), test)}}
        return Outcome(result, hashes_of(files_of("news")) | {"weights": weights})

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


def _explained(explainer: Explainer, messages: list[Labelled]) -> dict[str, tuple[Any, ...]]:
    rows = []
    found = explainer.explain_many([each.text for each in messages])
    for (_, causal, span), each in zip(messages, found, strict=True):
        shares = shares_of(each)
        units = list(shares)
        picked = units.index(max(units, key=shares.__getitem__)) if units else None
        marked = most_overlapping(units, span) if span else None
        rows.append((round(each.score, 4), causal, len(units), picked, marked))
    names = ("score", "causal", "units", "picked", "marked")
    return dict(zip(names, zip(*rows, strict=True), strict=True))
