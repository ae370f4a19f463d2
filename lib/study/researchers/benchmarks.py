"""A benchmark's splits, in memory or as files."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from emocause.errors import EmocauseError
from emocause.paths import atomically
from study.cdmrc import corpora

PARTS = ("training", "development", "test")


def split_numbers(benchmark: str) -> range:
    """From 1. The benchmarks are "en10", "zh10" and "zh20"; any other name is refused."""
    if benchmark not in corpora.BENCHMARKS:
        names = ", ".join(corpora.BENCHMARKS)
        raise EmocauseError(f"there is no benchmark {benchmark!r}; choose from {names}")
    return range(1, corpora.BENCHMARKS[benchmark].splits + 1)


def load_split(benchmark: str, split: int) -> corpora.Split:
    """Its `training`, `development` and `test` documents. The first call downloads the corpus."""
    split_numbers(benchmark)
    return corpora.load_split(benchmark, split)


def export_splits(benchmark: str, folder: str | os.PathLike[str]) -> None:
    """Write every split as JSON Lines: `01/training.jsonl`, `01/development.jsonl` and so on."""
    for number in split_numbers(benchmark):
        split, home = load_split(benchmark, number), Path(folder).expanduser() / f"{number:02d}"
        for part in PARTS:
            export_part(split, part, home / f"{part}.jsonl")


def export_part(split: corpora.Split, part: str, path: Path) -> None:
    with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for each in getattr(split, part):
            entry = {"id": each.id, "clauses": each.texts, "pairs": list(map(asdict, each.labels))}
            print(json.dumps(entry, ensure_ascii=False), file=file)
