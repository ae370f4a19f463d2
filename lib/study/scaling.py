"""Time and peak memory of one long document, as a job."""

import random
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emocause.data.document import Language
from emocause.data.files import load_samples, sample_file
from emocause.extractor import Extractor
from study.records import Job, Outcome
from study.runs import file_hash


@dataclass(frozen=True)
class LongText(Job):
    """The sample documents, drawn at random as paragraphs. The record holds the peak memory."""

    language: Language
    characters: int

    @property
    def name(self) -> str:
        return f"long-text/{self.language}-{self.characters:07d}"

    def compute(self, folder: Path) -> Outcome:
        samples = [sample.text for sample in load_samples(self.language)]
        paragraphs = random.Random(0).choices(samples, k=self.characters // min(map(len, samples)))
        text = "\n\n".join(paragraphs)[: self.characters]
        extractor = Extractor.load(self.language)
        extractor.extract(samples[0])  # loads the encoder, outside the timing
        started = time.process_time()  # CPU time, which other jobs of a sweep do not stretch
        result = extractor.extract(text)
        seconds = round(time.process_time() - started, 1)
        counts = {"seconds": seconds, "clauses": len(result.clauses), "pairs": len(result.pairs)}
        return Outcome(counts, {f"samples/{self.language}": file_hash(sample_file(self.language))})

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return result
