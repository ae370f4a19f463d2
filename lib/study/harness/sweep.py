"""Computing many records: one process and one core to a job; what is finished is kept."""

import multiprocessing
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import torch
from tqdm import tqdm

from emocause.errors import EmocauseError
from emocause.nn.devices import best_device
from study.harness.records import Job, load_record, make_record

MAX_DEFAULT_WORKERS = 4  # each may take 2 GB


def default_workers() -> int:
    """One for each core, or a single one for a GPU."""
    return min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS) if best_device().type == "cpu" else 1


def missing(jobs: Sequence[Job], folder: Path) -> list[Job]:
    """A record of other settings is refused."""
    return [job for job in jobs if not (job.path(folder).exists() and load_record(job, folder))]


def sweep(jobs: Sequence[Job], folder: Path, workers: int) -> None:
    """Make the records that `folder` lacks. One failure does not stop the others."""
    wanted = missing(jobs, folder)
    if not wanted:
        return
    # A fresh process to a job makes its peak memory its own; the server spares it the imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["study.plan"])
    failed = []
    for job in wanted:
        job.prepare()
    pool = ProcessPoolExecutor(workers, context, max_tasks_per_child=1)
    try:
        futures = {pool.submit(work, job, folder): job for job in wanted}
        for future in tqdm(as_completed(futures), "runs", len(futures), unit="run"):
            if error := future.exception():
                failed.append(futures[future].name)
                tqdm.write(f"{failed[-1]} failed: {error.__cause__ or error}", sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    if failed:
        raise failure(failed)


def failure(names: Sequence[str]) -> EmocauseError:
    return EmocauseError(f"these failed; the same command retries them: {', '.join(names)}")


def work(job: Job, folder: Path) -> None:
    torch.set_num_threads(1)
    make_record(job, folder)
