"""Variants of the benchmark configuration, each run on the ten Chinese folds."""

from emocause.method.decoding import Decoder
from emocause.method.queries import Style
from study.cdmrc.configurations import Configuration, one_pass, paper

FULL = one_pass("zh")
ONLY_FORWARD = FULL.changed("only-e-c", directions="e-c")
ONLY_BACKWARD = FULL.changed("only-c-e", directions="c-e")
PLAIN_FORWARD = ONLY_FORWARD.changed("only-e-c-alpha-0.0", alpha=0.0)
NO_SECOND_TURN = FULL.changed("no-second-turn", style="no-target", decoder=Decoder("cartesian"))
NO_KEYWORDS = FULL.changed("no-keywords", keywords=False, filters=True)

BY_ALPHA = {
    alpha: FULL if alpha == FULL.training.alpha else FULL.changed(f"alpha-{alpha}", alpha=alpha)
    for alpha in (0.0, 0.1, 0.2, 0.3, 0.4)
}
BY_STYLE: dict[Style, Configuration] = {
    "find": FULL,
    "which": FULL.changed("template-which", style="which"),
    "where": FULL.changed("template-where", style="where"),
    "phrase": FULL.changed("template-phrase", style="phrase"),
    "no-target": NO_SECOND_TURN,
    "only-target": FULL.changed("template-only-target", style="only-target"),
}
# The paper's Table 5.
REMOVALS = [FULL, ONLY_FORWARD, ONLY_BACKWARD, PLAIN_FORWARD, NO_SECOND_TURN, BY_ALPHA[0.0]]


def at_paper_settings(variant: Configuration) -> Configuration:
    """The same change, made to the paper's cross reader."""
    base, model = paper("zh"), variant.model
    if variant == FULL:
        return base
    decoder = base.decoder if model.directions == "both" else Decoder(model.directions)
    return base.changed(
        f"paper-{variant.name}",
        style=model.style,
        directions=model.directions,
        alpha=variant.training.alpha,
        decoder=variant.decoder if variant == NO_SECOND_TURN else decoder,
    )
