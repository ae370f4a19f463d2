"""What each system finds in our labelled test texts, and in texts that people labelled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from emocause.extractor import CLAUSE_MODELS, SHIPPED_MODELS, Extractor, decoder_of
from emocause.nn.saving import WEIGHTS
from emocause.text.build import build_document
from emocause.text.document import Finding, Language
from study.cdmrc.runs import file_hash
from study.everyday.clause_sentiment import sentiment_findings
from study.everyday.labels import label_hashes, labelled_texts
from study.everyday.outcomes import chosen_threshold, judged, measures, to_rows
from study.everyday.sources import SOURCES, source_hashes, source_texts
from study.harness.records import Job, Outcome

SystemName = Literal["everyday", "clause model", "clause sentiment"]
PEOPLES_LABELS = ("goemotions", "nhs", "ewect-test")


def weights_hash(model: str) -> dict[str, str]:
    return {f"models/{model}": file_hash(SHIPPED_MODELS / model / WEIGHTS)}


def _read(
    system: SystemName, language: Language, texts: Sequence[str]
) -> tuple[list[list[Finding]], float, dict[str, str]]:
    """All the findings with their scores, the system's threshold, and its weights' hash."""
    if system == "clause sentiment":
        tuning = labelled_texts(language, "development")
        documents = [build_document("", text) for text in (*texts, *(x.words() for x in tuning))]
        findings = sentiment_findings(language, documents)
        rows = {x.sha256: to_rows(y) for x, y in zip(tuning, findings[len(texts) :], strict=True)}
        return findings[: len(texts)], chosen_threshold(tuning, rows), {}
    model = language if system == "everyday" else CLAUSE_MODELS[language]
    extractor = Extractor.load(model)
    results = extractor.extract_many(texts, threshold=0)
    return [each.findings for each in results], decoder_of(extractor).threshold, weights_hash(model)


@dataclass(frozen=True)
class HeldOutReading(Job):
    """The test part and the behaviour test, read as a user's texts are."""

    system: SystemName
    language: Language

    @property
    def name(self) -> str:
        return f"everyday-test/{self.system.replace(' ', '-')}-{self.language}"

    def compute(self, folder: Path) -> Outcome:
        texts = labelled_texts(self.language, "test", "behaviour")
        findings, threshold, hashes = _read(self.system, self.language, [x.words() for x in texts])
        found = {text.sha256: to_rows(each) for text, each in zip(texts, findings, strict=True)}
        result = {"threshold": threshold, "found": found}
        return Outcome(result, hashes | label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        texts = labelled_texts(self.language, "test")
        return measures(judged(texts, result["found"], result["threshold"]))


@dataclass(frozen=True)
class PeoplesReading(Job):
    """Counts of a source's own label beside the categories that a system finds in the text."""

    system: SystemName
    source: str

    @property
    def name(self) -> str:
        return f"everyday-people/{self.system.replace(' ', '-')}-{self.source}"

    def compute(self, folder: Path) -> Outcome:
        whole = self.source == "ewect-test"  # its makers' test file
        texts = source_texts(self.source).values()
        chosen = [each for each in texts if each.label and (whole or each.part == "test")]
        language = SOURCES[self.source].language
        findings, threshold, hashes = _read(self.system, language, [x.text for x in chosen])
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
