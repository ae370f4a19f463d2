"""The benchmark's records as tidy frames and tables."""

from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

from emocause.extractor import CLAUSE_MODELS
from emocause.method.metrics import Score
from emocause.text.document import LANGUAGES
from study.harness.records import Record, load_record
from study.speed.against_paper import Fidelity, Timing
from study.speed.contenders import BARE, DEFAULT, PAPER
from study.speed.first_result import FirstResult
from study.speed.short_answers import ShortAnswers


def _machine(record: Record) -> dict[str, Any]:
    name = record.provenance["hardware"].removesuffix(" (cpu)").replace("(R)", "")
    return {"threads": record.provenance["threads"], "processor": name}


def rounds_frame(folder: Path | None = None) -> pd.DataFrame:
    """A row to a model and round of short answers."""
    rows = []
    for language in LANGUAGES:
        record = load_record(ShortAnswers(language), folder)
        for number, each in enumerate(record.result["rounds"], 1):
            rows += [
                {
                    "language": language,
                    "model": model,
                    "round": number,
                    "texts": each["texts"],
                    "CPU seconds": each["cpu_seconds"][model],
                    "texts a second": each["texts"] / each["cpu_seconds"][model],
                    "peak MB": peak,
                    "median characters": record.result["median_characters"],
                }
                | _machine(record)
                for model, peak in record.result["peak_megabytes"].items()
            ]
    return pd.DataFrame(rows)


def short_answers_table(rounds: pd.DataFrame) -> pd.DataFrame:
    seconds, rows = rounds.pivot_table("CPU seconds", "round", "model"), []
    for model, own in rounds.groupby("model", sort=False):
        first, spent = own.iloc[0], own["CPU seconds"].sum()
        reference = CLAUSE_MODELS[first["language"]]
        ratios = seconds[reference] / seconds[model]
        compared = {
            "times the clause model's": seconds[reference].sum() / spent,
            "range over rounds": f"{ratios.min():.2f} to {ratios.max():.2f}",
        }
        rows.append(
            {"model": model, "texts a second": own["texts"].sum() / spent}
            | (compared if model != reference else {})
            | first[["peak MB", "threads", "processor"]].to_dict()
        )
    return pd.DataFrame(rows)


def first_result_table(folder: Path | None = None) -> pd.DataFrame:
    """Medians over the starts."""
    rows = []
    for model in LANGUAGES:
        record = load_record(FirstResult(model), folder)
        imports, beyond = pd.DataFrame(record.result["cpu_seconds"])[["imports", "beyond"]].median()
        rows.append(
            {
                "model": model,
                "CPU seconds": imports + beyond,
                "in imports": imports,
                "beyond the imports": beyond,
                "share beyond": f"{beyond / (imports + beyond):.0%}",
            }
            | _machine(record)
        )
    return pd.DataFrame(rows)


def timing_table(folder: Path | None = None) -> pd.DataFrame:
    """A contender that was repeated counts with its median."""
    rows = []
    for language, model in CLAUSE_MODELS.items():
        record = load_record(Timing(language), folder)
        measured = record.result["rows"]
        seconds = {(row["scale"], row["contender"]): median(row["seconds"]) for row in measured}
        for row in measured:
            scale, name = row["scale"], row["contender"]
            overhead = 100 * (seconds[scale, name] / seconds[scale, BARE] - 1)
            rows.append(
                {
                    "model": model,
                    "documents": row["documents"],
                    "reading": name,
                    "documents a second": row["documents"] / seconds[scale, name],
                    "times the paper's": seconds[scale, PAPER] / seconds[scale, name],
                    "time over the bare pass, %": overhead if name == DEFAULT else None,
                    "peak MB": row["peak_megabytes"],
                    "processor": _machine(record)["processor"],
                }
            )
    return pd.DataFrame(rows)


def widget_table(folder: Path | None = None) -> pd.DataFrame:
    rows = []
    for language, model in CLAUSE_MODELS.items():
        record = load_record(Timing(language), folder)
        seconds = record.result["widget_seconds"]
        times = {"median seconds": median(seconds), "most seconds": max(seconds)}
        rows.append({"model": model, "paragraphs": len(seconds)} | times | _machine(record))
    return pd.DataFrame(rows)


def fidelity_table(folder: Path | None = None) -> pd.DataFrame:
    rows = []
    for language, model in CLAUSE_MODELS.items():
        for part, result in load_record(Fidelity(language), folder).result.items():
            exact, default = (Score(**result["pairs"][name]).f1 for name in ("float32", "default"))
            largest = result["largest_change_when_alone"]
            rows.append(
                {
                    "model": model,
                    "part": part,
                    "F1, float32": exact,
                    "F1, int8": default,
                    "change": default - exact,
                    "F1 of int8's pairs against float32's": Score(**result["agreement"]).f1,
                    "documents with other pairs when alone": result["changed_when_alone"],
                    "largest change of a score when alone": f"{largest:.0e}",
                }
            )
    return pd.DataFrame(rows)
