"""Everything that decides what a detector of explanations is."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from emocause.text.languages import PROFILES


@dataclass(frozen=True)
class DetectorSettings:
    """With `scaled_attention`, the defaults are PSAN. The paper does not give its dropout."""

    words: Literal["static", "contextual"] = "static"
    glove: str | None = None  # a file of static vectors; None: reduced from the encoder's table
    encoder: str = PROFILES["en"].encoder[0]
    revision: str | None = PROFILES["en"].encoder[1]
    layer: int = 10  # of contextual states
    adapted_layers: int = 0  # how many of the top layers get LoRA
    width: int = 50
    unit_vector: Literal["graph", "root", "mean"] = "graph"
    depth: int = 2  # of the GCN
    combine: Literal["attention", "sequence", "mean"] = "attention"
    scaled_attention: bool = False  # divide the scores of Equations 7 and 8 by the root of `width`
    dropout: float = 0.3

    # What a setting was before it existed, and so is in a record or saved model that lacks it.
    FORMER_VALUES: ClassVar[dict[str, Any]] = {"scaled_attention": False}

    @property
    def needs_parser(self) -> bool:
        return self.unit_vector != "mean"
