"""Texts to which people gave topics. They are for scoring only."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pandas as pd

from study.everyday.sources import NHS_SURVEY, Part, part_by_hash, text_hash
from study.harness.downloads import fetch

_OATS = "RiTUAL-UH/OATS-ABSA/2089631462f06fc0d0ac07186fa65236e19784ce/data"
_M_ABSA = "swaggy66/M-ABSA/cb3121a91b23bde670762f1d7a57d3f5f0c6bbbb/data"
_NOT_TOPICS = ["Not assigned", "Labelling not possible", "Safeguarding concerns?"]


class TopicText(NamedTuple):
    part: Part
    text: str
    topics: list[str]
    question: str | None = None


def _nhs(path: Path) -> Iterator[TopicText]:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    marks = table.loc[:, "Not assigned":].drop(columns=_NOT_TOPICS).isin(["1", "1.0"])
    rows = zip(table["FFT answer"], marks.to_numpy(), table["FFT question"], strict=True)
    for text, marked, question in rows:
        yield TopicText(part_by_hash(text_hash(text)), text, list(marks.columns[marked]), question)


def _oats(path: Path) -> Iterator[TopicText]:
    """Topics are given by sentence. A review's sentences stay in one part."""
    for review in ElementTree.parse(path).iter("Review"):
        part = part_by_hash(text_hash(" ".join(each.text or "" for each in review.iter("text"))))
        for sentence in review.iter("sentence"):
            topics = [each.attrib["category"] for each in sentence.iter("Opinion")]
            yield TopicText(part, sentence.findtext("text", ""), topics)


def _m_absa(path: Path) -> Iterator[TopicText]:
    for line in path.read_text("utf-8").splitlines():
        text, _, opinions = line.partition("####")
        topics = re.findall(r"'([^']+)', '\w+'\]", opinions)  # targets' quotes are not escaped
        yield TopicText("test" if path.stem == "test" else "development", text, topics)


@dataclass(frozen=True)
class Corpus:
    title: str
    files: tuple[str, ...]
    read: Callable[[Path], Iterator[TopicText]]
    commonest: int | None = None  # the topics that are scored; if not given, those of 30 texts

    def part(self, part: Part) -> tuple[dict[str, str | None], dict[str, list[int]]]:
        """Its distinct texts with their questions, and the positions of each topic's texts."""
        rows = [x for name in self.files for x in self.read(fetch(name)) if x.part == part]
        questions = {x.text.strip(): x.question or None for x in reversed(rows) if x.text.strip()}
        position = {text: at for at, text in enumerate(questions)}
        topics = defaultdict(set)
        for row in rows:
            for topic in row.topics if row.text.strip() else ():
                topics[topic].add(position[row.text.strip()])
        names = sorted(topics, key=lambda name: (-len(topics[name]), name))
        scored = names[: self.commonest or sum(len(each) >= 30 for each in topics.values())]
        return questions, {name: sorted(topics[name]) for name in scored}


def _chinese(domain: str) -> tuple[str, ...]:
    return tuple(f"{_M_ABSA}/{domain}/zh/{part}.txt" for part in ("dev", "test"))


CORPORA = {
    "nhs": Corpus("NHS survey", (NHS_SURVEY,), _nhs, commonest=19),
    "courses": Corpus("OATS courses", (f"{_OATS}/coursera/quads/Coursera.xml",), _oats),
    "foods": Corpus("OATS foods", (f"{_OATS}/amazon_ff/quads/Amazon_FF.xml",), _oats),
    "restaurants": Corpus("M-ABSA restaurants, Chinese", _chinese("restaurant"), _m_absa),
    "phones": Corpus("M-ABSA phones, Chinese", _chinese("phone"), _m_absa),
}
