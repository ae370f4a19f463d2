"""What a system finds in our labelled texts, and in texts that people labelled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from emocause.extractor import CLAUSE_MODELS, MODEL_FOLDERS, Extractor, model_of
from emocause.nn.saving import WEIGHTS
from emocause.text.document import Finding, Language
from study.cdmrc.runs import file_hash, use_fast_products
from study.everyday.clause_sentiment import sentiment_findings
from study.everyday.labels import LabelledText, Use, label_hashes, labelled_texts
from study.everyday.outcomes import judged, measures, to_rows
from study.everyday.sources import SOURCES, source_hashes, source_texts
from study.everyday.span_runs import trained
from study.harness.records import Job, Outcome

# A system is a shipped model's name, or one of these, which stand for one in each language.
CLAUSE_MODEL, CLAUSE_SENTIMENT = BASELINES = "clause model", "clause sentiment"
Read = tuple[list[list[Finding]], float, dict[str, str]]  # and the threshold, and weights' hash


def weights_hash(model: str) -> dict[str, str]:
    return {f"models/{model}": file_hash(MODEL_FOLDERS[model] / WEIGHTS)}


def _read(
    system: str,
    language: Language | None,
    texts: Sequence[str],
    questions: Sequence[str | None] | None = None,
    learnt: Sequence[LabelledText] = (),
) -> Read:
    """All the findings with their scores, whether or not they pass the threshold."""
    if language and system == CLAUSE_SENTIMENT:
        return *sentiment_findings(language, texts), {}
    model = CLAUSE_MODELS[language] if language and system == CLAUSE_MODEL else system
    if learnt:
        use_fast_products()
        with TemporaryDirectory() as folder:
            extractor = trained(
                (x.document() for x in learnt), None, start_from=model, output=folder
            )
    else:
        extractor = Extractor.load(model)
    results = extractor.extract_many(texts, question=questions, threshold=0)
    return [x.findings for x in results], model_of(extractor).decoder.threshold, weights_hash(model)


@dataclass(frozen=True)
class Reading(Job):
    """Of some of our labelled texts, which are read as a user's are."""

    system: str
    language: Language | None  # None: the texts of every language
    use: Use = "test"
    asked: bool = True  # whether a text that has a question is read with it
    adapted_to: str | None = None  # a source: `train` on its own labels first, and read only it

    FORMER_VALUES: ClassVar = {"use": "test", "asked": True, "adapted_to": None}

    @property
    def name(self) -> str:
        parts = self.system, self.adapted_to or self.language, None if self.asked else "unasked"
        return f"everyday-{self.use}/{'-'.join(filter(None, parts))}".replace(" ", "-")

    def texts(self, use: Use | None = None) -> list[LabelledText]:
        texts = labelled_texts(self.language, use or self.use)
        return [each for each in texts if self.adapted_to in (None, each.source)]

    def compute(self, folder: Path) -> Outcome:
        texts, learnt = self.texts(), self.texts("adaptation") if self.adapted_to else []
        words, questions = [x.words() for x in texts], [x.question() for x in texts]
        findings, threshold, hashes = _read(
            self.system, self.language, words, questions if self.asked else None, learnt
        )
        found = {text.sha256: to_rows(each) for text, each in zip(texts, findings, strict=True)}
        return Outcome({"threshold": threshold, "found": found}, hashes | label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return measures(judged(self.texts(), result["found"], result["threshold"]))


@dataclass(frozen=True)
class PeoplesReading(Job):
    """Counts of a source's own label beside the categories that a system finds in the text."""

    system: str
    source: str
    most: int | None = None  # texts, the first in the order of their hashes

    FORMER_VALUES: ClassVar = {"most": None}

    @property
    def name(self) -> str:
        return f"everyday-people/{self.system.replace(' ', '-')}-{self.source}"

    def compute(self, folder: Path) -> Outcome:
        source, texts = SOURCES[self.source], sorted(source_texts(self.source).items())
        tested = [x for _, x in texts if x.label and (source.test_only or x.part == "test")]
        chosen = tested[: self.most]
        findings, threshold, hashes = _read(self.system, source.language, [x.text for x in chosen])
        counts = Counter(
            (text.label, ",".join(_categories(found, threshold)))
            for text, found in zip(chosen, findings, strict=True)
        )
        rows = [[*key, count] for key, count in sorted(counts.items())]
        return Outcome({"counts": rows}, hashes | source_hashes([self.source]))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {"texts with a finding": sum(n for _, found, n in result["counts"] if found)}


def _categories(findings: list[Finding], threshold: float) -> list[str]:
    """The surest first."""
    surest = sorted(findings, key=lambda each: -(each.score or 0))
    return list(dict.fromkeys(str(f.category) for f in surest if (f.score or 0) > threshold))
