"""Reviews in many languages, where people marked what is praised or blamed: the *targets*."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

from emocause.extractor import Extractor
from emocause.method.metrics import Score
from emocause.spans.scores import side
from emocause.text.document import Finding
from study.everyday.readings import weights_hash
from study.everyday.sources import text_hash
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Job, Outcome

_MABSA = "swaggy66/M-ABSA/cb3121a91b23bde670762f1d7a57d3f5f0c6bbbb/data"
_XABSA = "IsakZhang/XABSA/5265066c7b9c9ffeaa1bebac2cdcd61cea51754e/data/rest"
_TRIPLE = re.compile(r"""\[['"](.*?)['"], '[^']*', '(\w+)'\]""")  # a target's quotes are unescaped
_SIDES = {"pos": "happiness", "neg": "anger"}  # a neutral target has none


class Sentence(NamedTuple):
    text: str
    targets: set[tuple[str, str]]  # words and side; an implied target's words are not in the text

    def counts(self, found: Sequence[Finding]) -> list[int]:
        """Sides that are correct, found and labelled; targets that are found and labelled."""
        theirs = {its for _, its in self.targets}
        ours = {side(each.category) for each in found} & {*_SIDES.values()}
        caught = [
            any(x.cause and words in x.cause.text and side(x.category) == its for x in found)
            for words, its in self.targets
            if words in self.text
        ]
        return [len(ours & theirs), len(ours), len(theirs), sum(caught), len(caught)]


def _sentence(text: str, marked: Sequence[tuple[str, str]]) -> Sentence:
    return Sentence(text, {(words, _SIDES[x[:3]]) for words, x in marked if x[:3] in _SIDES})


def _sentences(name: str) -> Iterator[Sentence]:
    content = fetch(name).read_text("utf-8").strip()
    if name.startswith(_MABSA):
        for text, triples in (line.rsplit("####", 1) for line in content.split("\n")):
            yield _sentence(text, _TRIPLE.findall(triples))
    else:
        for block in content.split("\n\n"):
            tokens = [line.split("\t") for line in block.splitlines()]
            runs = groupby(tokens, lambda token: token[1].removeprefix("T-").lower())
            marked = [(" ".join(token[0] for token in run), tag) for tag, run in runs]
            # It does not mark implied targets, so a sentence with none may still praise or blame.
            if (sentence := _sentence(" ".join(token[0] for token in tokens), marked)).targets:
                yield sentence


@dataclass(frozen=True)
class ReviewReading(Job):
    """Of the first `sentences` in the order of their hashes; in M-ABSA, of the English ones'."""

    model: str
    corpus: Literal["M-ABSA", "XABSA"]
    languages: tuple[str, ...]
    sentences: int = 200
    part: Literal["dev", "test"] = "test"

    @property
    def name(self) -> str:
        return f"everyday-languages/{self.model}-{self.corpus.lower()}-{self.part}"

    def files(self, language: str) -> list[str]:
        if self.corpus == "XABSA":
            return [f"{_XABSA}/gold-{language}-{self.part}.txt"]
        return [f"{_MABSA}/{x}/{language}/{self.part}.txt" for x in ("restaurant", "phone")]

    def sample(self, language: str) -> list[Sentence]:
        own, ordering = (
            [sentence for name in self.files(each) for sentence in _sentences(name)]
            for each in (language, "en" if self.corpus == "M-ABSA" else language)
        )
        lines = sorted(zip(ordering, own, strict=True), key=lambda line: text_hash(line[0].text))
        return [sentence for _, sentence in lines[: self.sentences]]

    def compute(self, folder: Path) -> Outcome:
        extractor, result = Extractor.load(self.model), {}
        for language in self.languages:
            sample = self.sample(language)
            read = extractor.extract_many(each.text for each in sample)
            result[language] = [x.counts(y.findings) for x, y in zip(sample, read, strict=True)]
        files = [name for language in self.languages for name in self.files(language)]
        return Outcome(result, weights_hash(self.model) | hashes_of(files))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {
            f"side F1, {language}": sum((Score(*row[:3]) for row in rows), Score()).f1
            for language, rows in result.items()
        }
