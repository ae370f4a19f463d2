"""The records behind the shipped models' figures on everyday text."""

from emocause.extractor import AUTO
from emocause.text.document import Language
from study.everyday.long_reading import LongReading
from study.everyday.other_languages import ReviewReading
from study.everyday.readings import BASELINES, PeoplesReading, Reading
from study.everyday.sources import SOURCES
from study.everyday.span_runs import ShippedSpanRun

MODELS: dict[Language, list[str]] = {"en": [AUTO], "zh": [AUTO]}  # those with weights of their own
_TRANSLATED = ("en", "ar", "de", "es", "fr", "hi", "id", "ja", "ko", "nl", "pt", "ru", "tr", "zh")

TESTS = [Reading(x, language) for language in MODELS for x in (*MODELS[language], *BASELINES)]
QUESTIONS = [Reading(AUTO, "en", "question test", asked) for asked in (True, False)]
WRITTEN_TESTS = [Reading(AUTO, None, "fresh test"), Reading(AUTO, None, "behaviour")]
ADAPTATIONS = [Reading(AUTO, SOURCES[x].language, adapted_to=x) for x in ("worry", "hotel")]
PEOPLES = [
    PeoplesReading(system, source)
    for source in ("goemotions", "nhs", "ewect-test")
    for system in (*MODELS[SOURCES[source].language], *BASELINES)
]
REVIEWS = [
    ReviewReading(AUTO, "M-ABSA", _TRANSLATED),
    ReviewReading(AUTO, "XABSA", ("en", "es", "fr", "nl", "ru")),
]
LONG_READINGS = [LongReading(AUTO, language, size) for language in MODELS for size in (40, 400)]
EVERYDAY_JOBS = [ShippedSpanRun(), *TESTS, *QUESTIONS, *WRITTEN_TESTS, *PEOPLES, *REVIEWS]
