"""Our SVMs and random forest, on TF-IDF of words and word pairs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from scipy.special import expit

from emocause.psan.detector import Verdict
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome
from study.psan.message_corpora import FOLDED, Example, files_of, load_parts
from study.psan.runs import SEEDS, f1_by_part, predictions
from study.psan.training import counted

Method = Literal["linear-svm", "rbf-svm", "forest"]


@dataclass(frozen=True)
class ClassicRun(Job):
    """Of three settings, it keeps the best on development data."""

    method: Method
    corpus: str
    seed: int

    @property
    def name(self) -> str:
        return f"psan-{self.corpus}/{self.method}-{self.seed}"

    def prepare(self) -> None:
        load_parts(self.corpus, self.seed, parse=True)

    def _candidates(self) -> dict[str, Any]:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.svm import SVC, LinearSVC

        if self.method == "linear-svm":
            return {f"C={c}": LinearSVC(C=c, random_state=self.seed) for c in (0.1, 1, 10)}
        if self.method == "rbf-svm":
            return {f"C={c}": SVC(C=c) for c in (1, 10, 100)}
        return {
            f"leaf={size}": RandomForestClassifier(min_samples_leaf=size, random_state=self.seed)
            for size in (1, 2, 4)
        }

    def compute(self, folder: Path) -> Outcome:
        from sklearn.feature_extraction.text import TfidfVectorizer  # too slow for every notebook

        parts = load_parts(self.corpus, self.seed, parse=True)
        features = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True)
        training = features.fit_transform(_texts(parts.training))

        def predicted(model: Any, examples: list[Example]) -> dict[str, list[Any]]:
            rows = features.transform(_texts(examples))
            voting = self.method == "forest"
            scores = (
                model.predict_proba(rows)[:, 1] if voting else expit(model.decision_function(rows))
            )
            return predictions([Verdict(float(score), []) for score in scores], examples)

        gold = [each.causal for each in parts.training]
        models = {name: each.fit(training, gold) for name, each in self._candidates().items()}
        tried = {name: predicted(each, parts.development) for name, each in models.items()}
        best = max(tried, key=lambda name: counted(tried[name]["score"], tried[name]["causal"]).f1)
        found = {"development": tried[best], "test": predicted(models[best], parts.test)}
        return Outcome({"chosen": best, "predictions": found}, hashes_of(files_of(self.corpus)))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


def classic_runs(method: Method, corpus: str) -> list[ClassicRun]:
    """An SVM comes out the same whatever the seed, so it runs once to a split."""
    repeated = method == "forest" or corpus == FOLDED
    return [ClassicRun(method, corpus, seed) for seed in (SEEDS if repeated else [1])]


def _texts(examples: list[Example]) -> list[str]:
    return [" ".join(each.message.tokens) for each in examples]
