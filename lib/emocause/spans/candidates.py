"""From the two turns' probabilities to the candidates that the paper's strategies decode."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from torch import Tensor

from emocause.method.decoding import FLOOR, Candidate, Prediction, Proposal
from emocause.method.queries import Directions
from emocause.nn.batching import map_batches
from emocause.spans.network import FirstTurn, SpanNetwork
from emocause.spans.scores import side
from emocause.spans.tagging import CAUSE_START, CUE_START, Run, likeliest_runs, tightened

PAIRS_PER_BATCH = 10_000


@dataclass(frozen=True)
class SpanCandidate(Candidate):
    evidence: tuple[float, ...] = ()  # what a calibration weighs
    probability: float | None = None  # that the finding is right, if the model is calibrated

    def score(self, directions: Directions = "both") -> float:
        return super().score(directions) if self.probability is None else self.probability


def span_predictions(
    network: SpanNetwork,
    turn: FirstTurn,
    places: Sequence[Sequence[tuple[int, int]]],
    categories: Sequence[str],
    calibration: Sequence[float],
    refine: bool,
) -> list[Prediction]:
    """`places` has the characters of each passage's words. Models of format 3 do not `refine`."""
    rows = turn.tags.tolist()
    runs = [_runs(row[: len(at)], at, refine) for row, at in zip(rows, places, strict=True)]
    tags = (turn.tags.exp() * turn.feeling.sigmoid()[:, None, None]).cpu()
    labels: Sequence[str | None] = categories or [None]
    sides = list(map(side, labels))
    same_side = turn.tags.new_tensor([[one == other for other in sides] for one in sides])

    def ask(numbers: list[int]) -> Iterator[Prediction]:
        answers = network.second_turn(turn.words[numbers], [runs[each] for each in numbers])
        counts = [len(runs[each]) for each in numbers]
        seconds = (answers.logits.sigmoid() * answers.mask).split(counts)
        votes = [each[0] for each in answers.categories.split(counts)]
        for number, second, vote in zip(numbers, seconds, votes, strict=True):
            spans, words = runs[number], places[number]
            lone = refine and len(spans) == 1
            first = [_first_probability(tags[number], run, lone) for run in spans]
            shares = (vote[:, None] + vote).softmax(-1)
            likeliest = shares.argmax(-1)
            sure = (shares * same_side[likeliest]).sum(-1).tolist()
            names = [[labels[at] for at in row] for row in likeliest.tolist()]
            whole = [_wholeness(rows[number], run, len(words)) for run in spans]
            pairs = [
                _weighed(x, spans[x.cause], whole[x.cause], sure[x.emotion][x.cause], calibration)
                for x in _candidates(spans, first, second.tolist(), names)
            ]
            yield Prediction(
                [value * run.is_cue for value, run in zip(first, spans, strict=True)],
                [value * (not run.is_cue) for value, run in zip(first, spans, strict=True)],
                [pair for pair in pairs if pair.score() >= FLOOR],
                [Proposal(words[x.first][0], words[x.stop - 1][1], x.is_cue) for x in spans],
            )

    asked = [number for number, each in enumerate(runs) if each]
    read = iter(map_batches(ask, asked, [len(runs[each]) ** 2 for each in asked], PAIRS_PER_BATCH))
    return [next(read) if each else Prediction(spans=[]) for each in runs]


def _runs(tags: list[list[float]], places: Sequence[tuple[int, int]], tighten: bool) -> list[Run]:
    """The likeliest, without blank words at either end."""
    kept = []
    for run in likeliest_runs(tags):
        first, stop, is_cue = tightened(run, tags) if tighten else run
        if worded := [at for at in range(first, stop) if places[at][0] < places[at][1]]:
            kept.append(Run(worded[0], worded[-1] + 1, is_cue))
    return kept


def _first_probability(tags: Tensor, run: Run, lone: bool) -> float:
    """That the passage has a finding, and that a word of this span has the span's role.

    A `lone` span is a finding in either role, so doubt about its role must not hide it.
    """
    start = CUE_START if run.is_cue else CAUSE_START
    roles = slice(CUE_START, None) if lone else slice(start, start + 2)
    return float(tags[run.first : run.stop, roles].sum(1).mean())


def _wholeness(tags: list[list[float]], run: Run, words: int) -> float:
    """The log probability that the span starts where it does, and has no start or gap inside."""
    start = CUE_START if run.is_cue else CAUSE_START
    inside = sum(word[start + 1] for word in tags[run.first + 1 : run.stop])
    goes_on = math.exp(tags[run.stop][start + 1]) if run.stop < words else 0.0
    return tags[run.first][start] + inside + math.log(max(1 - goes_on, 1e-4))


def _weighed(
    pair: Candidate, run: Run, whole: float, side_share: float, calibration: Sequence[float]
) -> SpanCandidate:
    score = min(pair.score(), 0.999)
    evidence = (
        1.0,
        math.log(score),
        math.log(1 - score),
        -math.sqrt(max(-whole, 0)),
        math.log(side_share),
        math.log(run.stop - run.first),
        float(run.is_cue),
    )
    logit = sum(x * weight for x, weight in zip(evidence, calibration, strict=False))
    probability = 1 / (1 + math.exp(-logit)) if calibration else None
    return SpanCandidate(**vars(pair), evidence=evidence, probability=probability)


def _candidates(
    spans: list[Run], first: list[float], second: list[list[float]], names: list[list[str | None]]
) -> list[Candidate]:
    """A cause keeps its likeliest answer, and a cue stands alone if that beats its causes."""
    # Whichever answer is right, the span belongs to a finding; the one that is kept gets the sum.
    answered = [min(sum(row), 1.0) for row in second]

    def alone(at: int) -> Candidate:
        turns = first[at], answered[at]
        return Candidate(at, at, *turns, *turns, names[at][at])

    found = []
    for cause in (at for at, span in enumerate(spans) if not span.is_cue):
        cue = max(range(len(spans)), key=lambda at: second[cause][at] * (at == cause or first[at]))
        turns = first[cue], second[cue][cause], first[cause], answered[cause]
        found.append(
            alone(cause) if cue == cause else Candidate(cue, cause, *turns, names[cue][cause])
        )
    for cue in (at for at, span in enumerate(spans) if span.is_cue):
        rivals = [pair.score() for pair in found if pair.emotion == cue]
        if first[cue] * second[cue][cue] >= max(rivals, default=0):
            found.append(alone(cue))
    return [pair for pair in found if pair.score() >= FLOOR]
