"""The one job that trains a model of clause pairs, and its record read back."""

import hashlib
import json
import math
import random
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from emocause.cdmrc.fitting import encoded_once, fit
from emocause.cdmrc.model import ClauseModel, categories_of, new_reader
from emocause.cdmrc.pair_model import PairModel
from emocause.cdmrc.settings import ModelSettings
from emocause.files.inputs import load_samples
from emocause.method.decoding import Decoder
from emocause.nn.devices import best_device, seeded
from emocause.nn.pretrained import Pretrained
from emocause.nn.saving import WEIGHTS
from emocause.nn.trainer import Epoch, kept_epoch, seconds_spent
from emocause.paths import atomically
from emocause.text.samples import sample_file
from study.cdmrc import corpora, scored
from study.cdmrc.audit import filters
from study.cdmrc.baselines import BASELINES
from study.cdmrc.configurations import HARMONIC, Configuration
from study.cdmrc.corpora import Split
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Job, Outcome, hardware, load_record, weights_folder

SAMPLES = "samples"  # in place of a benchmark: the sample documents, split three ways


@dataclass(frozen=True)
class TrainingRun(Job):
    configuration: Configuration
    benchmark: str
    split: int  # from 1; also the seed

    @property
    def name(self) -> str:
        return f"{self.configuration.name}/{self.benchmark}-{self.split:02d}"

    def load_split(self) -> Split:
        if self.benchmark == SAMPLES:
            samples = load_samples(self.configuration.model.language)
            training = [each for number, each in enumerate(samples) if number % 5 < 3]
            split = Split(training, samples[3::5], samples[4::5], [])
        else:
            split = corpora.load_split(self.benchmark, self.split)
        if not self.configuration.categories:
            split = replace(split, training=corpora.without_categories(split.training))
        match self.configuration.parts:
            case "no test":
                return replace(split, test=[])
            case "whole folds":  # as published: the test fold chooses the epoch
                training = split.training + split.development
                return replace(split, training=training, development=split.test)
            case "size-matched":  # as few documents to learn from as a rebalanced fold has
                size = len(corpora.load_split(corpora.REBALANCED, self.split).training)
                training = random.Random(self.split).sample(split.training, size)
                return replace(split, training=training)
        return split

    def prepare(self) -> None:
        use_fast_products()
        for name in self._files(self.load_split()):
            fetch(name)
        _prepare_encoder(self.configuration.model, self.benchmark != SAMPLES)

    def _files(self, split: Split) -> list[str]:
        word_list = corpora.NTUSD_FILES if self.configuration.model.language == "zh" else []
        return split.files + word_list + [filters.FLAGS_FILE] * self.configuration.filters

    def new_model(self, split: Split) -> PairModel:
        settings, categories = self.configuration.model, categories_of(split.training)
        if not self.configuration.baseline:
            return new_reader(settings, categories, self.split)
        with seeded(self.split):
            return BASELINES[self.configuration.baseline](settings, categories).to(best_device())

    def compute(self, folder: Path) -> Outcome:
        use_fast_products()
        configuration, split = self.configuration, self.load_split()
        language, model = configuration.model.language, self.new_model(split)
        passed = filters.passed_clauses(split.training, split.test) if configuration.filters else {}

        # An encoder learns slowly, in full or by LoRA, so it resumes. A head just starts again.
        key, resumes = hashlib.sha256(repr(self).encode()), model.encoder.backbone.learns
        checkpoint = folder / f"{self.name}.{key.hexdigest()[:12]}.checkpoint.partial"
        audit_file, earlier = checkpoint.with_suffix(".audit.partial"), seconds_spent(checkpoint)
        audit = json.loads(audit_file.read_bytes()) if audit_file.exists() else {}

        def watch_test_part(epoch: Epoch) -> None:
            test = scored.scored_predictions(model, split.test)
            audit[str(epoch.number)] = _audit_scores(test, passed, configuration.decoder)
            if resumes:
                with atomically(audit_file) as scratch:
                    scratch.write_text(json.dumps(audit))

        with encoded_once(model, split.test), _fast_attention() if resumes else nullcontext():
            history = fit(
                model,
                split.training,
                split.development,
                replace(configuration.training, seed=self.split),
                configuration.decoder,
                progress=resumes,
                checkpoint=checkpoint if resumes else None,
                after_epoch=watch_test_part if configuration.test_by_epoch else None,
            )
        found, seconds = {}, {}
        word_list = corpora.load_ntusd() if language == "zh" else None
        parts = {"development": split.development, "test": split.test}
        for name, documents in (parts | {SAMPLES: load_samples(language)}).items():
            with encoded_once(model, documents):
                started = time.process_time()
                found[name] = scored.scored_predictions(model, documents, word_list)
            seconds[name] = round(time.process_time() - started, 2)
        tuned = scored.tuned(found["development"])
        result = {
            "encoder_revision": model.encoder.revision,
            "head_parameters": sum(each.numel() for each in model.head_parameters()),
            "training_documents": len(split.training),
            "history": [epoch.to_dict() for epoch in history],
            "chosen_epoch": kept_epoch(history, configuration.training.keep).number,
            "development_f1": scored.score(found["development"], tuned).pair.f1,
            "audit_only_test_scores": audit,
            "predictions": {name: scored.to_json(each) for name, each in found.items()},
            "prediction_cpu_seconds": seconds,
        } | filters.tallies(passed, split.test, found["test"])
        if configuration.weights:
            home = weights_folder(configuration.weights, folder)
            about = {"record": self.name, "training_documents": len(split.training)}
            ClauseModel(model, configuration.decoder).save(home, about)
            result["weights_sha256"] = file_hash(home / WEIGHTS)
        checkpoint.unlink(missing_ok=True)
        audit_file.unlink(missing_ok=True)
        samples = {f"samples/{language}": file_hash(sample_file(language))}
        return Outcome(result, hashes_of(self._files(split)) | samples, earlier)

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        if self.configuration.parts == "no test":
            return {"development pair F1": max(e["development_f1"] for e in result["history"])}
        documents = scored.from_json(result["predictions"]["test"])
        return {"test pair F1": scored.score(documents, self.configuration.decoder).pair.f1}


def _audit_scores(
    test: list[scored.ScoredDocument], passed: filters.Passed, decoder: Decoder
) -> dict[str, Any]:
    under = {"none": test} | {name: filters.filtered(test, each) for name, each in passed.items()}
    return {
        filters.audit_key(label, name): asdict(scored.score(documents, each))
        for name, documents in under.items()
        for label, each in (("configured", decoder), ("harmonic", HARMONIC))
    }


def use_fast_products() -> None:
    """On an AMD CPU, multiply matrices with oneDNN, which is twice as fast there as MKL.

    The setting only permits bfloat16. oneDNN uses that on Intel's AMX alone, so this is float32.
    """
    if hardware().startswith("AMD"):
        torch.backends.mkldnn.matmul.fp32_precision = "bf16"  # type: ignore[attr-defined]


def _fast_attention() -> AbstractContextManager[object]:
    """torch's fused attention multiplies with MKL, so on an AMD CPU the plain one trains faster."""
    if not hardware().startswith("AMD"):
        return nullcontext()
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)  # it governs the CPU too
    return sdpa_kernel(SDPBackend.MATH)


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _prepare_encoder(settings: ModelSettings, on_corpus: bool) -> None:
    if settings.reader == "cross" or not (settings.frozen and on_corpus):  # no states to share
        Pretrained(settings.encoder, settings.revision).model(1)
        return
    # Long training documents are cut their own way, so only whole documents are shared.
    corpus = corpora.load_corpus(settings.language)
    whole = [each.texts for each in corpus if len(each.texts) <= (settings.passage or math.inf)]
    reader = new_reader(settings, [])
    with reader.encoder.cached(reader.sequences(whole), progress=True):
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


def on_every_split(configuration: Configuration, benchmark: str) -> list[TrainingRun]:
    splits = range(1, corpora.ALL_BENCHMARKS[benchmark].splits + 1)
    return [TrainingRun(configuration, benchmark, split) for split in splits]
