"""The neural baselines as training runs, and the trials that chose their settings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from emocause.cdmrc.fitting import encoded_once, fit
from emocause.cdmrc.model import categories_of
from emocause.cdmrc.pair_model import PairModel
from emocause.nn.devices import best_device, seeded
from study.cdmrc import scored
from study.cdmrc.baselines.base import Baseline
from study.cdmrc.baselines.inter_ec import InterEC
from study.cdmrc.baselines.isml import ISML
from study.cdmrc.baselines.rank_cp import RankCP
from study.cdmrc.baselines.tagger import DistanceTagger
from study.cdmrc.configurations import Configuration, one_pass
from study.cdmrc.corpora import BENCHMARKS, Split
from study.cdmrc.runs import TrainingRun, on_every_split
from study.harness.downloads import hashes_of
from study.harness.records import Outcome

METHODS: dict[str, type[Baseline]] = {
    "inter-ec": InterEC,
    "rankcp": RankCP,
    "isml": ISML,
    "distance-tagger": DistanceTagger,
}
COMPARED_ON = ("zh10", "en10")
# Against CD-MRC's own settings: the learning rate's factor, and the epochs.
SCHEDULES = {"same": (1, 4), "faster": (2, 4), "longer": (1, 6)}
# The schedule with the best development F1 on split 1. A test holds this to the trials.
CHOSEN = {
    "zh10": dict.fromkeys(METHODS, "longer"),
    "en10": dict.fromkeys(METHODS, "longer") | {"inter-ec": "faster", "rankcp": "same"},
}


@dataclass(frozen=True)
class BaselineRun(TrainingRun):
    """Its configuration bears the name of its method."""

    def new_model(self, split: Split) -> PairModel:
        kind, settings = METHODS[self.configuration.name], self.configuration.model
        with seeded(self.split):
            return kind(settings, categories_of(split.training)).to(best_device())


@dataclass(frozen=True)
class Trial(BaselineRun):
    """A run that never reads its test part."""

    schedule: str

    @property
    def name(self) -> str:
        return f"trials/{self.benchmark}-{self.configuration.name}-{self.schedule}"

    def compute(self, folder: Path) -> Outcome:
        split, decoder = self.load_split(), self.configuration.decoder
        model, settings = self.new_model(split), self.configuration.training
        seeded_settings = replace(settings, seed=self.split)
        history = fit(
            model, split.training, split.development, seeded_settings, decoder, progress=False
        )
        with encoded_once(model, split.development):
            development = scored.scored_predictions(model, split.development)
        result = {
            "history": [epoch.to_dict() for epoch in history],
            "development_f1": scored.score(development, scored.tuned(development)).pair.f1,
        }
        return Outcome(result, hashes_of(split.files))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {"development pair F1": result["development_f1"]}


def _configuration(method: str, benchmark: str, schedule: str) -> Configuration:
    ours, (factor, epochs) = one_pass(BENCHMARKS[benchmark].language), SCHEDULES[schedule]
    rate = factor * ours.training.learning_rate
    training = replace(ours.training, learning_rate=rate, epochs=epochs)
    return replace(ours, name=method, training=training)


def trials(method: str, benchmark: str) -> list[Trial]:
    return [
        Trial(_configuration(method, benchmark, name), benchmark, 1, name) for name in SCHEDULES
    ]


def baseline_runs(method: str, benchmark: str) -> list[TrainingRun]:
    chosen = _configuration(method, benchmark, CHOSEN[benchmark][method])
    return on_every_split(chosen, benchmark, BaselineRun)
