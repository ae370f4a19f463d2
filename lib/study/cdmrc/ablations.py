"""Variants of the benchmark configuration, each run on the ten Chinese folds."""

from dataclasses import replace
from typing import Any

from emocause.method.decoding import Decoder
from emocause.method.queries import Direction, Style
from study.cdmrc.configurations import Configuration, one_pass, paper

FULL = one_pass("zh")


def _with_model(name: str, **changes: Any) -> Configuration:
    return replace(FULL, name=name, model=replace(FULL.model, **changes))


def _one_direction(direction: Direction) -> Configuration:
    trained = _with_model(f"only-{direction}", directions=direction)
    return replace(trained, decoder=replace(FULL.decoder, directions=direction))


def _with_alpha(base: Configuration, name: str, alpha: float) -> Configuration:
    return replace(base, name=name, training=replace(base.training, alpha=alpha))


ONLY_FORWARD, ONLY_BACKWARD = _one_direction("e-c"), _one_direction("c-e")
PLAIN_FORWARD = _with_alpha(ONLY_FORWARD, "only-e-c-alpha-0.0", 0.0)
NO_SECOND_TURN = replace(
    _with_model("no-second-turn", style="no-target"), decoder=Decoder("cartesian")
)
NO_KEYWORDS = _with_model("no-keywords", keywords=False)

BY_ALPHA = {
    alpha: FULL if alpha == FULL.training.alpha else _with_alpha(FULL, f"alpha-{alpha}", alpha)
    for alpha in (0.0, 0.1, 0.2, 0.3, 0.4)
}
BY_STYLE: dict[Style, Configuration] = {
    "find": FULL,
    "which": _with_model("template-which", style="which"),
    "where": _with_model("template-where", style="where"),
    "phrase": _with_model("template-phrase", style="phrase"),
    "no-target": NO_SECOND_TURN,
    "only-target": _with_model("template-only-target", style="only-target"),
}
# The paper's Table 5.
REMOVALS = [FULL, ONLY_FORWARD, ONLY_BACKWARD, PLAIN_FORWARD, NO_SECOND_TURN, BY_ALPHA[0.0]]


def at_paper_settings(variant: Configuration) -> Configuration:
    """The same change, made to the paper's cross reader."""
    base, model = paper("zh"), variant.model
    if variant == FULL:
        return base
    decoder = base.decoder if model.directions == "both" else Decoder(model.directions)
    return Configuration(
        f"paper-{variant.name}",
        replace(base.model, style=model.style, directions=model.directions),
        replace(base.training, alpha=variant.training.alpha),
        variant.decoder if variant == NO_SECOND_TURN else decoder,
    )
