"""The records behind the shipped models' figures on everyday text."""

from emocause.extractor import AUTO
from emocause.text.document import Language
from study.everyday.long_reading import LongReading
from study.everyday.other_languages import ReviewReading
from study.everyday.readings import BASELINES, PeoplesReading, Reading
from study.everyday.sources import SOURCES
from study.everyday.span_runs import ShippedSpanRun

MODELS: dict[Language, list[str]] = {"en": [AUTO], "zh": [AUTO, "zh"]}  # `en` has auto's weights
_TRANSLATED = ("en", "ar", "de", "es", "fr", "hi", "id", "ja", "ko", "nl", "pt", "ru", "tr", "zh")

TESTS = [Reading(x, language) for language in MODELS for x in (*MODELS[language], *BASELINES)]
QUESTIONS = [Reading(AUTO, "en", "question test", asked) for asked in (True, False)]
WRITTEN_TESTS = [Reading(AUTO, None, "fresh test"), Reading(AUTO, None, "behaviour")]
CHINESE_FRESH_TEST = Reading("zh", "zh", "fresh test")
ADAPTATIONS = [Reading(AUTO, "en", adapted_to="worry")]
PEOPLES = [
    PeoplesReading(system, source, None if system in BASELINES else 1500)
    for source in ("goemotions", "nhs", "ewect-test")
    for system in (*MODELS[SOURCES[source].language], *BASELINES)
]
REVIEWS = [
    ReviewReading(AUTO, "M-ABSA", _TRANSLATED),
    ReviewReading("zh", "M-ABSA", ("zh",)),
    ReviewReading(AUTO, "XABSA", ("en", "es", "fr", "nl", "ru"), 150),
]
LONG_READINGS = [LongReading(AUTO, *each) for each in (("en", 20), ("en", 200), ("zh", 200))]
LONG_READINGS += [LongReading("en-novels", "en", 200)]
TRAININGS = [ShippedSpanRun(), ShippedSpanRun("zh", 1)]
EVERYDAY_JOBS = [
    *TRAININGS,
    *TESTS,
    *QUESTIONS,
    *WRITTEN_TESTS,
    CHINESE_FRESH_TEST,
    *PEOPLES,
    *REVIEWS,
]
