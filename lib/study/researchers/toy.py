"""The scores of notebook 10's toy system, recorded so that the notebook needs no corpus."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from emocause.method.metrics import Score, Scores
from study.harness.downloads import hashes_of
from study.harness.notebooks import sources
from study.harness.records import Job, Outcome, load_record
from study.researchers.benchmarks import load_split, split_numbers
from study.researchers.scoreboard import count_predictions, score_frame


def toy_source() -> str:
    """The notebook's own cell, so that the record is of the code that a reader sees."""
    import jupytext

    cells = jupytext.read(sources()["10"]).cells
    (source,) = (each.source for each in cells if "toy" in each.metadata.get("tags", []))
    return str(source)


def toy_hash() -> str:
    return hashlib.sha256(toy_source().encode()).hexdigest()


@dataclass(frozen=True)
class ToyRun(Job):
    benchmark: str

    @property
    def name(self) -> str:
        return f"toy/{self.benchmark}"

    def compute(self, folder: Path) -> Outcome:
        cell: dict[str, Any] = {}
        exec(toy_source(), cell)
        splits = {n: load_split(self.benchmark, n) for n in split_numbers(self.benchmark)}
        predictions = {n: cell["toy"](each.training, each.test) for n, each in splits.items()}
        counts = count_predictions(self.benchmark, predictions)
        hashes = hashes_of(file for each in splits.values() for file in each.files)
        return Outcome({"counts": list(map(asdict, counts.values()))}, hashes | {"toy": toy_hash()})

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {"test pair F1": fmean(Score(**each["pair"]).f1 for each in result["counts"])}


def recorded_toy_scores(benchmark: str) -> pd.DataFrame:
    scores = [
        Scores(**{task: Score(**counts) for task, counts in each.items()})
        for each in load_record(ToyRun(benchmark)).result["counts"]
    ]
    return score_frame(benchmark, "toy", dict(zip(split_numbers(benchmark), scores, strict=True)))
