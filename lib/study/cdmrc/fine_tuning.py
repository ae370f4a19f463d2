"""Fine-tuning the paper's Chinese encoder. A run takes a CPU hours, so these are on few splits."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from emocause.cdmrc.pair_model import PairModel
from study.cdmrc import configurations, scored
from study.cdmrc.audit.filters import FLAGS_FILE
from study.cdmrc.audit.runs import FilteredRun
from study.cdmrc.corpora import Split, load_ntusd, without_categories
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.runs import TrainingRun
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Outcome, load_record


@dataclass(frozen=True)
class OneSplitRun(FilteredRun):
    """Also notes whom each filter stops in each test document, for an interval over documents."""

    def compute(self, folder: Path) -> Outcome:
        outcome = super().compute(folder)
        return replace(outcome, result=self._with_stopped(outcome.result))

    def _with_stopped(self, result: dict[str, Any]) -> dict[str, Any]:
        test = scored.from_json(result["predictions"]["test"])
        proposed = [{pair.emotion for pair in document.candidates} for document in test]
        stopped = {
            name: [sorted(ours - clauses) for ours, clauses in zip(proposed, passed, strict=True)]
            for name, passed in self._passed.items()
        }
        return result | {"stopped": stopped}


@dataclass(frozen=True)
class PaperLossesRun(OneSplitRun):
    """Learns no categories, so that its loss is the paper's Equation 11 and nothing more."""

    scores_test_by_epoch = False  # only the audit reads those scores, and not this reader's

    def load_split(self) -> Split:
        split = super().load_split()
        return replace(split, training=without_categories(split.training))

    @property
    def schedule(self) -> str:
        full = configurations.paper("zh").training.epochs
        return f"{self.configuration.training.epochs} of the paper's {full} epochs"


@dataclass(frozen=True)
class UnsegmentedRun(PaperLossesRun):
    """Every token is in segment A, as in the paper's code. In its text the clauses take turns."""

    def new_model(self, split: Split) -> PairModel:
        model = super().new_model(split)
        model.settings = replace(model.settings, segments="all A")
        return model


@dataclass(frozen=True)
class FilteredRecord(OneSplitRun):
    """Trains nothing: it puts the filters to the test predictions that a benchmark run recorded."""

    @property
    def name(self) -> str:
        return f"filtered-{super().name}"

    def prepare(self) -> None:
        fetch(FLAGS_FILE)
        load_ntusd()
        self.load_split()

    def compute(self, folder: Path) -> Outcome:
        run = load_record(TrainingRun(self.configuration, self.benchmark, self.split))
        result = {"predictions": {"test": run.result["predictions"]["test"]}}
        hashes = run.provenance["data_hashes"] | hashes_of([FLAGS_FILE])
        return Outcome(self._with_stopped(result), hashes)


_ONE_EPOCH = configurations.paper_shortened(1)
_ONE_EPOCH = replace(_ONE_EPOCH, model=replace(_ONE_EPOCH.model, segments="alternating"))
SEGMENTED = PaperLossesRun(_ONE_EPOCH, "zh20", 1)
UNSEGMENTED = UnsegmentedRun(replace(_ONE_EPOCH, name="unsegmented-1"), "zh20", 1)
ONE_PASS_FINE_TUNED = [
    OneSplitRun(configurations.one_pass_fine_tuned(), "zh20", split) for split in range(1, 5)
]
ONE_PASS_FROZEN = benchmark_runs("zh20")[: len(ONE_PASS_FINE_TUNED)]
FROZEN_FILTERED = FilteredRecord(configurations.one_pass("zh"), "zh20", 1)


def paper_model() -> PaperLossesRun:
    """The run of the cross reader that the notebooks report."""
    return UNSEGMENTED
