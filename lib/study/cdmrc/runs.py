"""Training runs as jobs, and their records read back."""

import hashlib
import json
import math
import time
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import torch

from emocause.cdmrc.examples import training_examples
from emocause.cdmrc.fitting import encoded_once, fit
from emocause.cdmrc.model import categories_of, new_reader
from emocause.cdmrc.pair_model import PairModel
from emocause.cdmrc.passages import Clauses
from emocause.cdmrc.settings import ModelSettings
from emocause.files.inputs import load_samples, sample_file
from emocause.method.decoding import Decoder
from emocause.method.metrics import Scores
from emocause.nn.pretrained import Pretrained
from emocause.nn.trainer import Epoch, kept_epoch, seconds_spent
from emocause.paths import atomically
from study.cdmrc import scored
from study.cdmrc.configurations import HARMONIC, Configuration
from study.cdmrc.corpora import (
    ALL_BENCHMARKS,
    NTUSD_FILES,
    Split,
    load_corpus,
    load_ntusd,
    load_split,
)
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome, hardware, load_record

SAMPLES = "samples"  # in place of a benchmark: the sample documents, split three ways


@dataclass(frozen=True)
class TrainingRun(Job):
    configuration: Configuration
    benchmark: str
    split: int  # from 1; also the seed

    scores_test_by_epoch: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return f"{self.configuration.name}/{self.benchmark}-{self.split:02d}"

    def load_split(self) -> Split:
        if self.benchmark != SAMPLES:
            return load_split(self.benchmark, self.split)
        samples = load_samples(self.configuration.model.language)
        training = [each for number, each in enumerate(samples) if number % 5 < 3]
        return Split(training, samples[3::5], samples[4::5], [])

    def prepare(self) -> None:
        use_fast_products()
        split, model = self.load_split(), self.configuration.model
        if model.language == "zh":
            load_ntusd()
        if model.reader == "cross" or not model.frozen:
            _download(model.encoder, model.revision)
        elif self.benchmark != SAMPLES:
            _fill_cache(model)
            if stretches := self.configuration.training.stretches:
                examples = training_examples(split.training, model.passage, stretches)
                _encode(model, [each.document.texts for each in examples])

    def new_model(self, split: Split) -> PairModel:
        return new_reader(self.configuration.model, categories_of(split.training), self.split)

    def compute(self, folder: Path) -> Outcome:
        use_fast_products()
        configuration, split = self.configuration, self.load_split()
        language = configuration.model.language
        model = self.new_model(split)
        word_list = load_ntusd() if language == "zh" else None
        samples = load_samples(language)

        # Training the encoder is slow, so it resumes from a checkpoint. A head just starts again.
        key = hashlib.sha256(repr(self).encode()).hexdigest()[:12]
        checkpoint = folder / f"{self.name}.{key}.checkpoint.partial"
        audit_file = checkpoint.with_suffix(".audit.partial")
        resumes, earlier_seconds = not configuration.model.frozen, seconds_spent(checkpoint)
        audit = json.loads(audit_file.read_bytes()) if resumes and audit_file.exists() else {}

        def watch_test_part(epoch: Epoch) -> None:
            scores = self.audit_scores(scored.scored_predictions(model, split.test))
            audit[str(epoch.number)] = {name: asdict(each) for name, each in scores.items()}
            if resumes:
                with atomically(audit_file) as scratch:
                    scratch.write_text(json.dumps(audit))

        with encoded_once(model, [*split.test, *samples]):
            history = fit(
                model,
                split.training,
                split.development,
                replace(configuration.training, seed=self.split),
                configuration.decoder,
                progress=resumes,
                checkpoint=checkpoint if resumes else None,
                after_epoch=watch_test_part if self.scores_test_by_epoch else None,
            )
        predictions, seconds = {}, {}
        parts = {"development": split.development, "test": split.test, SAMPLES: samples}
        for name, documents in parts.items():
            with encoded_once(model, documents):
                started = time.process_time()
                found = scored.scored_predictions(model, documents, word_list)
            predictions[name], seconds[name] = scored.to_json(found), time.process_time() - started
        result = {
            "seed": self.split,
            "encoder_revision": model.encoder.revision,
            "head_parameters": sum(each.numel() for each in model.head_parameters()),
            "training_documents": len(split.training),
            "history": [epoch.to_dict() for epoch in history],
            "chosen_epoch": kept_epoch(history, configuration.training.keep).number,
            "audit_only_test_scores": audit,
            "predictions": predictions,
            "prediction_cpu_seconds": {name: round(value, 2) for name, value in seconds.items()},
        }
        files = [*split.files, *(NTUSD_FILES if word_list else [])]
        hashes = hashes_of(files)
        hashes[f"samples/{language}"] = file_hash(sample_file(language))
        self.keep(model, result, folder)
        checkpoint.unlink(missing_ok=True)
        audit_file.unlink(missing_ok=True)
        return Outcome(result, hashes, earlier_seconds)

    def audit_scores(self, test: list[scored.ScoredDocument]) -> dict[str, Scores]:
        """What is kept of each epoch's test predictions. Only the audit reads it."""
        return {name: scored.score(test, each) for name, each in self.audited_decoders().items()}

    def audited_decoders(self) -> dict[str, Decoder]:
        return {"configured": self.configuration.decoder, "harmonic": HARMONIC}

    def keep(self, model: PairModel, result: dict[str, Any], folder: Path) -> None:
        """A benchmark run keeps no weights."""

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        documents = scored.from_json(result["predictions"]["test"])
        return {"test pair F1": scored.score(documents, self.configuration.decoder).pair.f1}


def use_fast_products() -> None:
    """On an AMD CPU, multiply matrices with oneDNN, which is twice as fast there as MKL.

    The setting only permits bfloat16. oneDNN uses that on Intel's AMX alone, so this is float32.
    """
    if hardware().startswith("AMD"):
        torch.backends.mkldnn.matmul.fp32_precision = "bf16"  # type: ignore[attr-defined]


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _download(encoder: str, revision: str | None) -> None:
    Pretrained(encoder, revision).model(1)


@cache
def _fill_cache(settings: ModelSettings) -> None:
    # Long training documents are cut their own way, so only whole documents are shared.
    corpus = load_corpus(settings.language)
    whole = [each.texts for each in corpus if len(each.clauses) <= (settings.passage or math.inf)]
    _encode(settings, whole)


def _encode(settings: ModelSettings, documents: list[Clauses]) -> None:
    reader = new_reader(settings, [])
    with reader.encoder.cached(reader.sequences(documents), progress=True):
        pass


@dataclass(frozen=True)
class RecordedRun:
    """A training run's record, typed. Test scores by epoch are left out: they serve the audit."""

    job: TrainingRun
    provenance: dict[str, Any]
    history: list[Epoch]
    chosen_epoch: int
    head_parameters: int
    predictions: dict[str, list[scored.ScoredDocument]]

    @property
    def decoder(self) -> Decoder:
        return self.job.configuration.decoder


def load_run(job: TrainingRun, folder: Path | None = None) -> RecordedRun:
    record = load_record(job, folder)
    result = record.result
    return RecordedRun(
        job,
        record.provenance,
        [Epoch.from_dict(epoch) for epoch in result["history"]],
        result["chosen_epoch"],
        result["head_parameters"],
        {name: scored.from_json(table) for name, table in result["predictions"].items()},
    )


def on_every_split(
    configuration: Configuration, benchmark: str, kind: type[TrainingRun] = TrainingRun
) -> list[TrainingRun]:
    splits = range(1, ALL_BENCHMARKS[benchmark].splits + 1)
    return [kind(configuration, benchmark, split) for split in splits]
