"""The model of clauses: making a reader, and training it on a user's documents."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Self

from emocause.cdmrc.cross import CrossReader
from emocause.cdmrc.fitting import fit
from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.one_pass import OnePassReader
from emocause.cdmrc.passages import training_spans
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.recipes import RECIPES
from emocause.cdmrc.settings import ModelSettings
from emocause.errors import EmocauseError
from emocause.method.decoding import Decoder
from emocause.method.metrics import Score
from emocause.method.model import Effort, Model
from emocause.method.queries import Style
from emocause.nn.devices import choose_device, seeded
from emocause.nn.trainer import Epoch
from emocause.text.document import CATEGORIES, Document, Language
from emocause.text.languages import PROFILES
from emocause.text.samples import typical_texts

_CONTINUED_LEARNING_RATE = 2e-4


def categories_of(documents: Iterable[Document]) -> list[str]:
    return sorted({label.category for each in documents for label in each.labels if label.category})


def new_reader(
    settings: ModelSettings, categories: Sequence[str], seed: int = 0, device: str | None = None
) -> Reader:
    kind: type[Reader] = CrossReader if settings.reader == "cross" else OnePassReader
    with seeded(seed):
        return kind(settings, categories).to(choose_device(device))


class ClauseModel(Model):
    reader: Reader
    kind, format_version, measure, category_layer = "clauses", 4, "pair F1", "category"

    @classmethod
    def new(
        cls, language: Language | None, categories: Sequence[str], seed: int, **encoder: Any
    ) -> Self:
        if language is None:
            raise EmocauseError("labels of whole clauses need the language 'en' or 'zh'")
        settings, _, decoder = RECIPES[language]
        return cls(new_reader(replace(settings, **encoder), categories, seed, "cpu"), decoder)

    @classmethod
    def described(cls, description: dict[str, Any], seed: int = 0) -> Self:
        settings = ModelSettings(**ModelSettings.FORMER_VALUES | description["settings"])
        reader = new_reader(settings, description["categories"], seed, "cpu")
        reader.keywords = Keywords(settings.language, description["keywords"])
        return cls(reader, Decoder(**description["decoder"]))

    def description(self) -> dict[str, Any]:
        return super().description() | {
            "keywords": dict(sorted(self.reader.keywords.counts.items()))
        }

    @property
    def style(self) -> Style:
        return self.reader.settings.style

    def quicken(self) -> None:
        settings = self.reader.settings
        # int8 only where its effect on F1 is measured: one pass of a default encoder.
        usual = settings.encoder == PROFILES[settings.language].encoder[0]
        typical = self.reader.sequences([typical_texts(settings.language)]) if usual else []
        self.reader.quicken(typical[0] if typical else None)

    def fit(
        self, training: Sequence[Document], development: Sequence[Document], effort: Effort
    ) -> tuple[dict[str, Any], list[Epoch]]:
        model = self.reader.settings
        _warn_of_distant_pairs(training, model.passage)
        usual = RECIPES[model.language].training
        size = usual.batch_size if len(training) >= 20 * usual.batch_size else 4
        passages = sum(len(training_spans(each, model.passage)) for each in training)
        settings = replace(
            usual,
            epochs=effort.enough_epochs(usual.epochs, passages / size),
            batch_size=size,
            learning_rate=_CONTINUED_LEARNING_RATE if effort.continued else usual.learning_rate,
            # It pushes a frozen encoder's states.
            adversarial=usual.adversarial if model.has_fixed_states else 0.0,
            seed=effort.seed,
            keep="best or start" if effort.continued else "best",
            lone_emotions=True,
        )
        shown: dict[str, Any] = {"progress": effort.progress, "checkpoint": effort.checkpoint}
        # A category of the user's own must count, or the starting model could win without it.
        if not set(self.categories) <= set(CATEGORIES):
            shown["score"] = partial(self._f1_with_categories, development)
        history = fit(self.reader, training, development, settings, self.decoder, **shown)
        return asdict(settings), history

    def _f1_with_categories(self, documents: Sequence[Document]) -> float:
        """The mean of pair F1, and of the same where the category must be right too."""
        total = Score()
        for document, read in zip(documents, self.predict(documents), strict=True):
            gold = {each.pair: each.category for each in document.labels}
            found = {(x.emotion, x.cause): x.category for x in self.decoder.decode(read.candidates)}
            right = [1 + (gold[pair] in (None, found[pair])) for pair in found if pair in gold]
            total += Score(sum(right), 2 * len(found), 2 * len(gold))
        return total.f1


def _warn_of_distant_pairs(documents: Sequence[Document], passage: int | None) -> None:
    for document in documents:
        spans = training_spans(document, passage)
        for label in document.labels:
            if not any(label.emotion in span and label.cause in span for span in spans):
                warnings.warn(
                    f"document {document.id!r}: the clauses of pair {label.pair} share no passage "
                    f"of {passage} clauses, so it cannot be learnt",
                    stacklevel=3,
                )
