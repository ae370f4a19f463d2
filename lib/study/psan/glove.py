"""PSAN on the Facebook corpus with GloVe's vectors, as in the paper, from the user's file."""

from pathlib import Path
from statistics import mean

from emocause.psan.static_vectors import Glove
from study.cdmrc.runs import file_hash
from study.harness.records import COMMITTED_RUNS, load_record
from study.harness.sweep import sweep
from study.psan.configurations import PSAN
from study.psan.runs import repeated


def compare_with_glove(file: Path, folder: Path, workers: int) -> None:
    Glove(file)  # a bad file is refused once, and not by every worker
    with_glove = PSAN.changed(f"scaled-glove-{file_hash(file)[:8]}", glove=str(file.resolve()))
    runs = folder / "runs"
    sweep(repeated(with_glove), runs, workers)
    for title, each, home in ((file.name, with_glove, runs), ("default", PSAN, COMMITTED_RUNS)):
        scores = [job.headline(load_record(job, home).result)["test F1"] for job in repeated(each)]
        print(f"{title}: mean test F1 {mean(scores):.4f} ({min(scores):.4f} to {max(scores):.4f})")
    print(f"The new records are in {runs}.")
