"""The everyday models on long text: what a passage keeps there, and what the length costs."""

import random
import time
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from emocause.extractor import Extractor
from emocause.spans.scores import score_findings
from emocause.text.document import Language
from emocause.text.languages import PROFILES
from study.everyday.labels import label_hashes, labelled_texts
from study.everyday.readings import weights_hash
from study.harness.records import Job, Outcome


def _passages(language: Language) -> list[str]:
    """The development texts in the order of their hashes, each on one line and ending in a stop."""
    stop, texts = PROFILES[language].stop, labelled_texts(language, "development")
    lines = [" ".join(each.words().split()) for each in sorted(texts, key=lambda x: x.sha256)]
    return [line if line[-1] in ".!?。！？" else line + stop for line in lines]


@dataclass(frozen=True)
class JoinedPassages(Job):
    """The share of the causes found in each text alone that are found when all are one text."""

    language: Language
    passages: int = 200

    @property
    def name(self) -> str:
        return f"everyday-long/{self.language}-joined"

    def compute(self, folder: Path) -> Outcome:
        extractor, texts = Extractor.load(self.language), _passages(self.language)[: self.passages]
        alone, result = extractor.extract_many(texts), dict[str, float]()
        for name, glue in (
            ("as paragraphs", "\n\n"),
            ("run together", PROFILES[self.language].space),
        ):
            starts = accumulate((len(text) + len(glue) for text in texts[:-1]), initial=0)
            before = [f.moved(at) for x, at in zip(alone, starts, strict=True) for f in x.findings]
            score = score_findings(extractor.extract(glue.join(texts)).findings, before).cause
            result |= {f"kept, {name}": score.recall, f"new, {name}": 1 - score.precision}
        return Outcome(result, weights_hash(self.language) | label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return result


@dataclass(frozen=True)
class LongReading(Job):
    """One document without a paragraph break. The record's provenance has its peak memory."""

    language: Language
    characters: int

    @property
    def name(self) -> str:
        return f"everyday-long/{self.language}-{self.characters:07d}"

    def compute(self, folder: Path) -> Outcome:
        texts, space = _passages(self.language), PROFILES[self.language].space
        # In a random order, since excerpts that came again would be encoded only once.
        drawn = random.Random(0).choices(texts, k=self.characters // 10)
        text = space.join(drawn)[: self.characters]
        extractor = Extractor.load(self.language)
        started = time.process_time()
        findings = len(extractor.extract(text).findings)
        result = {"seconds": round(time.process_time() - started, 1), "findings": findings}
        return Outcome(result, weights_hash(self.language))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return result
