"""One reader's predictions on one split, where intervals must come from resampling documents."""

from dataclasses import dataclass, replace
from functools import cached_property

from emocause.method.decoding import OFFERED_STRATEGIES, Decoder, Strategy
from emocause.method.metrics import Score
from study.cdmrc import scored
from study.cdmrc.configurations import HARMONIC
from study.cdmrc.fine_tuning import OneSplitRun
from study.cdmrc.reports.systems import loaded
from study.cdmrc.runs import TrainingRun
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, pooled_change, pooled_f1, pooled_rates


@dataclass(frozen=True)
class ScoredPart:
    documents: list[scored.ScoredDocument]
    decoder: Decoder

    @cached_property
    def counts(self) -> list[Score]:
        """Each document's correct, predicted and gold pairs."""
        return [scored.score([each], self.decoder).pair for each in self.documents]

    @property
    def f1(self) -> Estimate:
        return pooled_f1(zip(self._ids, self.counts, strict=True))

    def over(self, other: "ScoredPart") -> Estimate:
        if self._ids != other._ids:
            raise ValueError("a paired interval needs the same documents, in the same order")
        return pooled_change(self.counts, other.counts)

    def adjusted(self, strategy: Strategy) -> "ScoredPart":
        return replace(self, decoder=self.decoder.adjusted(strategy, None))

    def row(self, base: "ScoredPart | None" = None) -> dict[str, float]:
        """P, R and F1 and, unless it is its own `base`, the change in F1 from that."""
        row = pooled_rates(self._ids, self.counts)
        return row if base is None or base is self else row | self.over(base).as_level("change")

    def strategy_rows(self) -> list[dict[str, str | float]]:
        """A row to each strategy, with its change from harmonic."""
        decoded = {strategy: self.adjusted(strategy) for strategy in OFFERED_STRATEGIES}
        return [
            {"strategy": strategy, **each.row(decoded["harmonic"])}
            for strategy, each in decoded.items()
        ]

    @property
    def _ids(self) -> list[str]:
        return [each.id for each in self.documents]


def part_of(job: TrainingRun, part: str = "test") -> ScoredPart:
    (run,) = loaded([job])
    return ScoredPart(run.predictions[part], run.decoder)


def under_filters(job: OneSplitRun) -> dict[str, ScoredPart]:
    """The test part under each emotion filter, decoded by the paper's rule."""
    result = load_record(job).result
    test = scored.from_json(result["predictions"]["test"])
    return {
        name: ScoredPart(list(map(_without, test, stopped)), HARMONIC)
        for name, stopped in result["stopped"].items()
    }


def _without(document: scored.ScoredDocument, emotions: list[int]) -> scored.ScoredDocument:
    kept = [pair for pair in document.candidates if pair.emotion not in emotions]
    return replace(document, candidates=kept)
