"""The benchmark's jobs: texts a second with peak memory, and the wait for a first result."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, Literal

import torch

from emocause.extractor import AUTO, MODEL_FOLDERS
from emocause.spans.scores import SpanScores, score_findings
from emocause.text.document import Document
from emocause.text.normalise import as_prose
from study.cdmrc.corpora import load_split
from study.everyday.readings import weights_hash
from study.everyday.sources import source_texts
from study.harness.records import ROOT, Job, Outcome, peak_megabytes
from study.speed.contenders import PAPER, Contender

Texts = Literal["English answers", "Chinese answers", "English paragraphs"]
SOURCES_OF = {
    "English answers": ("nhs", "cesamard", "x-ci", "goemotions"),
    "Chinese answers": ("waimai", "shopping", "ewect"),
}
MOST_CHARACTERS, WARM_UP, ROUNDS = 300, 4, 6


def texts_of(kind: Texts) -> tuple[list[str], list[Document]]:
    """Distinct development texts and, for the benchmark's paragraphs, their labelled clauses."""
    if kind == "English paragraphs":
        documents = list({x.texts: x for x in load_split("en10", 1).development}.values())
        return ["".join(as_prose(each.texts, "en")) for each in documents], documents
    by_source = [
        [
            each.text
            for _, each in sorted(source_texts(name).items())
            if each.part == "development" and len(each.text) <= MOST_CHARACTERS
        ]
        for name in SOURCES_OF[kind]
    ]
    return [text for group in zip(*by_source, strict=False) for text in group], []


@dataclass(frozen=True)
class Timing(Job):
    """In each round all the contenders read the same new texts, since a machine's speed drifts."""

    texts: Texts
    contenders: tuple[Contender, ...]
    texts_a_round: int = 64

    @property
    def name(self) -> str:
        return f"speed/{self.texts.lower().replace(' ', '-')}"

    def compute(self, folder: Path) -> Outcome:
        context, threads = multiprocessing.get_context("spawn"), torch.get_num_threads()
        with ExitStack() as stack:
            processes = {}
            for each in self.contenders:
                pool = ProcessPoolExecutor(1, context, torch.set_num_threads, (threads,))
                processes[each] = stack.enter_context(pool)
                # Started before the corpora are read, as a child inherits its parent's peak memory.
                pool.submit(peak_megabytes).result()
            texts, labelled = texts_of(self.texts)
            rounds: dict[Contender, list[Any]] = {each: [] for each in self.contenders}
            ends = [WARM_UP + number * self.texts_a_round for number in range(1 + ROUNDS)]
            for number, batch in enumerate(map(slice, [0, *ends], ends)):
                for each in self.contenders[:: -1 if number % 2 else 1]:
                    work = processes[each].submit(each.timed, texts[batch], labelled[batch])
                    rounds[each].append(work.result())
            peaks = [pool.submit(peak_megabytes).result() for pool in processes.values()]
        rounds = {each: its[1:] for each, its in rounds.items()}  # the first only warms up
        found = {x: [text for _, read in rounds[x] for text in read] for x in rounds}
        rows = []
        for each, peak in zip(self.contenders, peaks, strict=True):
            row = {"cpu_seconds": [seconds for seconds, _ in rounds[each]], "peak_megabytes": peak}
            if each.numbers == "int8" and (exact := found.get(Contender(each.model, "float32"))):
                same = sum(map(score_findings, found[each], exact), SpanScores())
                row["agreement"] = same.cause.f1
            rows.append(row)
        shipped = [weights_hash(x.model) for x in self.contenders if x.model in MODEL_FOLDERS]
        return Outcome({"contenders": rows}, {k: v for each in shipped for k, v in each.items()})

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {
            f"texts a second, {each.model} in {each.numbers}": (
                ROUNDS * self.texts_a_round / sum(row["cpu_seconds"])
            )
            for each, row in zip(self.contenders, result["contenders"], strict=True)
        }


@dataclass(frozen=True)
class FirstResult(Job):
    """`emocause extract` on one sentence, in a new process, with the encoder downloaded."""

    model: str

    @property
    def name(self) -> str:
        return f"speed/{self.model}-first-result"

    def compute(self, folder: Path) -> Outcome:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch) / "one.txt").write_text("I was cross, as the bus came late.")
            command = ["-m", "emocause", "extract", str(file), "--model", self.model]
            # The first start brings the files into the system's cache.
            _, *starts = (_cpu_seconds([*command, "--device", "cpu"]) for _ in range(4))
        return Outcome({"cpu_seconds": starts}, weights_hash(self.model))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {"CPU seconds": median(result["cpu_seconds"])}


def _cpu_seconds(arguments: list[str]) -> float:
    before, threads = os.times(), {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    subprocess.check_output(
        [sys.executable, *arguments], cwd=ROOT / "lib", env=os.environ | threads
    )
    return round(sum(os.times()[2:4]) - sum(before[2:4]), 2)  # the children's user and system time


EARLIER = "f93573d"  # the last commit whose `en` and `zh` each read one language
_INT8, _FLOAT32 = Contender(AUTO), Contender(AUTO, "float32")
_NOVELS = Contender("en-novels"), Contender("en-novels", "float32")
TIMINGS = [
    Timing("English answers", (_INT8, _FLOAT32, Contender(f"en@{EARLIER}"), _NOVELS[0])),
    Timing("Chinese answers", (_INT8, Contender(f"zh@{EARLIER}"), Contender("zh-news")), 24),
    Timing("English paragraphs", (_INT8, *_NOVELS, Contender(PAPER, "float32")), 4),
]
FIRST_RESULT = FirstResult(AUTO)
