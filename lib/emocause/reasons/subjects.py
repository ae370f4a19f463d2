"""The general list of subjects, and the linear layer that tells which one a cause is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from emocause.reasons import embedding
from emocause.reasons.theme import NO_SUBJECT
from emocause.text.document import Span

SHIPPED = Path(__file__).parents[1] / "assets" / "subjects.npz"
_SURE = 0.22  # the least probability that gives a cause its subject
_VERY_SURE, _TYPICAL = 0.8, 0.5  # a probability, and a cosine to one of the subject's anchors
_BEFORE, _AFTER = 60, 40  # bytes of context, which hold about as much in any script
# A cause can be a verdict alone, such as "dreadful". It is then read with what it is said of.
_SAID_OF = re.compile(r"(?i)(?:\b(?!and |but )[\w']+ ){1,4}(?:is|was|are|were) \Z")
_AT_ONCE = 512


class Cause(NamedTuple):
    """All that decides its subject."""

    phrase: str
    context: str

    @classmethod
    def alone(cls, phrase: str) -> "Cause":
        return cls.within(phrase, Span(phrase, 0, len(phrase)))

    @classmethod
    def within(cls, text: str, span: Span) -> "Cause":
        before = text[max(span.start - _BEFORE, 0) : span.start].encode()[-_BEFORE:]
        after = text[span.end : span.end + _AFTER].encode()[:_AFTER]
        context = (before + span.text.encode() + after).decode(errors="ignore")
        said_of = _SAID_OF.search(text, max(span.start - _BEFORE, 0), span.start)
        phrase = said_of[0] + span.text if said_of and span.text.count(" ") < 3 else span.text
        return cls(wording(phrase).lower(), wording(context).lower())


class Reading(NamedTuple):
    """Of some causes, each one's vector, its subject, and the probability of that."""

    vectors: np.ndarray
    subjects: list[str]
    sureness: np.ndarray


@dataclass(frozen=True)
class Subjects:
    names: np.ndarray
    centre: np.ndarray  # what all causes share, which says nothing of their subject
    weights: np.ndarray
    bias: np.ndarray
    anchors: np.ndarray  # for each subject, the vectors of its name and of its mean example
    tone: np.ndarray  # the direction from complaint to praise

    def read(self, causes: Sequence[Cause], progress: bool = False) -> Reading:
        vectors = np.zeros((len(causes), len(self.centre)), np.float16)
        best, sureness = np.zeros(len(causes), int), np.zeros(len(causes))
        # Phrases of one length waste nothing on padding, and a repeated one is read once.
        order = sorted(range(len(causes)), key=lambda at: (len(causes[at].phrase), causes[at]))
        with tqdm(desc="grouping", total=len(causes), unit="cause", disable=not progress) as bar:
            for start in range(0, len(causes), _AT_ONCE):
                places = order[start : start + _AT_ONCE]
                phrases, contexts = zip(*(causes[at] for at in places), strict=True)
                centred = embedding.embed(phrases, contexts) - self.centre
                chances = softmax(centred @ self.weights + self.bias, axis=1)
                vectors[places] = embedding.unit(centred)
                best[places], sureness[places] = chances.argmax(1), chances.max(1)
                bar.update(len(places))
        subjects = np.where(sureness >= _SURE, self.names.astype(object)[best], NO_SUBJECT)
        return Reading(vectors, subjects.tolist(), sureness)

    def stood_for(self, reading: Reading) -> str:
        """The subject that half of these phrases stand for, and are not just one case of."""
        votes = [
            subject
            for vector, subject, sureness in zip(*reading, strict=True)
            if sureness >= _VERY_SURE
            and (self.anchors[self.names == subject] @ vector).max() >= _TYPICAL
        ]
        return next((x for x in votes if 2 * votes.count(x) >= len(reading.subjects)), NO_SUBJECT)


@cache
def shipped_subjects() -> Subjects:
    with np.load(SHIPPED) as arrays:
        return Subjects(**arrays)


def wording(words: str) -> str:
    """On one line, without the marks around it."""
    return " ".join(words.split()).strip(" .,;:!。，；：！、")
