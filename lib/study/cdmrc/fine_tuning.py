"""Training the paper's Chinese encoder. A run takes a CPU hours, so these are on few splits."""

from study.cdmrc.configurations import one_pass, paper
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.runs import TrainingRun, on_every_split

# A cheaper training of the paper's model: five layers are cached, and five more learn by LoRA.
CROSS = paper("zh").changed(
    "cross-lora-10",
    frozen=True,
    layer=10,
    adapted_layers=5,
    second_turn_above=0.15,
    epochs=2,
    patience=None,
    keep="last",
    like_lengths=True,
    learning_rate=1e-3,
    encoder_learning_rate=7e-4,
    categories=False,
    filters=True,
    test_by_epoch=False,
)
CROSS_WEIGHTS = "results/models/cross-zh"
PAPER_MODEL = TrainingRun(CROSS.changed(CROSS.name, weights=CROSS_WEIGHTS), "zh20", 1)
PAPER_MODEL_SPLITS = [PAPER_MODEL, *on_every_split(CROSS, "zh20")[1:3]]
NO_CONSISTENT_LOSS = TrainingRun(CROSS.changed(f"{CROSS.name}-alpha-0.0", alpha=0.0), "zh20", 1)

_ONE_PASS = one_pass("zh").changed(
    "one-pass-5", layer=None, frozen=False, dropout=0.1, epochs=5, batch_size=8, filters=True
)
ONE_PASS_FINE_TUNED = on_every_split(_ONE_PASS, "zh20")[:4]
ONE_PASS_FROZEN = benchmark_runs("zh20")[:4]
