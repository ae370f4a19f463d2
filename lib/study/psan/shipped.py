"""The shipped detectors, measured on raw text as a user runs them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from emocause.explainer import SHIPPED_DETECTORS, Explainer, shares_of
from emocause.nn.saving import WEIGHTS
from study.cdmrc.runs import file_hash
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome
from study.psan.corpora import Labelled, facebook_messages, files_of, most_overlapping, news_parts
from study.psan.runs import f1_by_part
from study.psan.samples import MESSAGES, sample_messages


@dataclass(frozen=True)
class RawMessages(Job):
    """A model in the package, through `Explainer`, on a corpus's test messages and on ours."""

    model: str
    corpus: Literal["facebook", "news"] = "facebook"

    @property
    def name(self) -> str:
        return f"psan-shipped/{self.corpus}-{self.model}"

    def compute(self, folder: Path) -> Outcome:
        explainer = Explainer.load(self.model)
        test = news_parts()[-1] if self.corpus == "news" else facebook_messages("Test")
        parts = {"test": test, "samples": sample_messages()}
        found = {name: _explained(explainer, messages) for name, messages in parts.items()}
        used = {"weights": SHIPPED_DETECTORS / self.model / WEIGHTS, MESSAGES.name: MESSAGES}
        hashes = {name: file_hash(path) for name, path in used.items()}
        return Outcome({"predictions": found}, hashes_of(files_of(self.corpus)) | hashes)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return f1_by_part(result)


def _explained(explainer: Explainer, messages: list[Labelled]) -> dict[str, tuple[Any, ...]]:
    rows = []
    found = explainer.explain_many([each.text for each in messages])
    for (_, causal, span), each in zip(messages, found, strict=True):
        shares = shares_of(each)
        units = list(shares)
        picked = units.index(max(units, key=shares.__getitem__)) if units else None
        marked = most_overlapping(units, span) if span else None
        rows.append((round(each.score, 4), causal, len(units), picked, marked))
    names = ("score", "causal", "units", "picked", "marked")
    return dict(zip(names, zip(*rows, strict=True), strict=True))
