"""The runs that make the shipped clause models."""

from emocause.cdmrc.recipes import RECIPES
from emocause.extractor import CLAUSE_MODELS
from emocause.text.document import Language
from study.cdmrc.configurations import Configuration
from study.cdmrc.runs import TrainingRun

SHIPPED_FROM: dict[Language, str] = {"zh": "zh20", "en": "en10"}


def shipped_run(language: Language) -> TrainingRun:
    home = f"lib/emocause/assets/models/{CLAUSE_MODELS[language]}"
    configuration = Configuration("shipped-2", *RECIPES[language], weights=home)
    return TrainingRun(configuration, SHIPPED_FROM[language], 1)
