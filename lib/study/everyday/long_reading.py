"""A model on one long text: what each passage keeps there, and what the length costs."""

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


@dataclass(frozen=True)
class LongReading(Job):
    """Development texts, in the order of their hashes, are read alone and then as one text."""

    model: str
    language: Language
    passages: int

    @property
    def name(self) -> str:
        return f"everyday-long/{self.model}-{self.language}-{self.passages:03d}"

    def compute(self, folder: Path) -> Outcome:
        extractor, profile = Extractor.load(self.model), PROFILES[self.language]
        chosen = sorted(labelled_texts(self.language, "development"), key=lambda x: x.sha256)
        lines = [" ".join(each.words().split()) for each in chosen[: self.passages]]
        texts = [line if line[-1] in ".!?。！？" else line + profile.stop for line in lines]
        alone, result = extractor.extract_many(texts), {}
        for name, glue in {"as paragraphs": "\n\n", "run together": profile.space}.items():
            starts = accumulate((len(text) + len(glue) for text in texts[:-1]), initial=0)
            before = [f.moved(at) for x, at in zip(alone, starts, strict=True) for f in x.findings]
            started, long = time.process_time(), glue.join(texts)
            score = score_findings(extractor.extract(long).findings, before).cause
            result[name] = {
                "characters": len(long),
                "CPU seconds": round(time.process_time() - started, 1),
                "kept": score.recall,
                "new": 1 - score.precision,
            }
        return Outcome(result, weights_hash(self.model) | label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {f"kept, {name}": each["kept"] for name, each in result.items()}
