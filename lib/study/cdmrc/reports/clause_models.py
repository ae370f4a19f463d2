"""The shipped clause models' scores, computed from records."""

import pandas as pd

from emocause.extractor import CLAUSE_MODELS
from emocause.text.document import LANGUAGES
from study.cdmrc.reports.systems import rates
from study.cdmrc.runs import SAMPLES, load_run
from study.cdmrc.scored import category_accuracy, score
from study.cdmrc.shipped import shipped_run


def scores_table() -> pd.DataFrame:
    rows = []
    for language in LANGUAGES:
        run = load_run(shipped_run(language))
        for part in ("development", "test", SAMPLES):
            documents = run.predictions[part]
            scores = rates(score(documents, run.decoder))
            rows.append(
                {
                    "model": CLAUSE_MODELS[language],
                    "data": "model-labelled samples" if part == SAMPLES else f"split 1, {part}",
                    "documents": len(documents),
                    **{name: scores[name] for name in ("emotion F1", "cause F1", "pair F1")},
                    "category accuracy": category_accuracy(documents, run.decoder),
                }
            )
    return pd.DataFrame(rows)
