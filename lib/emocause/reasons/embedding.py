"""Phrases as vectors that lie close together when the phrases mean the same."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import regex
from tqdm import tqdm

from emocause.text.script import wrong_script

if TYPE_CHECKING:
    from emocause.nn.encoder import Encoder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISIONS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_STRAYS = 0.02  # so few phrases in another script are not worth a model five times the size
_PHRASES_AT_ONCE = 512
# Chinese characters, less those of grammar and of degree, which say nothing of the subject.
_TELLING = regex.compile(
    r"(?![的了是很太也都还就有点儿些个一不没非常特别超级挺真比较我们你他这那啊吧呢得着给在和又才最好"
    r"還點兒個沒別級較們這著給])\p{Han}"
)
_CHARACTERS_WEIGHT = 0.7  # beside 1 for the model's vector; chosen by reading takeaway reviews


def embed(phrases: Sequence[str], progress: bool = False) -> np.ndarray:
    """A unit vector for each phrase, or zeros for a stray one that the model cannot read."""
    foreign = np.array([wrong_script(phrase, "en") is not None for phrase in phrases])
    name = MULTILINGUAL if foreign.mean() > _STRAYS else ENGLISH
    encoder = _encoder(name)
    vectors = np.zeros((len(phrases), encoder.width), np.float32)
    # Phrases of one length waste nothing on padding.
    by_length = np.argsort([len(phrase) for phrase in phrases], kind="stable")
    with tqdm(desc="grouping", total=len(phrases), unit="cause", disable=not progress) as bar:
        for start in range(0, len(phrases), _PHRASES_AT_ONCE):
            places = by_length[start : start + _PHRASES_AT_ONCE]
            vectors[places] = unit(_mean_states(encoder, [phrases[at] for at in places]))
            bar.update(len(places))
    if name == ENGLISH:
        vectors[foreign] = 0
    else:
        add_characters(vectors, phrases)
    return vectors


def add_characters(vectors: np.ndarray, phrases: Sequence[str]) -> None:
    """Move phrases that share Chinese characters closer together, in place.

    By the model alone, "it was spilt" and "it smelt" are alike, as short complaints about food.
    Each character has a fixed random direction, and a rarer one counts for more.
    """
    uses = Counter(each for phrase in phrases for each in set(_TELLING.findall(phrase)))
    directions = {
        each: np.random.default_rng(ord(each)).standard_normal(vectors.shape[1], np.float32)
        * math.sqrt(math.log(1 + len(phrases) / count))
        for each, count in uses.items()
    }
    for vector, phrase in zip(vectors, phrases, strict=True):
        if own := [directions[each] for each in sorted(set(_TELLING.findall(phrase)))]:
            vector[:] = unit(vector + _CHARACTERS_WEIGHT * unit(np.sum(own, 0)))


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


@lru_cache(maxsize=1)
def _encoder(name: str) -> "Encoder":
    from emocause.nn.encoder import Encoder

    return Encoder(name, revision=_REVISIONS[name])


def _mean_states(encoder: "Encoder", phrases: Sequence[str]) -> np.ndarray:
    import torch

    from emocause.nn.tokens import EncoderInput

    tokens = encoder.tokens
    inputs = [EncoderInput([tokens.start], [*ids, tokens.stop]) for ids in tokens.ids(phrases)]
    with torch.inference_mode():
        return torch.stack([states.mean(0) for states in encoder(inputs)]).cpu().numpy()
