"""Vectors into clusters: average linkage on a bounded sample, then each to its nearest centre."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from emocause.reasons.embedding import unit

NO_CLUSTER = -1
SAMPLE = 4_000  # linkage takes time and memory by the square of this
_FEW = 30  # the mean of this many causes is trusted by half
_VECTORS_AT_ONCE = 4_096


@dataclass(frozen=True)
class Closeness:
    """How alike things must be, as cosines. Chosen on the NHS survey's development part."""

    centring: float = 0.85  # the share of the mean vector that is taken away
    link: float = 0.3  # between two clusters' members, on average, for them to be one
    merge: float = 0.35  # between two clusters' centres, for them to be one after all
    member: float = 0.3  # between a phrase and the centre of its cluster


CHOSEN = Closeness()


def cluster(
    vectors: np.ndarray, counts: np.ndarray, smallest: int, closeness: Closeness
) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's cluster, and its cosine to that cluster's centre.

    `counts` says how often each vector occurs. A cluster starts from `smallest` occurrences.
    """
    # What all causes share, such as being about food, says nothing of their theme.
    mean = closeness.centring * (counts.astype(vectors.dtype) @ vectors) / (counts.sum() + _FEW)
    drawn = np.repeat(np.arange(len(vectors)), counts * vectors.any(1))
    if len(drawn) > SAMPLE:
        drawn = np.random.default_rng(0).choice(drawn, SAMPLE, replace=False)
    sample = _centred(vectors[drawn], mean)

    linked = _link(sample, closeness.link)
    large = np.bincount(linked)[linked] >= smallest
    if not large.any():
        return np.full(len(vectors), NO_CLUSTER), np.zeros(len(vectors))
    linked = np.unique(linked[large], return_inverse=True)[1]
    merged = _link(unit(_sums(sample[large], linked)), closeness.merge)[linked]
    sums = _sums(sample[large], merged)

    nearest, fit = np.zeros(len(vectors), int), np.zeros(len(vectors))
    for start in range(0, len(vectors), _VECTORS_AT_ONCE):
        block = slice(start, start + _VECTORS_AT_ONCE)
        cosines = _centred(vectors[block], mean) @ unit(sums).T
        nearest[block], fit[block] = cosines.argmax(1), cosines.max(1)
    # Anything is close to a small cluster that it helped to make, so the others there judge it.
    stayed = nearest[drawn[large]] == merged
    own = sample[large][stayed]
    fit[drawn[large][stayed]] = (own * unit(sums[merged[stayed]] - own)).sum(1)
    return np.where(fit >= closeness.member, nearest, NO_CLUSTER), fit


def _centred(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """A vector of zeros stays so, and is then close to nothing."""
    return np.asarray(unit(vectors - mean) * vectors.any(1, keepdims=True))


def _link(vectors: np.ndarray, cosine: float) -> np.ndarray:
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    distances = squareform(1 - vectors @ vectors.T, checks=False).clip(0)
    return np.asarray(fcluster(linkage(distances, "average"), 1 - cosine, "distance") - 1)


def _sums(vectors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    sums = np.zeros((clusters.max(initial=-1) + 1, vectors.shape[1]), vectors.dtype)
    np.add.at(sums, clusters, vectors)
    return sums
