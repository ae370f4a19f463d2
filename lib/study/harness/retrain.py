"""Recomputing records into a new folder, and reporting how they differ from the committed ones."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from emocause.errors import EmocauseError
from study.harness.records import COMMITTED_RUNS, Job, load_record
from study.harness.slurm import Slurm, sweep_on_slurm
from study.harness.sweep import missing, sweep


def retrain(jobs: Sequence[Job], folder: Path, workers: int, slurm: Slurm | None = None) -> None:
    runs = folder / "runs"
    if runs.resolve() == COMMITTED_RUNS.resolve():
        raise EmocauseError("--into must be a new folder, not the one with the committed records")
    if not jobs:
        print("That notebook reads no records of this profile, so there is nothing to retrain.")
        return
    print(cost(missing(jobs, runs), len(jobs), workers), flush=True)
    if slurm:
        sweep_on_slurm(jobs, runs, workers, slurm)
    else:
        print("Ctrl-C stops; the same command resumes.", flush=True)
        sweep(jobs, runs, workers)
    table = differences(jobs, runs)
    table.to_csv(folder / "differences.csv", index=False)
    print(table.to_string(index=False, float_format="{:.4f}".format))
    print(f"The new records are in {runs}, and this table is {folder / 'differences.csv'}.")


def cost(wanted: Sequence[Job], total: int, workers: int) -> str:
    known = [job for job in wanted if job.path(COMMITTED_RUNS).exists()]
    lines = [f"Records to compute: {len(wanted)} of {total}."]
    if known:
        runs = [load_record(job, COMMITTED_RUNS).provenance for job in known]
        minutes = sum(run["wall_seconds"] * run["threads"] for run in runs) / 60
        workers = min(workers, len(known))
        lines.append(
            f"They took {minutes:.1f} core-minutes on {runs[0]['hardware']}: about "
            f"{minutes / workers:.1f} minutes, {workers} at a time. The first time, add a "
            "download of the encoders and one pass of them over each corpus (docs/results.md)."
        )
    if len(known) < len(wanted):
        lines.append(
            f"{len(wanted) - len(known)} have no recorded time. A run of the paper profile "
            "fine-tunes BERT for up to 20 epochs: use a GPU, as on a CPU each takes days."
        )
    return "\n".join(lines)


def differences(jobs: Sequence[Job], runs: Path) -> pd.DataFrame:
    rows = []
    for job in jobs:
        recorded = job.path(COMMITTED_RUNS).exists()
        old = job.headline(load_record(job, COMMITTED_RUNS).result) if recorded else {}
        for measure, value in job.headline(load_record(job, runs).result).items():
            rows.append((job.name, measure, old.get(measure, float("nan")), value))
    table = pd.DataFrame(rows, columns=["record", "measure", "committed", "retrained"])
    return table.assign(difference=table["retrained"] - table["committed"])
