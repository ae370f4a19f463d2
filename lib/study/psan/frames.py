"""The detectors' records as tidy frames, for the notebooks to draw."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from emocause.errors import EmocauseError
from study.harness.records import Job, load_record
from study.psan.comparisons import CORPORA, compared
from study.psan.configurations import DetectorConfiguration
from study.psan.runs import five_runs
from study.psan.scores import Tested, precision, recall, tested

ALWAYS = "Always causal"


def on_facebook(configuration: DetectorConfiguration, part: str = "test") -> Tested:
    return tested(five_runs(configuration, "facebook"), part)


def always_causal(model: Tested) -> Tested:
    """What saying yes to every one of this model's messages would score."""
    return Tested(ALWAYS, [model.runs[0].assign(score=1.0)])


def models_on(corpus: str) -> dict[str, Tested]:
    if corpus not in CORPORA:
        raise EmocauseError(f"the corpus must be one of {', '.join(CORPORA)}, not {corpus!r}")
    found = {name: tested(jobs) for name, jobs in compared(corpus).items()}
    return found | {ALWAYS: always_causal(next(iter(found.values())))}


def by_model(models: Mapping[str, Tested]) -> pd.DataFrame:
    """A row to a model: its means over the runs, and the 95% interval of its F1."""
    return pd.DataFrame(
        {"model": name, "P": model.mean(precision), "R": model.mean(recall)}
        | model.level().as_level("F1")
        | {"SD over seeds": model.by_run().std(ddof=1) if len(model.runs) > 1 else np.nan}
        for name, model in models.items()
    )


def by_run(models: Mapping[str, Tested]) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": name, "seed": seed, "F1": f1}
        for name, model in models.items()
        for seed, f1 in enumerate(model.by_run(), 1)
    )


def by_epoch(runs: Mapping[str, Sequence[Job]]) -> pd.DataFrame:
    """A row to a model, seed and epoch. An SVM or a forest has no epochs, and so no rows."""
    return pd.DataFrame(
        {"model": name, "seed": seed, "epoch": number, "hardware": record.provenance["hardware"]}
        | epoch
        for name, jobs in runs.items()
        for seed, record in enumerate(map(load_record, jobs), 1)
        for number, epoch in enumerate(record.result.get("history", []), 1)
    )
