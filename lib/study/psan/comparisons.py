"""The runs of PSAN's reproduction, and of the shipped detectors."""

from itertools import product

from emocause.psan import DEFAULT_MODEL, MODELS
from study.harness.records import Job
from study.psan.configurations import ABLATIONS, BY_DEPTH, CANDIDATES, COMPARED
from study.psan.corpora import CORPORA
from study.psan.runs import DetectorRun, repeated
from study.psan.samples import SampleParses
from study.psan.shipped import RawMessages
from study.psan.timing import EpochTimes

CANDIDATE_RUNS = {name: DetectorRun(each, "facebook-raw", 1) for name, each in CANDIDATES.items()}


def reproduction_jobs() -> list[Job]:
    variants = product([*ABLATIONS.values(), *BY_DEPTH.values()], ["facebook"])
    chosen = [*product(COMPARED.values(), CORPORA), *variants]
    return [*(job for each in chosen for job in repeated(*each)), EpochTimes()]


def shipped_jobs() -> list[Job]:
    measured = [*map(RawMessages, MODELS), RawMessages(DEFAULT_MODEL, "news")]
    return [*CANDIDATE_RUNS.values(), *measured, SampleParses()]
