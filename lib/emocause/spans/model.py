"""The model of spans, and the recipe that makes the shipped one and a user's alike."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, Self

from emocause.method.decoding import Decoder
from emocause.method.model import Effort, Model
from emocause.nn.devices import seeded
from emocause.nn.pretrained import Pretrained
from emocause.nn.trainer import Epoch, kept_epoch
from emocause.spans.calibration import calibrated
from emocause.spans.excerpts import excerpts
from emocause.spans.fitting import SpanSchedule, development_f1, fit_spans
from emocause.spans.reader import SpanReader, SpanSettings
from emocause.text.document import CATEGORIES, Document, Language
from emocause.text.languages import PROFILES
from emocause.text.samples import typical_texts

ENCODER = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
USUAL_SETTINGS = SpanSettings(None, *ENCODER, layer=9, longest=600, adapted_layers=5, rank=32)
USUAL_DECODER = Decoder("mean", 0.25)
_IN_INT8 = {ENCODER[0], *(each.encoder[0] for each in PROFILES.values())}  # as measured
_FORMAT_3 = {"rank": 16, "reads_context": False}
_CONTINUED_LEARNING_RATE = 2e-4
_MANY_TEXTS, _RATE_FOR_MANY = 2000, 6e-4  # so many hardly pull a model away from what it knew
_NEW_CATEGORY_LEARNING_RATE = 1e-2  # a user's own start from nothing


class SpanModel(Model):
    reader: SpanReader
    kind, format_version, measure, category_layer = "spans", 4, "span F1", "network.category"

    @classmethod
    def new(
        cls, language: Language | None, categories: Sequence[str], seed: int, **encoder: Any
    ) -> Self:
        settings = replace(USUAL_SETTINGS, language=language, **encoder)
        layered = not encoder or Pretrained(settings.encoder).is_layered
        adapted = min(settings.adapted_layers, settings.layer) if layered else 0
        with seeded(seed):
            reader = SpanReader(replace(settings, adapted_layers=adapted), categories)
        return cls(reader, USUAL_DECODER)

    @classmethod
    def described(cls, description: dict[str, Any], seed: int = 0) -> Self:
        settings = SpanSettings(**_FORMAT_3 | description["settings"])
        with seeded(seed):
            reader = SpanReader(settings, description["categories"])
        return cls(reader, Decoder(**description["decoder"]))

    def quicken(self) -> None:
        settings = self.reader.settings
        text = " ".join(typical_texts(None if settings.reads_context else settings.language, True))
        (typical,) = self.reader.pieces([text], [None])
        self.reader.encoder.quicken(typical.ids if settings.encoder in _IN_INT8 else None)

    def fit(
        self, training: Sequence[Document], development: Sequence[Document], effort: Effort
    ) -> tuple[dict[str, Any], list[Epoch]]:
        schedule = self._schedule(training, effort)
        shown: dict[str, Any] = {"progress": effort.progress, "checkpoint": effort.checkpoint}
        history = fit_spans(self.reader, training, development, schedule, self.decoder, **shown)
        before = self.reader.settings, self.decoder
        if kept_epoch(history).number:
            self.decoder = calibrated(self.reader, development, self.decoder)
        changed = (self.reader.settings, self.decoder) != before
        if changed and effort.continued and self._f1(development) < history[0].development_f1:
            self.reader.settings, self.decoder = before
        return asdict(schedule), history

    def _f1(self, documents: Sequence[Document]) -> float:
        with self.reader.encoder.cached():
            return development_f1(self.reader, documents, self.decoder)

    def _schedule(self, training: Sequence[Document], effort: Effort) -> SpanSchedule:
        schedule = SpanSchedule(seed=effort.seed)
        count = sum(len(excerpts(each, self.reader.longest(each.text))) for each in training)
        if count < 20 * schedule.batch_size:
            schedule = replace(schedule, batch_size=4)
        elif count > 1000 * schedule.batch_size:  # a CPU multiplies many rows more efficiently
            schedule = replace(schedule, batch_size=32)
        if effort.continued:
            rate = _RATE_FOR_MANY if count >= _MANY_TEXTS else _CONTINUED_LEARNING_RATE
            known = set(self.categories) <= set(CATEGORIES)
            schedule = replace(
                schedule,
                epochs=4,
                learning_rate=rate,
                adapter_learning_rate=rate,
                category_learning_rate=rate if known else _NEW_CATEGORY_LEARNING_RATE,
                keep="best or start",
            )
            effort = effort._replace(continued=known)  # new categories need a new head's steps
        epochs = effort.enough_epochs(schedule.epochs, count / schedule.batch_size)
        return replace(schedule, epochs=epochs)
