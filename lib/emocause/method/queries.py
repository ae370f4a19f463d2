"""The four queries of section 3.3, their six template styles, and their training answers."""

import random
from enum import IntEnum
from typing import Literal, NamedTuple

from emocause.text.document import Document, Language

Style = Literal["find", "which", "where", "phrase", "no-target", "only-target"]
Direction = Literal["e-c", "c-e"]
Directions = Literal["both", "e-c", "c-e"]


class Kind(IntEnum):
    EMOTION = 0
    CAUSE = 1
    CAUSE_OF_EMOTION = 2
    EMOTION_OF_CAUSE = 3


TURNS: dict[Direction, tuple[Kind, Kind]] = {
    "e-c": (Kind.EMOTION, Kind.CAUSE_OF_EMOTION),
    "c-e": (Kind.CAUSE, Kind.EMOTION_OF_CAUSE),
}


def each_direction(directions: Directions) -> list[Direction]:
    return list(TURNS) if directions == "both" else [directions]


class Query(NamedTuple):
    document: int  # its place in the batch
    kind: Kind
    target: int | None = None  # the clause that a second-turn query is about


def _english(opening: str) -> tuple[str, ...]:
    return (
        f"{opening} the emotion clauses",
        f"{opening} the cause clauses",
        f"{opening} cause clauses given the emotion clause {{}}",
        f"{opening} emotion clauses given the cause clause {{}}",
    )


# In the order of `Kind`; {} is the target clause. The Chinese "which" is the authors' own wording.
_WORDINGS: dict[Language, dict[Style, tuple[str, ...]]] = {
    "en": {
        "find": _english("Find"),
        "which": _english("Which are"),
        "where": _english("Where are"),
        "phrase": ("emotion", "cause", "emotion cause {}", "cause emotion {}"),
    },
    "zh": {
        "find": ("找出情感子句", "找出原因子句", "找出{}对应的原因子句", "找出{}对应的情感子句"),
        "which": ("那个是情感子句", "那个是原因子句", "{}对应的原因子句", "{}对应的情感子句"),
        "where": ("情感子句在哪里", "原因子句在哪里", "{}的原因子句在哪里", "{}的情感子句在哪里"),
        "phrase": ("情感", "原因", "情感原因{}", "原因情感{}"),
    },
}


def query_text(language: Language, style: Style, kind: Kind, target: str = "") -> str:
    """The query's words. Under "no-target" only the first turn is ever asked."""
    if style == "only-target" and kind in (Kind.CAUSE_OF_EMOTION, Kind.EMOTION_OF_CAUSE):
        return target
    wordings = _WORDINGS[language]
    return wordings.get(style, wordings["find"])[kind].format(target).strip()


class Instance(NamedTuple):
    """A query about one document, with the clauses that answer it."""

    kind: Kind
    target: int | None
    answers: frozenset[int]
    pseudo: bool = False


def training_instances(
    document: Document,
    directions: Directions,
    style: Style,
    alpha: float,
    rng: random.Random,
    lone_emotions: frozenset[int] = frozenset(),
) -> list[Instance]:
    """Algorithm 1: both turns of each direction and, with probability alpha, a pseudo query.

    A lone emotion answers the first turn, and the answer to its second is "none".
    """
    instances = []
    for direction in each_direction(directions):
        first, second = TURNS[direction]
        links = [
            label.pair if direction == "e-c" else label.pair[::-1] for label in document.labels
        ]
        targets = {target for target, _ in links}
        if direction == "e-c":
            targets |= lone_emotions
        instances.append(Instance(first, None, frozenset(targets)))
        if style == "no-target":
            continue
        for target in sorted(targets):
            answers = frozenset(answer for source, answer in links if source == target)
            instances.append(Instance(second, target, answers))
        others = [index for index in range(len(document.clauses)) if index not in targets]
        if others and rng.random() < alpha:
            instances.append(Instance(second, rng.choice(others), frozenset(), pseudo=True))
    return instances
