"""The shipped clause models' tables, computed from records."""

import pandas as pd

from emocause.extractor import CLAUSE_MODELS
from emocause.method.metrics import Score
from emocause.text.document import LANGUAGES
from study.cdmrc.own_text import OwnTextChecks
from study.cdmrc.reports.systems import rates
from study.cdmrc.runs import SAMPLES, load_run
from study.cdmrc.scored import category_accuracy, score
from study.cdmrc.shipped import shipped_run
from study.harness.records import load_record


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
    return pd.DataFrame(
        {"model": model, "kind": kind, "texts": x["texts"], "rate": x["alarms"] / x["texts"]}
        for language, model in CLAUSE_MODELS.items()
        for kind, x in load_record(OwnTextChecks(language)).result["false_alarms"].items()
    )
