"""PSAN on the Facebook corpus with GloVe's vectors, as in the paper, from the user's file."""

from dataclasses import replace
from pathlib import Path
from statistics import mean

from emocause.psan.static_vectors import Glove
from study.cdmrc.runs import file_hash
from study.harness.records import COMMITTED_RUNS, load_record
from study.harness.sweep import sweep
from study.psan.configurations import PSAN, DetectorConfiguration
from study.psan.runs import five_runs


def compare_with_glove(file: Path, folder: Path, workers: int) -> None:
    Glove(file)  # a bad file is refused once, and not by every worker
    settings = replace(PSAN.settings, glove=str(file.resolve()))
    with_glove = DetectorConfiguration(f"scaled-glove-{file_hash(file)[:8]}", settings)
    runs = folder / "runs"
    sweep(five_runs(with_glove, "facebook"), runs, workers)
    for title, each, home in ((file.name, with_glove, runs), ("default", PSAN, COMMITTED_RUNS)):
        jobs = five_runs(each, "facebook")
        scores = [job.headline(load_record(job, home).result)["test F1"] for job in jobs]
        print(f"{title}: mean test F1 {mean(scores):.4f} ({min(scores):.4f} to {max(scores):.4f})")
    print(f"The new records are in {runs}.")
