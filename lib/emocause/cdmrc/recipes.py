"""The settings behind the shipped models, which `emocause train` also starts from."""

from emocause.cdmrc.decoding import Decoder
from emocause.cdmrc.settings import ModelSettings, TrainingSettings
from emocause.data.document import Language

ENCODERS: dict[Language, tuple[str, str]] = {
    "zh": ("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea"),
    "en": ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
}
_PASSAGE: dict[Language, int] = {"zh": 24, "en": 16}
DECODER = Decoder("mean", 0.35)


def everyday_model(language: Language) -> ModelSettings:
    return ModelSettings(language, *ENCODERS[language], layer=10, passage=_PASSAGE[language])


def everyday_training() -> TrainingSettings:
    return TrainingSettings(epochs=4, batch_size=16, stretches=0.5)
