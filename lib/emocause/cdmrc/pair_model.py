"""What training and reading need of a model of clause pairs: its losses, and probabilities.

Probabilities come from clause texts alone, so no label can reach a prediction.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.passages import Clauses, predict_documents
from emocause.cdmrc.settings import ModelSettings
from emocause.method.decoding import Prediction
from emocause.method.queries import Instance
from emocause.nn.encoder import Encoder
from emocause.text.document import Document, Language
from emocause.text.normalise import as_prose


class Unit(NamedTuple):
    """What a training batch is made of."""

    document: Document
    instances: list[Instance]
    keyword_features: Tensor | None = None  # without those of its own labels


class PairModel(nn.Module, ABC):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        self.language: Language = settings.language
        self.categories = tuple(categories)
        self.keywords = Keywords(settings.language)
        self.encoder = Encoder(
            settings.encoder,
            settings.layer,
            settings.revision,
            settings.frozen,
            settings.adapted_layers,
            settings.rank,
        )
        self.dropout = nn.Dropout(settings.dropout)

    @property
    def device(self) -> torch.device:
        return self.encoder.device

    def head_parameters(self) -> list[nn.Parameter]:
        """The parameters outside the encoder."""
        return [value for name, value in self.named_parameters() if not name.startswith("encoder.")]

    def clause_tokens(self, clauses: Clauses) -> list[list[int]]:
        """Each clause's token ids, when the document is read as running text."""
        return self.encoder.tokens.ids(as_prose(clauses, self.language))

    def sequences(self, documents: Sequence[Clauses]) -> list[list[int]]:
        """The token ids that the encoder is given for these documents, whatever is asked."""
        return [[id for ids in self.clause_tokens(each) for id in ids] for each in documents]

    def predict(self, documents: Sequence[Document], progress: bool = False) -> list[Prediction]:
        """For documents of any length."""
        return predict_documents(self.eval().probabilities, self.settings, documents, progress)

    def quicken(self, typical: Sequence[int] | None) -> None:
        self.encoder.quicken(typical)

    @abstractmethod
    def probabilities(self, documents: Sequence[Clauses]) -> list[Prediction]:
        """For documents that are short enough to read whole."""

    @abstractmethod
    def losses(self, batch: Sequence[Unit]) -> Tensor:
        """Three sums over the batch: the main loss, the consistent loss and the category loss."""
