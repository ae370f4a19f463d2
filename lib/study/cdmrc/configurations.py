"""Named configurations. One that has records is frozen: an improvement takes a new name."""

from dataclasses import dataclass, replace
from typing import Literal

from emocause.cdmrc.recipes import RECIPES
from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.method.decoding import Decoder
from emocause.text.document import Language
from emocause.text.languages import PROFILES


@dataclass(frozen=True)
class Configuration:
    name: str
    model: ModelSettings
    training: TrainingSettings
    decoder: Decoder  # chooses the epoch, and gives the headline figure


SMALL_ENCODER = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)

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


def shipped(language: Language) -> Configuration:
    """For ordinary text: it reads in passages, and has seen stretches without an emotion."""
    return Configuration("shipped-2", *RECIPES[language])


def paper(language: Language) -> Configuration:
    """Section 4.3. The paper gives no patience, dropout or English checkpoint; those are ours."""
    name, revision = (
        PROFILES["zh"].encoder if language == "zh" else ("google-bert/bert-base-uncased", None)
    )
    return Configuration(
        "paper",
        ModelSettings(
            language,
            name,
            revision,
            reader="cross",
            frozen=False,
            keywords=False,
            dropout=0.1,
            segments="all A",
        ),
        TrainingSettings(
            epochs=20,
            patience=5,
            batch_size=8,
            batch_of="query",
            learning_rate=1e-4,
            encoder_learning_rate=2e-5,
            warmup=0.1,
            l2=1e-5,
            alpha=0.1,
        ),
        HARMONIC,
    )


def paper_shortened(epochs: int) -> Configuration:
    """The paper's Chinese model on a schedule that a CPU can finish."""
    full = paper("zh")
    training = replace(full.training, epochs=epochs, patience=None)
    return replace(full, name=f"paper-{epochs}", training=training)


def one_pass_fine_tuned() -> Configuration:
    """The one-pass reader with the paper's Chinese encoder, fine-tuned for five epochs."""
    frozen, cross = one_pass("zh"), paper_shortened(5)
    model = replace(frozen.model, layer=None, frozen=False, dropout=cross.model.dropout)
    training = replace(
        cross.training, batch_of="document", learning_rate=frozen.training.learning_rate
    )
    return Configuration("one-pass-5", model, training, frozen.decoder)


def small_cross() -> Configuration:
    """The cross reader with a small encoder, at rates that suit a few dozen documents."""
    full = paper("en")
    return Configuration(
        "small-cross",
        replace(
            full.model, encoder=SMALL_ENCODER[0], revision=SMALL_ENCODER[1], segments="alternating"
        ),
        replace(
            full.training, epochs=10, patience=None, learning_rate=2e-3, encoder_learning_rate=1e-4
        ),
        full.decoder,
    )


def fine_tuned(reader: Literal["one-pass", "cross"]) -> Configuration:
    """Either reader on equal terms: a small encoder, fine-tuned, and no keyword features."""
    model = ModelSettings(
        "en", *SMALL_ENCODER, reader=reader, frozen=False, keywords=False, dropout=0.1
    )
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
    return Configuration(
        "small-one-pass",
        ModelSettings("en", *SMALL_ENCODER),
        TrainingSettings(epochs=20, batch_size=4),
        Decoder("mean", 0.35),
    )
