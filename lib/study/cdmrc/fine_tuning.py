"""Fine-tuning the paper's Chinese encoder. A run takes hours, so these are on one split."""

from dataclasses import dataclass, replace
from pathlib import Path

from study.cdmrc import configurations, scored
from study.cdmrc.audit.audited_runs import FilteredRun
from study.cdmrc.corpora import Split
from study.harness.records import Outcome


@dataclass(frozen=True)
class OneSplitRun(FilteredRun):
    """Also notes whom each filter stops in each test document, for an interval over documents."""

    def compute(self, folder: Path) -> Outcome:
        outcome = super().compute(folder)
        test = scored.from_json(outcome.result["predictions"]["test"])
        proposed = [{pair.emotion for pair in document.candidates} for document in test]
        stopped = {
            name: [sorted(ours - clauses) for ours, clauses in zip(proposed, passed, strict=True)]
            for name, passed in self._passed.items()
        }
        return replace(outcome, result=outcome.result | {"stopped": stopped})


@dataclass(frozen=True)
class PaperLossesRun(OneSplitRun):
    """Learns no categories, so that its loss is the paper's Equation 11 and nothing more."""

    def load_split(self) -> Split:
        split = super().load_split()
        training = [
            replace(each, labels=tuple(replace(label, category=None) for label in each.labels))
            for each in split.training
        ]
        return replace(split, training=training)


PAPER_MODEL = PaperLossesRun(configurations.paper_five_epochs(), "zh20", 1)
ONE_PASS_FINE_TUNED = [
    OneSplitRun(configurations.one_pass_fine_tuned(), "zh20", split) for split in range(1, 5)
]
