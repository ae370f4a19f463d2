"""Training runs that serve the audit."""

import random
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from emocause.method.metrics import Scores
from study.cdmrc import scored
from study.cdmrc.ablations import FULL, NO_KEYWORDS
from study.cdmrc.audit.filters import FLAGS_FILE, emotion_filters
from study.cdmrc.corpora import REBALANCED, Split, load_split
from study.cdmrc.runs import TrainingRun, on_every_split
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Outcome


@dataclass(frozen=True)
class FilteredRun(TrainingRun):
    """Also scores each epoch under every filter. Its kept predictions are unfiltered."""

    def prepare(self) -> None:
        super().prepare()
        fetch(FLAGS_FILE)

    @cached_property
    def _passed(self) -> dict[str, list[set[int]]]:
        """By filter, each test document's clauses that pass."""
        split = self.load_split()
        filters = emotion_filters(split.training)
        return {name: list(map(passed, split.test)) for name, passed in filters.items()}

    def audit_scores(self, test: list[scored.ScoredDocument]) -> dict[str, Scores]:
        scores = {}
        for name, passed in self._passed.items():
            kept = [
                replace(each, candidates=[p for p in each.candidates if p.emotion in clauses])
                for each, clauses in zip(test, passed, strict=True)
            ]
            for label, decoder in self.audited_decoders().items():
                scores[audit_key(label, name)] = scored.score(kept, decoder)
        return scores

    def compute(self, folder: Path) -> Outcome:
        outcome, test = super().compute(folder), self.load_split().test
        gold = [{label.emotion for label in document.labels} for document in test]
        counts = {
            name: {
                "clauses": sum(map(len, passed)),
                "emotions": sum(len(ours & true) for ours, true in zip(passed, gold, strict=True)),
            }
            for name, passed in self._passed.items()
        }
        hashes = outcome.data_hashes | hashes_of([FLAGS_FILE])
        return replace(outcome, result=outcome.result | {"passed": counts}, data_hashes=hashes)


def audit_key(decoder: str, emotion_filter: str) -> str:
    return decoder if emotion_filter == "none" else f"{decoder}/{emotion_filter}"


@dataclass(frozen=True)
class WholeFoldRun(FilteredRun):
    """The ten folds as published: nothing is set aside, and the test fold chooses the epoch."""

    def load_split(self) -> Split:
        split = super().load_split()
        return replace(split, training=split.training + split.development, development=split.test)


@dataclass(frozen=True)
class SizeMatchedRun(TrainingRun):
    """The ordinary folds, with only as many documents to learn from as a rebalanced fold has."""

    def load_split(self) -> Split:
        split, size = super().load_split(), len(load_split(REBALANCED, self.split).training)
        return replace(split, training=random.Random(self.split).sample(split.training, size))


NO_KEYWORD_RUNS = on_every_split(NO_KEYWORDS, "zh10", FilteredRun)
WHOLE_FOLD_RUNS = on_every_split(
    replace(NO_KEYWORDS, name="audit-whole-folds"), "zh10", WholeFoldRun
)
SIZE_MATCHED_RUNS = on_every_split(replace(FULL, name="size-matched"), "zh10", SizeMatchedRun)
REBALANCED_RUNS = on_every_split(FULL, REBALANCED)
