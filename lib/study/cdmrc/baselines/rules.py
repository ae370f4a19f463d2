"""Two baselines without a network, and their records."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.passages import Clauses
from emocause.method.decoding import FLOOR, Candidate, Decoder
from emocause.text.document import Document, Language
from study.cdmrc import scored
from study.cdmrc.baselines.base import scored_pair
from study.cdmrc.corpora import ALL_BENCHMARKS, load_split
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome

RuleName = Literal["keyword-and-offset", "position-only"]
Rule = Callable[[Clauses], list[Candidate]]
TENTHS = 10


def _offsets(training: Sequence[Document]) -> Counter[int]:
    return Counter(label.cause - label.emotion for each in training for label in each.labels)


def keyword_and_offset(training: Sequence[Document], language: Language) -> Rule:
    """A clause with a known keyword, scored by its precision, and the commonest offset from it."""
    keywords, offsets = Keywords(language), _offsets(training)
    keywords.learn(training)

    def rule(clauses: Clauses) -> list[Candidate]:
        return [
            scored_pair(at, max(range(len(clauses)), key=lambda c: offsets[c - at]), precision)
            for at, (_, precision, _) in enumerate(keywords.features(clauses))
            if precision >= FLOOR
        ]

    return rule


def position_only(training: Sequence[Document]) -> Rule:
    """The likeliest pair by the emotion's tenth of the document and the offset. Reads no text."""
    offsets = _offsets(training)
    clauses_at = Counter(
        TENTHS * at // len(each.clauses) for each in training for at in range(len(each.clauses))
    )
    pairs_at = Counter(
        TENTHS * label.emotion // len(each.clauses) for each in training for label in each.labels
    )

    def rule(clauses: Clauses) -> list[Candidate]:
        def likelihood(pair: tuple[int, ...]) -> float:
            tenth = TENTHS * pair[0] // len(clauses)
            return pairs_at[tenth] / (clauses_at[tenth] + 1) * offsets[pair[1] - pair[0]]

        emotion, cause = max(product(range(len(clauses)), repeat=2), key=likelihood)
        return [scored_pair(emotion, cause, 1.0)]

    return rule


@dataclass(frozen=True)
class RuleRuns(Job):
    """One rule on every split of a benchmark."""

    rule: RuleName
    benchmark: str

    @property
    def name(self) -> str:
        return f"{self.rule}/{self.benchmark}"

    def compute(self, folder: Path) -> Outcome:
        benchmark, predictions, files = ALL_BENCHMARKS[self.benchmark], [], []
        for number in range(1, benchmark.splits + 1):
            split = load_split(self.benchmark, number)
            if self.rule == "position-only":
                rule = position_only(split.training)
            else:
                rule = keyword_and_offset(split.training, benchmark.language)
            found = {}
            for name, part in (("development", split.development), ("test", split.test)):
                found[name] = scored.to_json(scored.marked(part, [rule(d.texts) for d in part]))
            predictions.append(found)
            files += split.files
        return Outcome({"predictions": predictions}, hashes_of(files))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        tests = [scored.from_json(each["test"]) for each in result["predictions"]]
        decoder = Decoder(always_best=True)
        return {"test pair F1": fmean(scored.score(each, decoder).pair.f1 for each in tests)}
