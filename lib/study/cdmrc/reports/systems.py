"""A system is a model's recorded predictions on some splits, and a way of decoding them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from emocause.errors import EmocauseError
from emocause.method.decoding import Decoder, Strategy
from emocause.method.metrics import Score, Scores
from study.cdmrc import scored
from study.cdmrc.ablations import at_paper_settings
from study.cdmrc.baselines.rules import RuleRuns
from study.cdmrc.configurations import HARMONIC, Configuration
from study.cdmrc.profiles import Profile, as_begun, benchmark_runs, folder_of
from study.cdmrc.runs import RecordedRun, TrainingRun, load_run, on_every_split
from study.cdmrc.scored import ScoredCandidate, ScoredDocument
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, over_splits, pooled_change, pooled_f1

PAPER_RULE, OUR_RULE = "the paper's rule", "our mean rule"

_load_run = cache(load_run)


def rates(scores: Scores) -> dict[str, float]:
    return {
        f"{task} {name}": value
        for task, each in vars(scores).items()
        for name, value in (("P", each.precision), ("R", each.recall), ("F1", each.f1))
    }


@dataclass(frozen=True, eq=False)
class System:
    splits: Sequence[Mapping[str, list[ScoredDocument]]]  # each split's parts, by name
    decoders: Sequence[Decoder]  # one to a split
    emotion_filter: scored.EmotionFilter | None = None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Test scores, a row to a split."""
        return pd.DataFrame(
            rates(scored.score(parts["test"], decoder, self.emotion_filter))
            for parts, decoder in zip(self.splits, self.decoders, strict=True)
        )

    @cached_property
    def counts(self) -> list[tuple[str, Score]]:
        """Each test document's id, with its correct, predicted and gold pairs."""
        return [
            (each.id, Score(sum(pair.correct for pair in pairs), len(pairs), len(each.gold_kinds)))
            for each, pairs in self.decoded()
        ]

    @property
    def f1(self) -> Estimate:
        """Its interval is over the splits or, if there is only one, over that one's documents."""
        return over_splits(self.scores["pair F1"]) if self.splits[1:] else pooled_f1(self.counts)

    def over(self, other: "System") -> Estimate:
        if self.splits[1:]:
            return over_splits(self.scores["pair F1"] - other.scores["pair F1"])
        ours, theirs = dict(self.counts), dict(other.counts)
        if ours.keys() != theirs.keys():
            raise ValueError("a paired interval needs the same documents")
        return pooled_change(list(ours.values()), [theirs[id] for id in ours])

    def row(self, base: "System | None" = None) -> dict[str, float]:
        """P, R and F1 and, unless it is its own `base`, the change in F1 from that."""
        row = {name: self.scores[f"pair {name}"].mean() for name in "PR"} | self.f1.as_level("F1")
        return row if base is None or base is self else row | self.over(base).as_change()

    def on(self, split: int, part: str = "test") -> "System":
        """One split alone, counted from 1. `part` is scored in place of the test part."""
        if not 1 <= split <= len(self.splits):
            raise EmocauseError(f"the splits are 1 to {len(self.splits)}, not {split}")
        parts = {**self.splits[split - 1], "test": self.splits[split - 1][part]}
        return replace(self, splits=[parts], decoders=[self.decoders[split - 1]])

    def decoded(self) -> Iterator[tuple[ScoredDocument, list[ScoredCandidate]]]:
        """Every test document, with the pairs that were chosen."""
        for parts, decoder in zip(self.splits, self.decoders, strict=True):
            for document in parts["test"]:
                yield document, decoder.decode(document.candidates, self.emotion_filter)

    def using(self, decoder: Decoder) -> "System":
        return replace(self, decoders=[decoder] * len(self.splits))

    def adjusted(self, strategy: Strategy, threshold: float | None = None) -> "System":
        """Under another strategy, at its usual threshold unless one is given."""
        return self.using(self.decoders[0].adjusted(strategy, threshold))

    def tuned(self) -> "System":
        """With the threshold that is best on each split's own development part."""
        return replace(self, decoders=[scored.tuned(each["development"]) for each in self.splits])

    def by_rule(self, rule: str) -> "System":
        """The paper's rule is harmonic or, with one direction, both of its turns above 0.5."""
        ours = self.decoders[0]
        if rule == OUR_RULE or ours.strategy != "mean":
            return self
        return self.using(HARMONIC if ours.directions == "both" else Decoder(ours.directions))

    def with_word_list(self) -> "System":
        return replace(self, emotion_filter=scored.word_list_filter)

    def only(self, wanted: Callable[[ScoredDocument], bool]) -> "System":
        kept = [{**parts, "test": list(filter(wanted, parts["test"]))} for parts in self.splits]
        return replace(self, splits=kept)


def loaded(jobs: Sequence[TrainingRun], profile: Profile = "laptop") -> list[RecordedRun]:
    folders = {job: folder_of(job, profile) for job in jobs}
    return [_load_run(as_begun(job, folder), folder) for job, folder in folders.items()]


def of_runs(jobs: Sequence[TrainingRun], profile: Profile = "laptop") -> System:
    runs = loaded(jobs, profile)
    return System([run.predictions for run in runs], [run.decoder for run in runs])


def headline(benchmark: str, profile: Profile = "laptop") -> System:
    """CD-MRC with nothing changed."""
    return of_runs(benchmark_runs(benchmark, profile), profile)


def of(variant: Configuration, profile: Profile = "laptop") -> System:
    """A variant from `study.cdmrc.ablations`, on the ten Chinese folds."""
    trained = at_paper_settings(variant) if profile == "paper" else variant
    return of_runs(on_every_split(trained, "zh10"), profile)


def of_rule(job: RuleRuns) -> System:
    splits = [
        {name: scored.from_json(table) for name, table in parts.items()}
        for parts in load_record(job).result["predictions"]
    ]
    return System(splits, [Decoder()] * len(splits)).tuned()


def by_split(systems: Mapping[Any, System], *names: str) -> pd.DataFrame:
    """A tidy frame of test scores, a row to a system and split. `names` head the keys' columns."""
    frames = {key: each.scores.rename(lambda row: row + 1) for key, each in systems.items()}
    tidy: pd.DataFrame = pd.concat(frames, names=[*(names or ["system"]), "split"])
    return tidy.reset_index()
