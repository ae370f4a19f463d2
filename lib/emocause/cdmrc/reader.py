"""What both readers offer: documents and queries in, a logit per clause out.

A reader is given clause texts alone, so no label can reach a prediction.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from emocause.cdmrc.encoder import Encoder
from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.layers import WIDTH
from emocause.cdmrc.queries import Query
from emocause.cdmrc.settings import ModelSettings
from emocause.cdmrc.states import Clauses
from emocause.data.document import Document


class Answers(NamedTuple):
    logits: Tensor  # queries × clauses: is this clause an answer?
    categories: Tensor  # queries × clauses × categories
    mask: Tensor  # queries × clauses: false on padding


class Example(NamedTuple):
    """What is trained on, and the document that it is or was cut from."""

    document: Document
    source: Document


class Reader(nn.Module, ABC):
    def __init__(self, settings: ModelSettings, categories: Sequence[str]) -> None:
        super().__init__()
        self.settings = settings
        self.categories = tuple(categories)
        self.keywords = Keywords(settings.language)
        self.encoder = Encoder(settings.encoder, settings.layer, settings.revision)
        if settings.frozen:
            # Kept outside the module tree: never trained, never in dropout mode, never saved.
            object.__setattr__(self, "encoder", self._modules.pop("encoder"))
        else:
            self.encoder.load()
        self.category = nn.Linear(WIDTH, max(len(self.categories), 1))
        self.dropout = nn.Dropout(settings.dropout)

    @property
    def device(self) -> torch.device:
        return self.category.weight.device

    def head_parameters(self) -> list[nn.Parameter]:
        """The parameters outside the encoder."""
        return [value for name, value in self.named_parameters() if not name.startswith("encoder.")]

    def prepare(self, examples: Sequence[Example]) -> None:
        """Take whatever is not learnt by gradient from the training examples."""

    def remember(self, documents: Sequence[Clauses], progress: bool = False) -> None:
        """Get ready to read these documents many times."""

    def forget(self) -> None:
        """Free what `prepare` and `remember` hold for training."""

    @abstractmethod
    def read(self, documents: Sequence[Clauses]) -> Any:
        """Do the work that no query changes."""

    @abstractmethod
    def ask(self, reading: Any, queries: Sequence[Query]) -> Answers: ...
