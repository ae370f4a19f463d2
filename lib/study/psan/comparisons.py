"""The runs of PSAN's reproduction, and of the shipped detectors."""

from collections.abc import Sequence

from emocause.psan import MODELS
from study.harness.records import Job
from study.psan import configurations as named
from study.psan.classic_baselines import Method, classic_runs
from study.psan.runs import five_runs
from study.psan.samples import SampleParses
from study.psan.shipped_detectors import PARSER_FREE, CandidateRun, NewsSentences, RawMessages
from study.psan.timing import EpochTimes

CORPORA = {"facebook": "Facebook", "because": "BECauSE, open part", "news": "Causal News"}
CLASSIC: dict[str, Method] = {
    "Linear SVM": "linear-svm",
    "RBF SVM": "rbf-svm",
    "Random forest": "forest",
}
_NEURAL = {"PSAN": named.PSAN, "PSAN on the encoder": named.CONTEXTUAL} | named.BASELINES


def compared(corpus: str) -> dict[str, Sequence[Job]]:
    """The rows of the main table."""
    neural = {title: five_runs(each, corpus) for title, each in _NEURAL.items()}
    return {**neural, **{title: classic_runs(method, corpus) for title, method in CLASSIC.items()}}


def reproduction_jobs() -> list[Job]:
    groups = [runs for corpus in CORPORA for runs in compared(corpus).values()]
    variants = [*named.ABLATIONS.values(), *named.BY_DEPTH.values()]
    groups += [five_runs(each, "facebook") for each in variants]
    return [*dict.fromkeys(job for runs in groups for job in runs), EpochTimes()]


def shipped_jobs() -> list[Job]:
    candidates = map(CandidateRun, [*PARSER_FREE.values(), named.PSAN])
    return [*candidates, *map(RawMessages, MODELS), NewsSentences(), SampleParses()]
