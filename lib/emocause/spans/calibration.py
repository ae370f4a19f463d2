"""Making a score the probability that its finding is right, and choosing the threshold.

The turns' probabilities say that a span belongs to some finding, and hardly doubt its ends or its
side. A logistic regression on development texts weighs all three.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import torch
from torch.nn import functional

from emocause.method.decoding import Decoder
from emocause.spans.candidates import SpanCandidate
from emocause.spans.findings import decoded_findings
from emocause.spans.reader import SpanReader
from emocause.spans.scores import SpanScores, are_right, score_findings
from emocause.text.document import Document, Finding

LEAST_LABELS = 100  # with fewer, the choice would be mostly chance
THRESHOLDS = [step / 20 for step in range(1, 19)]
_EVERYTHING = Decoder("mean", 0.0)


def calibrated(reader: SpanReader, development: Sequence[Document], decoder: Decoder) -> Decoder:
    """Set the reader's calibration, and return the decoder that suits it."""
    labels = [each.labelled_findings() for each in development]
    if sum(map(len, labels)) < LEAST_LABELS:
        return decoder
    with reader.encoder.cached():
        evidence, right = [], []
        for each, gold, read in zip(development, labels, reader.predict(development), strict=True):
            pairs = _EVERYTHING.decode(read.candidates)
            evidence += [pair.evidence for pair in pairs if isinstance(pair, SpanCandidate)]
            right += are_right(decoded_findings(each.text, read, _EVERYTHING), gold)
        if not right:
            return decoder
        reader.settings = replace(reader.settings, calibration=_regression(evidence, right))
        predictions = zip(development, reader.predict(development), strict=True)
        found = [decoded_findings(each.text, read, _EVERYTHING) for each, read in predictions]
    return replace(decoder, threshold=chosen_threshold(found, labels))


def chosen_threshold(
    found: Sequence[Sequence[Finding]], labels: Sequence[Sequence[Finding]]
) -> float:
    """The best for cause F1 and for telling texts with a feeling from those without, together.

    Few texts have no feeling, so each threshold is judged with the two on either side of it.
    """

    def merit(threshold: float) -> float:
        kept = [[x for x in each if (x.score or 0) > threshold] for each in found]
        total = sum(map(score_findings, kept, labels), SpanScores())
        caught, alarms = (
            fmean(
                [bool(x) for x, gold in zip(kept, labels, strict=True) if bool(gold) == felt] or [0]
            )
            for felt in (True, False)
        )
        return total.cause.f1 + (caught - alarms) / 2

    merits = list(map(merit, THRESHOLDS))
    best = max(range(len(merits)), key=lambda at: fmean(merits[max(at - 2, 0) : at + 3]))
    return THRESHOLDS[best]


def _regression(evidence: Sequence[Sequence[float]], right: Sequence[bool]) -> tuple[float, ...]:
    given, truth = torch.tensor(evidence).double(), torch.tensor(right).double()
    weights = torch.zeros(given.shape[1], dtype=given.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        error = functional.binary_cross_entropy_with_logits(given @ weights, truth, reduction="sum")
        (total := error + weights @ weights / 2).backward()
        return total

    optimiser.step(loss)
    return tuple(round(each, 4) for each in weights.tolist())
