"""The `improved` configuration, built from `one-pass` an addition at a time."""

from emocause.text.document import Language
from study.cdmrc.configurations import one_pass
from study.cdmrc.runs import TrainingRun, on_every_split

SCREENED_ON = (2, 3, 4)  # the splits whose development parts chose the additions
BENCHMARK_OF: dict[Language, str] = {"zh": "zh20", "en": "en10"}

_LONGER = {"zh": "five epochs", "en": "seven epochs at a higher rate"}
_CHINESE = one_pass("zh")
_ENGLISH = one_pass("en").changed("faster", learning_rate=1.5e-3, threshold=0.3)
_IMPROVED = {
    "zh": _CHINESE.changed("improved", state_dropout=0.3, epochs=5, keep="last", adversarial=3.0),
    "en": _ENGLISH.changed("improved", state_dropout=0.4, epochs=7, keep="last", adversarial=1.0),
}


def improved_runs(language: Language) -> list[TrainingRun]:
    return on_every_split(_IMPROVED[language], BENCHMARK_OF[language])


def screening_runs(language: Language) -> dict[str, list[TrainingRun]]:
    """By step. The first and the last step are runs of their whole benchmark."""
    dropped = _IMPROVED[language].changed("state-dropout", adversarial=0.0, parts="no test")
    steps = {
        "one-pass": one_pass(language),
        f"+ dropout on the states; {_LONGER[language]}, the last kept": dropped,
        "+ adversarial training": _IMPROVED[language],
    }
    return {
        title: [TrainingRun(step, BENCHMARK_OF[language], split) for split in SCREENED_ON]
        for title, step in steps.items()
    }
