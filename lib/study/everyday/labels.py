"""Our model-labelled texts. Those of a public source are kept as a hash and offsets."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from emocause.text.build import build_document
from emocause.text.document import Document, Finding, Span
from study.cdmrc.runs import file_hash
from study.everyday.sources import SOURCES, nhs_questions, source_hashes, source_texts, text_hash

FOLDER = Path(__file__).parents[1] / "assets" / "labels"
WRITTEN = "written"  # in place of a source: the texts that were written for this project
_FILES = ("en", "zh", WRITTEN)

Use = Literal[
    "training",
    "uncertain",  # training texts that a first model was least sure of
    "development",
    "test",
    "second",  # test texts, labelled again without sight of the first labels
    "adaptation",  # of a test-only source, outside its test hashes
    "question development",  # survey answers that were labelled beside their questions
    "question test",
    "behaviour",  # written texts, many in close pairs, each pair on one side of the split
    "fresh test",  # written by kind of fault, without sight of the training texts
]


@dataclass(frozen=True)
class LabelledText:
    source: str
    sha256: str
    use: Use
    findings: tuple[Finding, ...]  # their spans have offsets, but no words
    language: str  # an ISO 639-1 code, or "mixed"
    kind: str | None = None  # of a written text
    written_text: str | None = None
    asked: str | bool = False  # a written text's question, or whether its source's was shown

    def words(self) -> str:
        """Its text, for which a public source must be fetched."""
        return self.written_text or source_texts(self.source)[self.sha256].text

    def question(self) -> str | None:
        return nhs_questions()[self.sha256] if self.asked is True else self.asked or None

    def document(self) -> Document:
        text = self.words()

        def filled(span: Span | None) -> Span | None:
            return span and Span.within(text, span.start, span.end)

        document = build_document(f"{self.source}/{self.sha256}", text, question=self.question())
        findings = [Finding(f.category, filled(f.cue), filled(f.cause)) for f in self.findings]
        return document.with_findings(findings)


def labelled_texts(language: str | None, *uses: Use) -> list[LabelledText]:
    """In one language or, for None, in all."""
    return [x for x in _read() if language in (None, x.language) and (x.use in uses or not uses)]


def label_hashes() -> dict[str, str]:
    """Of the label files, and of the sources that they point into."""
    ours = {f"labels/{name}.jsonl": file_hash(FOLDER / f"{name}.jsonl") for name in _FILES}
    return ours | source_hashes(SOURCES)


@cache
def _read() -> list[LabelledText]:
    return [
        LabelledText(
            line.get("source", WRITTEN),
            line.get("sha256") or text_hash(line.get("question", "") + line["text"]),
            line["part"],
            _findings(line),
            line.get("language", name),
            line.get("kind"),
            line.get("text"),
            line.get("question") or line.get("asked", False),
        )
        for name in _FILES
        for line in map(json.loads, (FOLDER / f"{name}.jsonl").read_bytes().splitlines())
    ]


def _findings(line: dict[str, Any]) -> tuple[Finding, ...]:
    def span(ends: list[int] | None) -> Span | None:
        return Span("", *ends) if ends else None

    return tuple(Finding(x["category"], span(x["cue"]), span(x["cause"])) for x in line["findings"])
