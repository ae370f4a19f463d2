"""From the two turns' probabilities to the candidates that the paper's strategies decode."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from emocause.cdmrc.pair_model import FLOOR
from emocause.method.decoding import Candidate, Prediction, Proposal
from emocause.nn.batching import map_batches
from emocause.spans.network import FirstTurn, SpanNetwork
from emocause.spans.tagging import CAUSE_START, CUE_START, Run, likeliest_runs

PAIRS_PER_BATCH = 10_000


def span_predictions(
    network: SpanNetwork,
    turn: FirstTurn,
    places: Sequence[Sequence[tuple[int, int]]],
    categories: Sequence[str],
) -> list[Prediction]:
    """`places` has the characters of each passage's words."""
    rows = zip(turn.tags.tolist(), places, strict=True)
    runs = [_trimmed(likeliest_runs(row[: len(words)]), words) for row, words in rows]
    tags = (turn.tags.exp() * turn.feeling.sigmoid()[:, None, None]).cpu()

    def ask(numbers: list[int]) -> Iterator[Prediction]:
        answers = network.second_turn(turn.words[numbers], [runs[each] for each in numbers])
        counts = [len(runs[each]) for each in numbers]
        seconds = (answers.logits.sigmoid() * answers.mask).split(counts)
        votes = [each[0] for each in answers.categories.split(counts)]
        for number, second, vote in zip(numbers, seconds, votes, strict=True):
            spans, words = runs[number], places[number]
            first = [_first_probability(tags[number], run) for run in spans]
            likeliest = (vote[:, None] + vote).argmax(-1).tolist()
            names = [[categories[at] if categories else None for at in row] for row in likeliest]
            yield Prediction(
                [value * run.is_cue for value, run in zip(first, spans, strict=True)],
                [value * (not run.is_cue) for value, run in zip(first, spans, strict=True)],
                _candidates(spans, first, second.tolist(), names),
                [Proposal(words[x.first][0], words[x.stop - 1][1], x.is_cue) for x in spans],
            )

    asked = [number for number, each in enumerate(runs) if each]
    read = iter(map_batches(ask, asked, [len(runs[each]) ** 2 for each in asked], PAIRS_PER_BATCH))
    return [next(read) if each else Prediction(spans=[]) for each in runs]


def _trimmed(runs: list[Run], places: Sequence[tuple[int, int]]) -> list[Run]:
    """Without blank words at either end."""
    kept = []
    for first, stop, is_cue in runs:
        if worded := [at for at in range(first, stop) if places[at][0] < places[at][1]]:
            kept.append(Run(worded[0], worded[-1] + 1, is_cue))
    return kept


def _first_probability(tags: Tensor, run: Run) -> float:
    """That the passage has a finding, and that a word of this span has the span's role."""
    start = CUE_START if run.is_cue else CAUSE_START
    return float(tags[run.first : run.stop, start : start + 2].sum(1).mean())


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
