"""Training the everyday models, and smaller ones for the curve over the number of labels."""

import hashlib
import random
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from emocause.method.decoding import Decoder
from emocause.nn.saving import WEIGHTS, read_description
from emocause.spans.findings import decoded_findings
from emocause.spans.fitting import USUAL_DECODER, SpanSchedule, fit_spans
from emocause.spans.model import SpanModel, SpanSettings
from emocause.spans.store import (
    continued_span_model,
    default_span_settings,
    load_span_model,
    new_span_model,
    save_span_model,
)
from emocause.text.document import CATEGORIES, Document, Language
from study.cdmrc.runs import file_hash, use_fast_products
from study.cdmrc.shipped import model_folder
from study.everyday.contrasts import contrast_file, contrasts
from study.everyday.joining import run_together
from study.everyday.labels import label_hashes, labelled_texts
from study.everyday.outcomes import chosen_threshold, judged, measures, to_rows
from study.harness.records import Job, Outcome

CURVE_SIZES = (200, 800, 2400, None)


@dataclass(frozen=True)
class SpanRun(Job):
    """The network alone, on the frozen encoder."""

    model: SpanSettings
    frozen: SpanSchedule
    texts: int | None = None  # a random sample of the training texts; None: all

    @property
    def name(self) -> str:
        return f"everyday/{self.model.language}-frozen-{self.texts or 'all'}"

    def compute(self, folder: Path) -> Outcome:
        use_fast_products()
        model = new_span_model(self.model, CATEGORIES)
        history = self.fit(model, self.training(), self.frozen)
        return Outcome(self.result(model, history), label_hashes(self.model.language))

    def training(self) -> list[Document]:
        chosen = labelled_texts(self.model.language, "training", "uncertain")
        return [x.document() for x in random.Random(0).sample(chosen, len(chosen))[: self.texts]]

    def fit(
        self,
        model: SpanModel,
        training: list[Document],
        schedule: SpanSchedule,
        checkpoint: Path | None = None,
    ) -> list[dict[str, Any]]:
        held_out = [each.document() for each in labelled_texts(model.language, "development")]
        epochs = fit_spans(
            model, training, held_out, schedule, USUAL_DECODER, checkpoint=checkpoint
        )
        return [each.to_dict() for each in epochs]

    def result(self, model: SpanModel, history: list[dict[str, Any]]) -> dict[str, Any]:
        held_out = labelled_texts(model.language, "development", "written development")
        documents = [each.document().unlabelled() for each in held_out]
        with model.encoder.cached(each.ids for each in model.pieces([d.text for d in documents])):
            predictions = model.predict(documents)
        found = {
            text.sha256: to_rows(decoded_findings(document.text, prediction, Decoder("mean", 0)))
            for text, document, prediction in zip(held_out, documents, predictions, strict=True)
        }
        return {
            "training_texts": len(self.training()),
            "history": history,
            "threshold": chosen_threshold(labelled_texts(model.language, "development"), found),
            "found": found,
        }

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        texts = labelled_texts(self.model.language, "development")
        scores = measures(judged(texts, result["found"], result["threshold"]))
        return {"development cause F1": scores["cause F1"]}


@dataclass(frozen=True, kw_only=True)
class ShippedSpanRun(SpanRun):
    """It goes on together with LoRA, and then on contrasts and on texts run together."""

    adapting: SpanSchedule
    contrasting: SpanSchedule
    contrasts: int
    rehearsed: int  # training texts that are read again
    joined: int  # further ones, which are run together
    longest: int  # the most characters in one of those

    @property
    def name(self) -> str:
        return f"everyday/{self.model.language}-shipped"

    def compute(self, folder: Path) -> Outcome:
        use_fast_products()
        language, training, adapted = self.model.language, self.training(), self.adapted(folder)
        if not adapted.exists():
            self._adapt(training, adapted)
        model, _ = load_span_model(adapted)
        mixed = [
            *contrasts(language, self.contrasts),
            *training[: self.rehearsed],
            *run_together(training[self.rehearsed :][: self.joined], language, self.longest),
        ]
        history = read_description(adapted)["training"]["history"]
        model.settings = replace(self.model, longest=self.longest)  # so that none is cut again
        history += self.fit(model, mixed, self.contrasting)
        model.settings = self.model
        result = self.result(model, history)
        home, about = model_folder(language, folder), {"record": self.name}
        save_span_model(home, model, Decoder("mean", result["threshold"]), about)
        result["weights_sha256"] = file_hash(home / WEIGHTS)
        shutil.rmtree(adapted)
        phrases = {f"labels/{contrast_file(language).name}": file_hash(contrast_file(language))}
        return Outcome(result, label_hashes(language) | phrases)

    def adapted(self, folder: Path) -> Path:
        """Where the model waits after the slow part, so that an interrupted run resumes."""
        settings = self.model, self.frozen, self.adapting, label_hashes(self.model.language)
        key = hashlib.sha256(repr(settings).encode()).hexdigest()[:12]
        return folder / f"{self.name}.{key}.partial"

    def _adapt(self, training: list[Document], adapted: Path) -> None:
        model = new_span_model(replace(self.model, adapted_layers=0), CATEGORIES)
        history = self.fit(model, training, self.frozen)
        model = continued_span_model(model, self.model, CATEGORIES)
        checkpoint = adapted.with_suffix(".checkpoint.partial")
        history += self.fit(model, training, self.adapting, checkpoint)
        save_span_model(adapted, model, USUAL_DECODER, {"history": history})
        checkpoint.unlink()


def everyday_run(language: Language) -> ShippedSpanRun:
    def schedule(epochs: int, rate: float, seed: int) -> SpanSchedule:
        return SpanSchedule(
            epochs,
            learning_rate=rate,
            category_learning_rate=rate,
            adapter_learning_rate=rate,
            bfloat16=True,
            seed=seed,
        )

    return ShippedSpanRun(
        replace(default_span_settings(language), adapted_layers=6),
        SpanSchedule(epochs=2),
        adapting=schedule(5, 1e-3, seed=1),
        contrasting=replace(schedule(1, 3e-4, seed=2), batch_size=8),
        contrasts=800,
        rehearsed=1200,
        joined=2000,
        longest={"en": 600, "zh": 300}[language],
    )


def curve_runs(language: Language) -> list[SpanRun]:
    """Fewer texts get more epochs, or the network would barely move."""
    settings = default_span_settings(language)
    return [
        SpanRun(settings, SpanSchedule(epochs={200: 20, 800: 10}.get(size or 0, 6)), texts=size)
        for size in CURVE_SIZES
    ]
