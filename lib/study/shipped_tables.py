"""The shipped models' tables, computed from records."""

import pandas as pd

from emocause.cdmrc.metrics import Score
from emocause.data.document import LANGUAGES
from study.configurations import one_pass
from study.own_text import THRESHOLDS, OwnTextChecks, ThresholdTrade
from study.plan import LONG_TEXTS
from study.records import load_record
from study.runs import SAMPLES, TrainingRun, load_run
from study.scored import category_accuracy, score
from study.shipped import SHIPPED_FROM, shipped_run
from study.tables import rates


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
                    "model": language,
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
        rows.append({"model": language, **scores, **kept})
    return pd.DataFrame(rows)


def false_alarm_table() -> pd.DataFrame:
    rows = []
    for language in LANGUAGES:
        alarms = load_record(OwnTextChecks(language)).result["false_alarms"]
        for kind, each in alarms.items():
            rows.append(
                (language, kind, each["texts"], each["alarms"], each["alarms"] / each["texts"])
            )
    return pd.DataFrame(rows, columns=["model", "kind", "texts", "with a pair", "rate"])


def threshold_table() -> pd.DataFrame:
    """On development data: what a higher threshold does to F1 and to alarms on stretches."""
    columns = {"threshold": list(THRESHOLDS)}
    for language in LANGUAGES:
        result = load_record(ThresholdTrade(language)).result
        alarms = result["false_alarms"].values()
        columns[f"{language}, pair F1"] = [Score(**each).f1 for each in result["pairs"].values()]
        columns[f"{language}, alarm rate"] = [each["alarms"] / each["texts"] for each in alarms]
    return pd.DataFrame(columns)


def price_table() -> pd.DataFrame:
    """What learning to say "no pair" costs, against the benchmark model of the same split."""
    rows = []
    for language in LANGUAGES:
        jobs = TrainingRun(one_pass(language), SHIPPED_FROM[language], 1), shipped_run(language)
        runs = list(map(load_run, jobs))
        for part in ("development", "test"):
            before, after = (score(run.predictions[part], run.decoder).pair.f1 for run in runs)
            rows.append((language, part, before, after, after - before))
    columns = ["model", "part", "pair F1, benchmark model", "pair F1, shipped", "change"]
    return pd.DataFrame(rows, columns=columns)


def long_text_table() -> pd.DataFrame:
    rows = []
    for job in LONG_TEXTS:
        record = load_record(job)
        rows.append(
            {
                "model": job.language,
                "characters": job.characters,
                "pairs": record.result["pairs"],
                "CPU seconds": round(record.result["seconds"]),
                "peak MB": record.provenance["peak_megabytes"],
                "threads": record.provenance["threads"],
                "hardware": record.provenance["hardware"],
            }
        )
    return pd.DataFrame(rows)
