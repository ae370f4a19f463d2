"""Fine-tuning the paper's Chinese encoder. A run takes a CPU hours, so these are on few splits."""

from study.cdmrc.configurations import one_pass, paper
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.runs import TrainingRun, on_every_split

# The paper's model and losses, for one epoch.
CROSS = paper("zh").changed(
    "unsegmented-1", epochs=1, patience=None, categories=False, filters=True, test_by_epoch=False
)
UNSEGMENTED = TrainingRun(CROSS, "zh20", 1)
SEGMENTED = TrainingRun(CROSS.changed("paper-1", segments="alternating"), "zh20", 1)

# A cheaper training of the same model: five layers are cached, and three more learn by LoRA.
_CHEAPER = CROSS.changed(
    "cross-lora",
    frozen=True,
    layer=8,
    adapted_layers=3,
    second_turn_above=0.15,
    epochs=2,
    keep="last",
    like_lengths=True,
    learning_rate=1e-3,
    encoder_learning_rate=1e-3,
)
CHEAPER_RUNS = [
    TrainingRun(_CHEAPER.changed(_CHEAPER.name, weights="results/models/cross-zh"), "zh20", 1),
    *on_every_split(_CHEAPER, "zh20")[1:3],
    TrainingRun(_CHEAPER.changed("cross-lora-alpha-0.0", alpha=0.0), "zh20", 1),
]

_ONE_PASS = one_pass("zh").changed(
    "one-pass-5", layer=None, frozen=False, dropout=0.1, epochs=5, batch_size=8, filters=True
)
ONE_PASS_FINE_TUNED = on_every_split(_ONE_PASS, "zh20")[:4]
ONE_PASS_FROZEN = benchmark_runs("zh20")[:4]


def paper_model() -> TrainingRun:
    """The run of the cross reader that the notebooks report."""
    return UNSEGMENTED
