"""The runs that make the shipped models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emocause.cdmrc.model import ClauseModel
from emocause.cdmrc.pair_model import PairModel
from emocause.extractor import CLAUSE_MODELS, SHIPPED_MODELS
from emocause.nn.saving import WEIGHTS
from emocause.text.document import Language
from study.cdmrc import configurations
from study.cdmrc.runs import TrainingRun, file_hash
from study.harness.records import COMMITTED_RUNS

SHIPPED_FROM: dict[Language, str] = {"zh": "zh20", "en": "en10"}


def model_folder(name: str, runs: Path) -> Path:
    """Only a committed record's model goes into the package."""
    committed = runs.resolve() == COMMITTED_RUNS.resolve()
    return (SHIPPED_MODELS if committed else runs / "models") / name


@dataclass(frozen=True)
class ShippedRun(TrainingRun):
    def keep(self, model: PairModel, result: dict[str, Any], folder: Path) -> None:
        home = model_folder(CLAUSE_MODELS[self.configuration.model.language], folder)
        about = {"record": self.name, "training_documents": result["training_documents"]}
        ClauseModel(model, self.configuration.decoder).save(home, about)
        result["weights_sha256"] = file_hash(home / WEIGHTS)


def shipped_run(language: Language) -> ShippedRun:
    return ShippedRun(configurations.shipped(language), SHIPPED_FROM[language], 1)
