"""Phrases as vectors that lie close together when the phrases mean the same, in any language."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

if TYPE_CHECKING:
    from emocause.nn.backbone import FrozenBackbone
    from emocause.nn.encoder import Encoder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_CONTEXT_WEIGHT = 0.4  # beside 1 for the phrase's own words


def embed(phrases: Sequence[str], contexts: Sequence[str]) -> np.ndarray:
    """Unit vectors. One half is a phrase's meaning, and the other its words and its context's.

    Only the meaning takes a pass through the model, so the context costs next to nothing.
    """
    encoder = load_encoder(MODEL, REVISION)
    table = cast("FrozenBackbone", encoder.backbone).model().get_input_embeddings().weight.numpy()
    own, around = (
        unit(np.stack([table[ids].sum(0) for ids in encoder.tokens.ids(texts)]))
        for texts in (phrases, contexts)
    )
    return unit(np.hstack([meanings(encoder, phrases), unit(own + _CONTEXT_WEIGHT * around)]))


def meanings(encoder: "Encoder", phrases: Sequence[str]) -> np.ndarray:
    from emocause.nn.tokens import EncoderInput

    tokens, distinct = encoder.tokens, list(dict.fromkeys(phrases))
    inputs = [EncoderInput([tokens.start], [*ids, tokens.stop]) for ids in tokens.ids(distinct)]
    means = dict(zip(distinct, (states.mean(0) for states in encoder(inputs)), strict=True))
    return unit(np.stack([means[phrase].numpy() for phrase in phrases]))


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


@lru_cache(maxsize=1)
def load_encoder(name: str, revision: str) -> "Encoder":
    from emocause.nn.encoder import Encoder

    return Encoder(name, revision=revision)
