"""The benchmark's records as tidy frames."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from study.harness.records import load_record
from study.speed.timing import Timing


def rounds_frame(jobs: Iterable[Timing], folder: Path | None = None) -> pd.DataFrame:
    """A row to each contender and round."""
    return pd.DataFrame(
        {"texts": job.texts, "model": each.model, "numbers": each.numbers, "round": number}
        | {"read": job.texts_a_round, "CPU seconds": seconds, "peak MB": row["peak_megabytes"]}
        | {"same causes as float32": row.get("agreement", float("nan"))}
        | {"processor": record.provenance["hardware"].removesuffix(" (cpu)").replace("(R)", "")}
        for job in jobs
        for record in [load_record(job, folder)]
        for each, row in zip(job.contenders, record.result["contenders"], strict=True)
        for number, seconds in enumerate(row["cpu_seconds"], 1)
    )


def speed_table(rounds: pd.DataFrame) -> pd.DataFrame:
    """A row to each contender, which is rated over all its rounds together."""
    groups = rounds.groupby(["texts", "model", "numbers"], sort=False)
    table = groups[["peak MB", "same causes as float32", "processor"]].first()
    table.insert(0, "texts a second", groups["read"].sum() / groups["CPU seconds"].sum())
    return table.reset_index()
