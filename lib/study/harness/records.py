"""Run records: the one mechanism for whatever needs a corpus or more than a minute.

A job is a frozen dataclass. Its record is gzipped JSON that holds the job's fields, how and where
it was computed, and its result. A record holds no corpus text.
"""

import gzip
import json
import os
import platform
import resource
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import torch

from emocause.errors import EmocauseError
from emocause.nn.devices import best_device
from emocause.paths import atomically
from study.harness.upgrade import former_name, upgraded_job

FORMAT_VERSION = 2
ROOT = Path(__file__).parents[3]
COMMITTED_RUNS = ROOT / "results" / "runs"
_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "OpenCC")


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    data_hashes: dict[str, str] = field(default_factory=dict)
    earlier_seconds: float = 0.0  # spent before the job was resumed


@dataclass(frozen=True)
class Experiment:
    """Named settings. One that has records is frozen: a change takes a new name."""

    name: str

    def changed(self, name: str, **changes: Any) -> Self:
        """A change is to a field of its own, or to every group of settings that has the field."""
        own = dict(changes)
        for key, group in vars(self).items():
            if is_dataclass(group) and not isinstance(group, type) and key not in changes:
                ours = {each: changes[each] for each in changes if each in vars(group)}
                own = {each: own[each] for each in own if each not in ours}
                own[key] = replace(group, **ours)
        return replace(self, name=name, **own)


@dataclass(frozen=True)
class Job(ABC):
    @property
    @abstractmethod
    def name(self) -> str:
        """`group/item`: the record's place under the runs folder."""

    @abstractmethod
    def compute(self, folder: Path) -> Outcome:
        """`folder` is where the record will go, for jobs that keep more than a record."""

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        """The few figures by which two records of this job are compared."""
        return {name: value for name, value in result.items() if isinstance(value, int | float)}

    def prepare(self) -> None:
        """Download and cache what jobs share, so that no two workers do it at once."""

    def path(self, folder: Path) -> Path:
        usual, former = (folder / f"{each}.json.gz" for each in (self.name, former_name(self.name)))
        return former if former.exists() and not usual.exists() else usual


@dataclass(frozen=True)
class Record:
    job: dict[str, Any]
    provenance: dict[str, Any]
    result: dict[str, Any]
    format_version: int = FORMAT_VERSION


def runs_folder() -> Path:
    return Path(os.environ.get("EMOCAUSE_RUNS") or COMMITTED_RUNS)


def folder_with(job: Job) -> Path:
    """The paper profile's notebooks also read committed records, which its folder may lack."""
    named = runs_folder()
    return COMMITTED_RUNS if (named / "paper").is_dir() and not job.path(named).exists() else named


def weights_folder(named: str | Path, runs: Path) -> Path:
    """Only a committed record's weights go to the folder that is named, from the clone's root."""
    committed = runs.resolve() == COMMITTED_RUNS.resolve()
    return ROOT / named if committed else runs / "models" / Path(named).name


def make_record(job: Job, folder: Path) -> None:
    commit, started = _commit(), time.perf_counter()
    outcome = job.compute(folder)
    provenance = {
        "commit": commit,
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "data_hashes": outcome.data_hashes,
        "hardware": hardware(),
        "threads": torch.get_num_threads(),
        "wall_seconds": round(outcome.earlier_seconds + time.perf_counter() - started, 1),
        "peak_megabytes": peak_megabytes(),
    }
    record = Record(asdict(job), provenance, outcome.result)
    text = json.dumps(asdict(record), ensure_ascii=False, separators=(",", ":"))
    with atomically(job.path(folder)) as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), mtime=0))


def read_record(path: Path) -> Record:
    content = json.loads(gzip.decompress(path.read_bytes()))
    if content["format_version"] > FORMAT_VERSION:
        raise EmocauseError(f"{path} was written by a newer emocause; upgrade to read it")
    return Record(**content)


def load_record(job: Job, folder: Path | None = None) -> Record:
    """Never computes: long training must not start by surprise."""
    path = job.path(folder or folder_with(job))
    if not path.exists():
        raise EmocauseError(
            f"no record of {job.name}; make it with: python -m study run {job.name}"
        )
    record = read_record(path)
    if record.format_version == 1:
        record = replace(record, job=upgraded_job(record.job, job.name, asdict(job)))
    if not _describes(record.job, job):
        raise EmocauseError(
            f"{path} was made with other settings. A recorded configuration is frozen: give the "
            "new settings a new name, or delete the record to compute it again."
        )
    return record


def _describes(stored: Any, current: Any) -> bool:
    """Equality, except that a setting newer than the record must have its class's former value."""
    if not is_dataclass(current):
        return bool(stored == json.loads(json.dumps(current)))
    if not isinstance(stored, dict):
        return False
    stored = getattr(current, "FORMER_VALUES", {}) | stored
    return all(
        each.name in stored and _describes(stored[each.name], getattr(current, each.name))
        for each in fields(current)
    )


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def hardware() -> str:
    device = best_device()
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()} ({device.type})"


def _commit() -> str:
    """The checkout's commit, marked "-dirty" if the code differs from it."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()

    try:
        changed = git("status", "--porcelain", "--", "lib/*.py")
        return git("rev-parse", "HEAD") + ("-dirty" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
