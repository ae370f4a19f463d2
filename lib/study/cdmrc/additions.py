"""The `improved` configuration, built from `one-pass` an addition at a time."""

from dataclasses import dataclass, replace
from typing import Any

from emocause.method.decoding import Decoder
from emocause.text.document import Language
from study.cdmrc import scored
from study.cdmrc.configurations import Configuration, one_pass
from study.cdmrc.corpora import Split
from study.cdmrc.runs import TrainingRun, on_every_split

SCREENED_ON = (2, 3, 4)  # the splits whose development parts chose the additions
BENCHMARK_OF: dict[Language, str] = {"zh": "zh20", "en": "en10"}


@dataclass(frozen=True)
class ScreeningRun(TrainingRun):
    """A run that has no test part."""

    def load_split(self) -> Split:
        return replace(super().load_split(), test=[])

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        documents = scored.from_json(result["predictions"]["development"])
        return {"development pair F1": scored.score(documents, self.configuration.decoder).pair.f1}


def _changed(before: Configuration, name: str, **changes: Any) -> Configuration:
    of_model = {key: changes.pop(key) for key in list(changes) if hasattr(before.model, key)}
    model, training = replace(before.model, **of_model), replace(before.training, **changes)
    return Configuration(name, model, training, before.decoder)


def _chinese_steps() -> dict[str, Configuration]:
    dropped = _changed(one_pass("zh"), "state-dropout", state_dropout=0.3, epochs=5, keep="last")
    return {
        "one-pass": one_pass("zh"),
        "+ dropout on the states; five epochs, the last kept": dropped,
        "+ adversarial training": _changed(dropped, "improved", adversarial=3.0),
    }


def _english_steps() -> dict[str, Configuration]:
    base = replace(one_pass("en"), decoder=Decoder("mean", 0.3))
    dropped = _changed(
        base, "state-dropout", state_dropout=0.4, epochs=7, keep="last", learning_rate=1.5e-3
    )
    return {
        "one-pass": one_pass("en"),
        "+ dropout on the states; seven epochs at a higher rate, the last kept": dropped,
        "+ adversarial training": _changed(dropped, "improved", adversarial=1.0),
    }


STEPS: dict[Language, dict[str, Configuration]] = {"zh": _chinese_steps(), "en": _english_steps()}


def improved_runs(language: Language) -> list[TrainingRun]:
    *_, last = STEPS[language].values()
    return on_every_split(last, BENCHMARK_OF[language])


def screening_runs(language: Language) -> dict[str, list[TrainingRun]]:
    """By step. The first and the last step are runs of their whole benchmark."""
    found = {}
    for title, step in STEPS[language].items():
        kind = TrainingRun if step.name in ("one-pass", "improved") else ScreeningRun
        found[title] = [kind(step, BENCHMARK_OF[language], split) for split in SCREENED_ON]
    return found
