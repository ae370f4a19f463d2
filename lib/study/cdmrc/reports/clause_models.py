"""The shipped clause models' tables, computed from records."""

import pandas as pd

from emocause.extractor import CLAUSE_MODELS
from emocause.method.metrics import Score
from emocause.text.document import LANGUAGES
from study.cdmrc.additions import improved_runs
from study.cdmrc.own_text import THRESHOLDS, OwnTextChecks, ThresholdTrade
from study.cdmrc.reports.systems import rates
from study.cdmrc.runs import SAMPLES, load_run
from study.cdmrc.scored import category_accuracy, score
from study.cdmrc.shipped import run_without_additions, shipped_run
from study.harness.records import load_record
from study.harness.uncertainty import pooled_change
from study.plan import LONG_TEXTS


def scores_table() -> pd.DataFrame:
    rows = []
    for language in LANGUAGES:
        run = load_run(shipped_run(language))
        for part in ("development", "test", SAMPLES):
            documents = run.predictions[part]
            scores = rates(score(documents, run.decoder))
            wanted = ("emotion F1", "cause F1", "pair P", "pair R", "pair F1")
            rows.append(
                {
                    "model": CLAUSE_MODELS[language],
                    "data": "model-labelled samples" if part == SAMPLES else f"split 1, {part}",
                    "documents": len(documents),
                    **{name: scores[name] for name in wanted},
                    "category accuracy": category_accuracy(documents, run.decoder),
                }
            )
    return pd.DataFrame(rows)


def prose_table() -> pd.DataFrame:
    rows = []
    for language in LANGUAGES:
        result = load_record(OwnTextChecks(language)).result
        scores = {f"F1, {name}": Score(**counts).f1 for name, counts in result["pairs"].items()}
        kept = {
            f"kept, {name}": Score(**n).recall for name, n in result["kept_in_long_text"].items()
        }
        rows.append({"model": CLAUSE_MODELS[language], **scores, **kept})
    return pd.DataFrame(rows)


def false_alarm_table() -> pd.DataFrame:
    rows = []
    for language in LANGUAGES:
        alarms = load_record(OwnTextChecks(language)).result["false_alarms"]
        for kind, each in alarms.items():
            rows.append(
                (
                    CLAUSE_MODELS[language],
                    kind,
                    each["texts"],
                    each["alarms"],
                    each["alarms"] / each["texts"],
                )
            )
    return pd.DataFrame(rows, columns=["model", "kind", "texts", "with a pair", "rate"])


def threshold_table() -> pd.DataFrame:
    """On development data: what a higher threshold does to F1 and to alarms on stretches."""
    columns = {"threshold": list(THRESHOLDS)}
    for language, model in CLAUSE_MODELS.items():
        result = load_record(ThresholdTrade(language)).result
        alarms = result["false_alarms"].values()
        columns[f"{model}, pair F1"] = [Score(**each).f1 for each in result["pairs"].values()]
        columns[f"{model}, alarm rate"] = [each["alarms"] / each["texts"] for each in alarms]
    return pd.DataFrame(columns)


def comparison_table() -> pd.DataFrame:
    """Beside the same recipe without the additions, and the benchmark model of the same split."""
    rows = []
    for language in LANGUAGES:
        jobs = shipped_run(language), run_without_additions(language), improved_runs(language)[0]
        runs = list(map(load_run, jobs))
        for part in ("development", "test"):
            shipped, plain, benchmark = (
                [score([each], run.decoder).pair for each in run.predictions[part]] for run in runs
            )
            gain = pooled_change(shipped, plain)
            rows.append(
                {
                    "model": CLAUSE_MODELS[language],
                    "part": part,
                    "pair F1": sum(shipped, Score()).f1,
                }
                | {"without the additions": sum(plain, Score()).f1}
                | gain.as_level("gain")
                | {"benchmark model": sum(benchmark, Score()).f1}
            )
    return pd.DataFrame(rows)


def long_text_table() -> pd.DataFrame:
    rows = []
    for job in LONG_TEXTS:
        record = load_record(job)
        rows.append(
            {
                "model": CLAUSE_MODELS[job.language],
                "characters": job.characters,
                "pairs": record.result["pairs"],
                "CPU seconds": round(record.result["seconds"]),
                "peak MB": record.provenance["peak_megabytes"],
                "threads": record.provenance["threads"],
                "hardware": record.provenance["hardware"],
            }
        )
    return pd.DataFrame(rows)
