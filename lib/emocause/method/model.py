"""What every model offers, whether its cues and causes are clauses or spans."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from emocause.method.decoding import Decoder, Prediction
from emocause.method.queries import Style
from emocause.nn.layers import with_category_rows
from emocause.nn.saving import save_folder
from emocause.nn.trainer import Epoch
from emocause.text.document import Document, Language

_LEAST_STEPS, _MOST_EPOCHS = 150, 30


class Effort(NamedTuple):
    """What a caller of `fit` chooses. The model chooses the rest, to suit the data."""

    continued: bool = False  # the model was trained before, and must not get worse
    epochs: int | None = None
    seed: int = 0
    progress: bool = True
    checkpoint: Path | None = None  # where an interrupted run resumes from

    def enough_epochs(self, usual: int, batches: float) -> int:
        """A small file gets more epochs, or a new head would barely move."""
        needed = 0 if self.continued else min(int(_LEAST_STEPS / batches), _MOST_EPOCHS)
        return self.epochs or max(usual, needed)


@dataclass
class Model(ABC):
    """A `reader` gives probabilities, and the `decoder` chooses among them."""

    reader: Any  # a module with `settings`, `categories`, `encoder` and `predict`
    decoder: Decoder

    kind: ClassVar[str]
    format_version: ClassVar[int]
    measure: ClassVar[str]  # the development score that chooses an epoch
    category_layer: ClassVar[str]

    @classmethod
    @abstractmethod
    def new(
        cls, language: Language | None, categories: Sequence[str], seed: int, **encoder: Any
    ) -> Self:
        """Untrained, with the shipped models' settings, unless these name another encoder."""

    @classmethod
    @abstractmethod
    def described(cls, description: dict[str, Any], seed: int = 0) -> Self:
        """Untrained, from what `description` gave in this release or an earlier one."""

    @abstractmethod
    def fit(
        self, training: Sequence[Document], development: Sequence[Document], effort: Effort
    ) -> tuple[dict[str, Any], list[Epoch]]:
        """Train it. Returns the settings of the training, and its epochs."""

    @abstractmethod
    def quicken(self) -> None:
        """Give up float32, and so training, where that is quicker."""

    @property
    def language(self) -> Language | None:
        """None for one that reads any."""
        language: Language | None = self.reader.settings.language
        return language

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(self.reader.categories)

    @property
    def style(self) -> Style:
        """How its queries are worded."""
        return "find"

    def predict(self, documents: Sequence[Document], progress: bool = False) -> list[Prediction]:
        return list(self.reader.predict(documents, progress))

    def description(self) -> dict[str, Any]:
        return {
            "format_version": self.format_version,
            "kind": self.kind,
            "settings": asdict(
                replace(self.reader.settings, revision=self.reader.encoder.revision)
            ),
            "decoder": asdict(self.decoder),
            "categories": self.categories,
        }

    def save(self, folder: Path, training: dict[str, Any]) -> None:
        """`training` says how the model came about; nothing reads it back."""
        save_folder(folder, self.description() | {"training": training}, self.reader)

    def with_categories(self, categories: Sequence[str], seed: int = 0) -> Self:
        """A copy, in which the categories that this one knows keep their weights."""
        copy = self.described(self.description() | {"categories": categories}, seed)
        fresh, weights = copy.reader.state_dict(), self.reader.state_dict()
        rows = with_category_rows(fresh, weights, self.category_layer, categories, self.categories)
        copy.reader.load_state_dict(weights | rows)
        return copy
