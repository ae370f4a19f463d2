"""What an experiment on clause pairs is, and the named ones that others are changed from."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.method.decoding import Decoder
from emocause.text.document import Language
from emocause.text.languages import PROFILES
from study.harness.records import Experiment


@dataclass(frozen=True)
class Configuration(Experiment):
    model: ModelSettings
    training: TrainingSettings
    decoder: Decoder  # chooses the epoch, and gives the headline figure
    baseline: str | None = None  # another method in place of CD-MRC, by its name in `BASELINES`
    parts: Literal["usual", "no test", "whole folds", "size-matched"] = "usual"
    categories: bool = True  # without them, the loss is the paper's Equation 11 and no more
    filters: bool = False  # whether the test part is also put through the audit's filters
    test_by_epoch: bool = True  # whether the test part is scored after each epoch, for the audit
    weights: str | None = None  # the folder that keeps the trained model, from the clone's root

    FORMER_VALUES: ClassVar[dict[str, Any]] = {
        "baseline": None,
        "parts": "usual",
        "categories": True,
        "filters": False,
        "test_by_epoch": True,
        "weights": None,
    }


SMALL_ENCODER = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
ENGLISH_BERT = "google-bert/bert-base-uncased"
FINE_TUNING: dict[str, Any] = {"frozen": False, "keywords": False, "dropout": 0.1}

HARMONIC = Decoder("harmonic", 0.9)  # the paper's default
ALWAYS_BEST = Decoder("mean", 0.5, always_best=True)


def one_pass(language: Language) -> Configuration:
    """The benchmark configuration."""
    return Configuration(
        "one-pass",
        ModelSettings(language, *PROFILES[language].encoder, layer=10),
        TrainingSettings(learning_rate={"zh": 1e-3, "en": 6e-4}[language]),
        Decoder("mean", {"zh": 0.4, "en": 0.35}[language]),
    )


def paper(language: Language) -> Configuration:
    """Section 4.3. The paper gives no patience, dropout or English checkpoint; those are ours."""
    name, revision = PROFILES["zh"].encoder if language == "zh" else (ENGLISH_BERT, None)
    model = ModelSettings(language, name, revision, reader="cross", segments="all A", **FINE_TUNING)
    training = TrainingSettings(
        epochs=20,
        patience=5,
        batch_size=8,
        batch_of="query",
        learning_rate=1e-4,
        encoder_learning_rate=2e-5,
        warmup=0.1,
        l2=1e-5,
        alpha=0.1,
    )
    return Configuration("paper", model, training, HARMONIC)


def small_cross() -> Configuration:
    """The cross reader with a small encoder, at rates that suit a few dozen documents."""
    rates = {"learning_rate": 2e-3, "encoder_learning_rate": 1e-4}
    return fine_tuned("cross").changed("small-cross", epochs=10, decoder=HARMONIC, **rates)


def fine_tuned(reader: Literal["one-pass", "cross"]) -> Configuration:
    """Either reader on equal terms: a small encoder, fine-tuned, and no keyword features."""
    model = ModelSettings("en", *SMALL_ENCODER, reader=reader, **FINE_TUNING)
    training = TrainingSettings(
        epochs=3,
        batch_size=8,
        batch_of="query" if reader == "cross" else "document",
        learning_rate=6e-4,
        encoder_learning_rate=5e-5,
    )
    return Configuration(f"fine-tuned-{reader}", model, training, one_pass("en").decoder)


def small_one_pass() -> Configuration:
    """The one-pass reader with a small encoder: it trains on the samples in seconds."""
    model, training = ModelSettings("en", *SMALL_ENCODER), TrainingSettings(epochs=20, batch_size=4)
    return Configuration("small-one-pass", model, training, Decoder("mean", 0.35))
