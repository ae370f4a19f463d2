"""A benchmark's splits, in memory or as files."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from emocause.errors import EmocauseError
from emocause.paths import atomically
from study.cdmrc import corpora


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
        split = load_split(benchmark, number)
        for part in ("training", "development", "test"):
            path = Path(folder).expanduser() / f"{number:02d}" / f"{part}.jsonl"
            with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
                for each in getattr(split, part):
                    pairs = list(map(asdict, each.labels))
                    entry = {"id": each.id, "clauses": each.texts, "pairs": pairs}
                    print(json.dumps(entry, ensure_ascii=False), file=file)
