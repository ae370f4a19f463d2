"""The neural baselines' training runs, and the trials that chose their schedules."""

from study.cdmrc.baselines import BASELINES
from study.cdmrc.configurations import Configuration, one_pass
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.runs import TrainingRun, on_every_split

COMPARED_ON = ("zh10", "en10")
# Against CD-MRC's own settings: the learning rate's factor, and the epochs.
SCHEDULES = {"same": (1, 4), "faster": (2, 4), "longer": (1, 6)}
# The schedule with the best development F1 on split 1. A test holds this to the trials.
CHOSEN = {
    "zh10": dict.fromkeys(BASELINES, "longer"),
    "en10": dict.fromkeys(BASELINES, "longer") | {"inter-ec": "faster", "rankcp": "same"},
}


def _configuration(method: str, benchmark: str, schedule: str) -> Configuration:
    ours, (factor, epochs) = one_pass(BENCHMARKS[benchmark].language), SCHEDULES[schedule]
    rate = factor * ours.training.learning_rate
    return ours.changed(method, baseline=method, learning_rate=rate, epochs=epochs)


def trials(method: str, benchmark: str) -> list[TrainingRun]:
    """One for each of the schedules, in their order."""
    tried = (
        _configuration(method, benchmark, name).changed(f"trials/{method}-{name}", parts="no test")
        for name in SCHEDULES
    )
    return [TrainingRun(each, benchmark, 1) for each in tried]


def baseline_runs(method: str, benchmark: str) -> list[TrainingRun]:
    return on_every_split(_configuration(method, benchmark, CHOSEN[benchmark][method]), benchmark)
