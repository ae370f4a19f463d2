"""Our SVMs and random forest, on TF-IDF of words and word pairs."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from scipy.special import expit

from emocause.psan.detector import Verdict
from emocause.psan.message import Message
from study.psan.corpora import Parts
from study.psan.training import Judge, development_f1


def fit_classic(method: str, parts: Parts, seed: int) -> tuple[str, Judge]:
    """Of three settings, the best on development data: its name, and its model."""
    from sklearn.ensemble import RandomForestClassifier  # too slow an import for every notebook
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import SVC, LinearSVC

    forest = partial(RandomForestClassifier, random_state=seed)
    models = {
        "linear-svm": {f"C={c}": LinearSVC(C=c, random_state=seed) for c in (0.1, 1, 10)},
        "rbf-svm": {f"C={c}": SVC(C=c) for c in (1, 10, 100)},
        "forest": {f"leaf={size}": forest(min_samples_leaf=size) for size in (1, 2, 4)},
    }[method]
    features = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True)
    training = features.fit_transform(" ".join(each.message.tokens) for each in parts.training)

    def verdicts(model: Any, messages: Sequence[Message]) -> list[Verdict]:
        rows = features.transform(" ".join(each.tokens) for each in messages)
        if method == "forest":
            return [Verdict(score, []) for score in model.predict_proba(rows)[:, 1].tolist()]
        return [Verdict(score, []) for score in expit(model.decision_function(rows)).tolist()]

    gold = [each.causal for each in parts.training]
    judges = {name: partial(verdicts, each.fit(training, gold)) for name, each in models.items()}
    return max(judges.items(), key=lambda each: development_f1(each[1], parts.development))
