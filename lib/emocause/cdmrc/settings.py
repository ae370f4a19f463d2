"""Everything that decides what a model is and how it is trained."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from emocause.method.queries import Directions, Style
from emocause.nn.trainer import Keep
from emocause.text.document import Language


@dataclass(frozen=True)
class ModelSettings:
    language: Language
    encoder: str
    revision: str | None = None
    layer: int | None = None  # None: the last
    reader: Literal["one-pass", "cross"] = "one-pass"
    frozen: bool = True  # whether the encoder keeps its pretrained weights
    style: Style = "find"
    directions: Directions = "both"
    keywords: bool = True  # one-pass reader only
    dropout: float = 0.2
    passage: int | None = None  # the most clauses that are read or trained on at a time
    short_passage: int | None = None  # a longer document is read this many clauses at a time
    second_look: float = 0.0  # an overlapping passage is skipped if no emotion in it reaches this
    state_dropout: float = 0.0  # on the encoder's states; one-pass reader only
    adapted_layers: int = 0  # of a frozen encoder, the top layers in use that have LoRA
    rank: int = 16
    # Cross reader only. The paper's text has the clauses take turns; its code puts all in A.
    segments: Literal["all A", "alternating"] = "alternating"
    second_turn_above: float = 0.02  # a clause below this in the first turn is not asked about

    # What a setting was before it existed, and so is in a record or saved model that lacks it.
    FORMER_VALUES: ClassVar[dict[str, Any]] = {
        "short_passage": None,
        "second_look": 0.0,
        "state_dropout": 0.0,
        "adapted_layers": 0,
        "rank": 16,
        "segments": "alternating",
        "second_turn_above": 0.02,
    }

    @property
    def has_fixed_states(self) -> bool:
        """Whether the encoder reads a document alike whatever is asked or learnt."""
        return self.reader == "one-pass" and self.frozen and not self.adapted_layers


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 4
    patience: int | None = None  # stop after this many epochs without a better development F1
    keep: Keep = "best"  # the epoch: best on development data, or the last
    batch_size: int = 16
    # "query" is Algorithm 1 as written: instances are built once and shuffled one by one.
    # "document" keeps a document's queries together and draws new pseudo queries each epoch.
    batch_of: Literal["document", "query"] = "document"
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 2e-5
    warmup: float = 0.1
    l2: float = 1e-5
    alpha: float = 0.1
    clip: float = 10.0
    adversarial: float = 0.0  # how far a document's states are pushed for a second pass
    stretches: float = 0.0  # the share of documents that also lend short stretches of themselves
    lone_emotions: bool = False  # teach an emotion as one even in a passage that lacks its cause
    like_lengths: bool = False  # whether a batch of queries is of documents of like length
    seed: int = 0

    FORMER_VALUES: ClassVar[dict[str, Any]] = {
        "keep": "best",
        "adversarial": 0.0,
        "stretches": 0.0,
        "lone_emotions": False,
        "like_lengths": False,
    }
