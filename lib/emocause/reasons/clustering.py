"""New themes among the causes that have no subject. Each is a phrase, and those close to it."""

from collections.abc import Sequence

import numpy as np
import regex

from emocause.reasons.saved_themes import BETWEEN_ITEMS

CLOSE = 0.5  # the least cosine between a cause and the name of its new theme
SAMPLE = 4_000  # time and memory go by the square of this
_LONGEST = 60  # bytes: about ten words
_PERSONAL = regex.compile(r"[@＠]|://|(?<!\p{Latin})\d")
# What leans on words before it, or breaks off.
_FRAGMENT = regex.compile(
    r"(?i).{0,2}|(?:it|this|that|these|those|they|them|he|she|him|her|you|and|but)\b.*"
    r"|.*\b(?:a|an|the|of|to|for|with|as|and|but|or|my|your|is|was|very)"
)


def can_be_shown(phrase: str) -> bool:
    """Whether it is short and whole, and cannot hold an address or a telephone number."""
    unfit = _PERSONAL.search(phrase) or BETWEEN_ITEMS.search(phrase) or _FRAGMENT.fullmatch(phrase)
    return len(phrase.encode()) <= _LONGEST and not unfit


def central_phrases(phrases: Sequence[str], vectors: np.ndarray, smallest: int) -> list[int]:
    """Again and again, the phrase that is close to most of those that are left."""
    drawn = np.random.default_rng(0).permutation(len(phrases))[:SAMPLE].tolist()
    sample = vectors[drawn].astype(np.float32)
    cosines = sample @ sample.T
    cosines *= cosines >= CLOSE
    cosines[[at for at, place in enumerate(drawn) if not can_be_shown(phrases[place])]] = 0
    sizes, merits, chosen = np.count_nonzero(cosines, axis=1), cosines.sum(1), []
    while (sizes >= smallest).any():
        best = int(np.argmax(merits * (sizes >= smallest)))
        taken = np.flatnonzero(cosines[best])
        chosen.append(drawn[best])
        sizes -= np.count_nonzero(cosines[:, taken], axis=1)
        merits -= cosines[:, taken].sum(1)
        cosines[:, taken], sizes[taken] = 0, 0
    return chosen
