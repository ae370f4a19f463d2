"""Time and peak memory of finding the themes of many causes, as a job."""

import random
import re
import time
from dataclasses import dataclass
from pathlib import Path

from emocause.reasons.summary import reasons
from emocause.result import Result, labelled_result
from emocause.text.document import Document, Finding
from study.everyday.sources import SOURCES, source_texts
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome

_SOURCES = ("nhs", "cesamard", "x-ci", "goemotions")
_LIKE_A_CAUSE = re.compile(r"\S+( \S+){1,6}")
_CAUSES_IN_A_TEXT = 2


@dataclass(frozen=True)
class ThemeCost(Job):
    """Short clauses drawn from answers and reviews stand for the causes, so no extractor runs."""

    causes: int

    @property
    def name(self) -> str:
        return f"reasons/cost-{self.causes:06d}"

    def compute(self, folder: Path) -> Outcome:
        results = self._results()
        reasons(results[:10])  # loads the model, outside the timing
        started = time.process_time()  # CPU time, which other jobs do not stretch
        found = reasons(results)
        seconds = round(time.process_time() - started, 1)
        wordings = {each.spans[0].text.lower() for result in results for each in result.findings}
        counts = {
            "wordings": len(wordings),
            "counted": sum(len(theme.findings) for theme in (*found.themes, *found.rest)),
        }
        files = [file.name for name in _SOURCES for file in SOURCES[name].files]
        return Outcome({"seconds": seconds, **counts}, hashes_of(files))

    def _results(self) -> list[Result]:
        clauses = [
            clause
            for name in _SOURCES
            for each in source_texts(name).values()
            if each.part == "training"
            for clause in map(str.strip, re.split(r"[.,;!?。，；！？\n]", each.text))
            if _LIKE_A_CAUSE.fullmatch(clause)
        ]
        source_texts.cache_clear()
        rng, results = random.Random(0), []
        for _ in range(self.causes // _CAUSES_IN_A_TEXT):
            document = Document.from_clauses("", rng.choices(clauses, k=_CAUSES_IN_A_TEXT))
            findings = [
                Finding(rng.choice(["anger", "happiness"]), None, clause.span)
                for clause in document.clauses
            ]
            results.append(labelled_result(document.with_findings(findings)))
        return results
