"""A vector for a word whatever its context: GloVe's, or one made from an encoder's table."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from emocause.errors import EmocauseError, located
from emocause.nn.pretrained import Pretrained
from emocause.nn.tokens import Tokens


class ReducedTable:
    """The table's leading principal components, whitened. A word is the mean of its pieces."""

    def __init__(self, encoder: Pretrained, width: int) -> None:
        table = encoder.model(1).get_input_embeddings().weight.detach().cpu()
        table = table - table.mean(0)
        variances, axes = torch.linalg.eigh((table.T @ table).double() / len(table))
        axes = (axes / variances.abs().sqrt())[:, -width:].float()
        # An axis and its opposite are equally right; a saved model needs the same one every time.
        axes *= axes.gather(0, axes.abs().argmax(0, keepdim=True)).sign()
        self._table, self._tokenise, self.width = table @ axes, Tokens(encoder).ids, axes.shape[1]

    def __call__(self, words: Sequence[str]) -> Tensor:
        pieces = self._tokenise([f" {word}" for word in words])
        return torch.stack([self._table[ids].sum(0) / max(len(ids), 1) for ids in pieces])


class Glove:
    """A text file with a word and its numbers on each line. An unknown word is all zeros."""

    def __init__(self, path: Path) -> None:
        with located(path.name):
            self._vectors = _read_vectors(path)
        self.width = len(next(iter(self._vectors.values())))

    def __call__(self, words: Sequence[str]) -> Tensor:
        unknown = np.zeros(self.width, np.float32)
        return torch.from_numpy(np.stack([self._vectors.get(word, unknown) for word in words]))


def _read_vectors(path: Path) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    width = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                fields = line.encode().split()  # at ASCII blanks: other blanks are words in GloVe
                if not fields or (not width and len(fields) == 2):  # word2vec's count and width
                    continue
                width = width or len(fields) - 1
                with located(f"line {number}"):
                    vector = _vector(fields, width)
                word = b" ".join(fields[:-width]).decode()
                if word.islower() or word.lower() not in vectors:
                    vectors[word.lower()] = vector
    except (OSError, UnicodeError) as error:
        raise EmocauseError(f"cannot be read as UTF-8 text; is it unzipped? ({error})") from error
    if not vectors:
        raise EmocauseError("holds no vectors")
    return vectors


def _vector(fields: list[bytes], width: int) -> np.ndarray:
    expected = f"expected a word and then {width or 'its'} numbers, with spaces between them"
    try:
        vector = np.array(fields[-width:], np.float32)
    except ValueError as error:
        raise EmocauseError(expected) from error
    # A few of GloVe's words hold a space, but none of those ends in a decimal number.
    too_many = len(fields) > width + 1 and re.fullmatch(rb"-?\d+\.\d+", fields[-width - 1])
    if len(fields) <= width or too_many or not np.isfinite(vector).all():
        raise EmocauseError(expected)
    return vector
