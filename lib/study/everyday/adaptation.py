"""What a few labels of a new kind of text buy, through the same `train` that users call."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emocause.result import labelled_result
from emocause.training import train
from study.everyday.labels import LabelledText, label_hashes, labelled_texts
from study.everyday.outcomes import judged, measures, to_rows
from study.everyday.readings import weights_hash
from study.everyday.sources import SOURCES
from study.harness.records import Job, Outcome


@dataclass(frozen=True)
class Adaptation(Job):
    """Its labels are of texts outside the source's test hashes, and serve nothing else."""

    source: str
    labels: int

    @property
    def name(self) -> str:
        return f"everyday-adapted/{self.source}-{self.labels:03d}"

    def test_texts(self) -> list[LabelledText]:
        texts = labelled_texts(SOURCES[self.source].language, "test")
        return [each for each in texts if each.source == self.source]

    def compute(self, folder: Path) -> Outcome:
        language, test = SOURCES[self.source].language, self.test_texts()
        chosen = [x for x in labelled_texts(language, "adaptation") if x.source == self.source]
        lines = [labelled_result(each.document()).to_dict() for each in chosen[: self.labels]]
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch) / "labels.jsonl"
            file.write_text("".join(json.dumps(line) + "\n" for line in lines))
            extractor = train(file, start_from=language, output=Path(scratch) / "model")
        results = extractor.extract_many([each.words() for each in test])
        found = {x.sha256: to_rows(y.findings) for x, y in zip(test, results, strict=True)}
        return Outcome({"found": found}, weights_hash(language) | label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return measures(judged(self.test_texts(), result["found"], 0))
