"""The settings behind the shipped models, which `emocause train` also starts from."""

from typing import NamedTuple

from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.method.decoding import Decoder
from emocause.text.document import Language
from emocause.text.languages import PROFILES


class Recipe(NamedTuple):
    model: ModelSettings
    training: TrainingSettings
    decoder: Decoder


# Chosen on development parts; docs/model-card.md says which.
RECIPES: dict[Language, Recipe] = {
    "zh": Recipe(
        ModelSettings(
            "zh", *PROFILES["zh"].encoder, layer=10, passage=24, short_passage=12, state_dropout=0.3
        ),
        TrainingSettings(epochs=5, keep="last", learning_rate=1e-3, adversarial=2.0, stretches=1.0),
        Decoder("mean", 0.45),
    ),
    "en": Recipe(
        ModelSettings(
            "en",
            *PROFILES["en"].encoder,
            layer=10,
            passage=16,
            short_passage=8,
            second_look=0.2,
            state_dropout=0.4,
        ),
        TrainingSettings(
            epochs=7, keep="last", learning_rate=1.5e-3, adversarial=1.0, stretches=0.25
        ),
        Decoder("mean", 0.35),
    ),
}
