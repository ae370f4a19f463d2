"""Phrases as vectors that lie close together when the phrases mean the same, in any language."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from emocause.text.samples import typical_texts

if TYPE_CHECKING:
    from emocause.nn.encoder import Encoder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_CONTEXT_WEIGHT = 0.4  # beside 1 for the phrase's own words


def embed(phrases: Sequence[str], contexts: Sequence[str]) -> np.ndarray:
    """Unit vectors. One half is a phrase's meaning, and the other its words and its context's.

    Only the meaning takes a pass through the model, so the context costs next to nothing.
    """
    encoder = load_encoder(MODEL, REVISION)
    meant = meanings(encoder, phrases)
    own, around = (_word_sums(encoder, texts) for texts in (phrases, contexts))
    return unit(np.hstack([meant, unit(own + _CONTEXT_WEIGHT * around)]))


def _word_sums(encoder: "Encoder", texts: Sequence[str]) -> np.ndarray:
    import torch

    from emocause.nn.quick import RowsOnDisk

    rows = encoder.tokens.ids(texts)
    used = np.unique([0, *(id for ids in rows for id in ids)])
    table = RowsOnDisk(encoder.backbone.pretrained)(torch.from_numpy(used)).numpy()
    return unit(np.stack([table[used.searchsorted(ids)].sum(0) for ids in rows]))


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

    encoder = Encoder(name, revision=revision)
    encoder.quicken(encoder.tokens.ids([" ".join(typical_texts(None, whole=True))])[0])
    return encoder
