"""A baseline: a clearly positive or negative clause is a cause of happiness or of anger."""

from collections.abc import Sequence
from typing import Any

from emocause.spans.calibration import chosen_threshold
from emocause.text.build import build_document
from emocause.text.document import Finding, Language
from study.everyday.labels import labelled_texts
from study.everyday.sources import held_out_hashes, source_texts

SST2 = (
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "714eb0fa89d2f80546fda750413ed43d93601a13",
)


def sentiment_findings(
    language: Language, texts: Sequence[str]
) -> tuple[list[list[Finding]], float]:
    """And the threshold that development texts choose. A score is the distance from neutral."""
    tuning = labelled_texts(language, "development")
    documents = [build_document("", text) for text in (*texts, *(x.words() for x in tuning))]
    clauses = sorted({text for each in documents for text in each.texts}, key=lambda t: (len(t), t))
    classify = {"en": _english, "zh": _chinese}[language]
    positive = dict(zip(clauses, classify(clauses), strict=True))
    found = [
        [
            Finding("happiness" if chance > 0.5 else "anger", None, each.span, abs(2 * chance - 1))
            for each in document.clauses
            for chance in [positive[each.text]]
        ]
        for document in documents
    ]
    return found[: len(texts)], chosen_threshold(found[len(texts) :], [x.findings for x in tuning])


def _english(clauses: list[str]) -> list[float]:
    from transformers import pipeline

    classify: Any = pipeline("text-classification", SST2[0], revision=SST2[1])
    verdicts = classify(clauses, batch_size=64, truncation=True)
    return [x["score"] if x["label"] == "POSITIVE" else 1 - x["score"] for x in verdicts]


def _chinese(clauses: list[str]) -> list[float]:
    """Logistic regression on runs of characters, learnt from the reviews' own ratings."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    barred = held_out_hashes("zh")
    reviews = [
        review
        for source in ("waimai", "shopping")
        for digest, review in source_texts(source).items()
        if digest not in barred
    ]
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), min_df=3)
    model = make_pipeline(features, LogisticRegression(solver="liblinear"))
    model.fit([each.text for each in reviews], [each.label == "1" for each in reviews])
    return list(map(float, model.predict_proba(clauses)[:, 1]))
