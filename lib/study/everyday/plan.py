"""The records behind the everyday models' figures."""

from typing import get_args

from emocause.text.document import LANGUAGES
from study.everyday.adaptation import Adaptation
from study.everyday.long_reading import JoinedPassages, LongReading
from study.everyday.readings import PEOPLES_LABELS, HeldOutReading, PeoplesReading, SystemName
from study.everyday.span_runs import ShippedSpanRun
from study.harness.records import Job

SYSTEMS: tuple[SystemName, ...] = get_args(SystemName)
LONG_READINGS = [
    *(LongReading("en", size) for size in (20_000, 200_000)),
    *(LongReading("zh", size) for size in (10_000, 100_000)),
]
ADAPTATIONS = [Adaptation(source, labels) for source in ("worry", "hotel") for labels in (50, 200)]


def everyday_jobs() -> list[Job]:
    jobs: list[Job] = [ShippedSpanRun()]
    for language in LANGUAGES:
        jobs += [JoinedPassages(language)]
        jobs += [HeldOutReading(system, language) for system in SYSTEMS]
    jobs += [PeoplesReading(system, source) for system in SYSTEMS for source in PEOPLES_LABELS]
    return [*jobs, *LONG_READINGS]
