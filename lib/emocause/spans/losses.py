"""What the span network learns from a labelled passage: tags, and the answers to queries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from emocause.method.losses import answer_losses
from emocause.method.queries import Instance, Kind
from emocause.spans.network import FirstTurn, SpanNetwork
from emocause.spans.tagging import Run, likeliest_runs, tags_of
from emocause.text.document import Finding, Span

# A passage has many words and few spans, so the sum over its tags would drown the other losses.
TAG_WEIGHT = 0.3


class Link(NamedTuple):
    """A finding in words. A lone cue or cause is linked to itself."""

    emotion: Run
    cause: Run
    category: int | None


def links_of(
    findings: Iterable[Finding], places: Sequence[tuple[int, int]], categories: Sequence[str]
) -> list[Link]:
    """`places` are a passage's words. A finding keeps those of its spans that reach into it."""
    findings = list(findings)
    # A clause that is labelled as its own cause is a cue only if it also has another cause.
    cues = {each.cue for each in findings if each.cue != each.cause}

    def run(span: Span) -> Run | None:
        held = [
            at
            for at, (start, end) in enumerate(places)
            if max(start, span.start) < min(end, span.end)
        ]
        return Run(held[0], held[-1] + 1, span in cues) if held else None

    links = []
    for finding in findings:
        if runs := [each for each in map(run, finding.spans) if each]:
            category = categories.index(finding.category) if finding.category else None
            links.append(Link(runs[0], runs[-1], category))
    return links


def span_losses(network: SpanNetwork, turn: FirstTurn, links: Sequence[Sequence[Link]]) -> Tensor:
    """Sums over the batch: the dual loss of both turns, the consistent loss, the category loss."""
    counts = turn.mask.sum(1).tolist()
    labelled = [sorted({run for link in each for run in link[:2]}) for each in links]
    tags = [torch.tensor(tags_of(*each)) for each in zip(labelled, counts, strict=True)]
    truth = pad_sequence(tags, batch_first=True, padding_value=-100).to(turn.tags.device)
    felt = turn.feeling.new_tensor([bool(each) for each in links])
    first = TAG_WEIGHT * functional.nll_loss(
        turn.tags.flatten(0, 1), truth.flatten(), reduction="sum"
    ) + functional.binary_cross_entropy_with_logits(turn.feeling, felt, reduction="sum")

    asked, runs, instances, known = [], [], list[Instance](), []
    for number, row in enumerate(turn.tags.tolist()):
        spans, pairs = _as_proposed(
            likeliest_runs(row[: counts[number]]), labelled[number], links[number]
        )
        if spans:
            asked.append(number)
            runs.append(spans)
            known += [(len(instances), *pair) for pair in pairs if pair[2] is not None]
            instances += [_instance(at, span, pairs) for at, span in enumerate(spans)]
    nothing = first.new_zeros(())
    if not asked:
        return torch.stack([first, nothing, nothing])
    answers = network.second_turn(turn.words[asked], runs)
    dual, consistent = answer_losses(answers, instances)
    category = nothing
    if known:
        query, emotion, cause, right = torch.tensor(known, device=first.device).unbind(1)
        votes = answers.categories[query, emotion] + answers.categories[query, cause]
        category = functional.cross_entropy(votes, right, reduction="sum")
    return torch.stack([first + dual, consistent, category])


def _as_proposed(
    proposed: list[Run], labelled: list[Run], links: Sequence[Link]
) -> tuple[list[Run], list[tuple[int, int, int | None]]]:
    """The spans that the first turn proposed or wholly missed, and the links among them."""
    missed = [run for run in labelled if not any(run.shared(other) for other in proposed)]
    spans = sorted([*proposed, *missed])
    place = {run: at for run in labelled for at, span in enumerate(spans) if span.matches(run)}
    pairs = []
    for link in links:
        if ends := [place[run] for run in link[:2] if run in place]:
            pairs.append((ends[0], ends[-1], link.category))
    return spans, pairs


def _instance(at: int, span: Run, pairs: list[tuple[int, int, int | None]]) -> Instance:
    """A proposal that is in no finding makes a pseudo query, whose answer is "none"."""
    answers = {
        cause if emotion == at else emotion for emotion, cause, _ in pairs if at in (emotion, cause)
    }
    kind = Kind.CAUSE_OF_EMOTION if span.is_cue else Kind.EMOTION_OF_CAUSE
    return Instance(kind, at, frozenset(answers - {at} or answers), pseudo=not answers)
