"""Making the everyday models, with the same `train` that users call."""

import json
import random
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from emocause.extractor import AUTO, SHIPPED_MODELS, Extractor
from emocause.nn.saving import WEIGHTS, read_description
from emocause.result import labelled_result
from emocause.text.document import Document
from emocause.training import train
from study.cdmrc.runs import file_hash, use_fast_products
from study.everyday.labels import FOLDER, WRITTEN, LabelledText, Use, label_hashes, labelled_texts
from study.everyday.sources import held_out_hashes
from study.harness.records import Job, Outcome, weights_folder

OPEN_SOURCES = ("nhs", "cesamard", "x-ci", "goemotions", "reman", WRITTEN)
TRAINING: tuple[Use, ...] = ("training", "uncertain")
# Real texts alone: written ones are easier, and would calibrate the scores too high.
DEVELOPMENT: tuple[Use, ...] = ("development", "question development")
REHEARSED = 5  # `zh` has learnt the written texts already, and reads one in so many again
HEADED = 0.08  # the share of texts that get a heading such as "Comments", which changes nothing


def open_texts(*uses: Use) -> list[LabelledText]:
    """Those that are openly licensed, or our own."""
    return [each for each in labelled_texts(None, *uses) if each.source in OPEN_SOURCES]


def with_headings(texts: Sequence[LabelledText]) -> list[Document]:
    rng, headings = random.Random(0), (FOLDER / "headings.txt").read_text("utf-8").splitlines()
    return [
        replace(each, question=rng.choice(headings))
        if not each.question and rng.random() < HEADED
        else each
        for each in map(LabelledText.document, texts)
    ]


def trained(
    training: Iterable[Document], development: Iterable[Document] | None, **options: Any
) -> Extractor:
    """By way of labelled files, as a user would."""
    with tempfile.TemporaryDirectory() as scratch:

        def written(name: str, documents: Iterable[Document]) -> Path:
            lines = ({"id": each.id} | labelled_result(each).to_dict() for each in documents)
            (file := Path(scratch) / name).write_text("".join(json.dumps(x) + "\n" for x in lines))
            return file

        held_out = None if development is None else written("development.jsonl", development)
        return train(written("training.jsonl", training), development=held_out, **options)


@dataclass(frozen=True)
class ShippedSpanRun(Job):
    """The model for all languages or, as "zh", that one continued on the Chinese sources."""

    model: str = "everyday"
    epochs: int | None = None

    @property
    def name(self) -> str:
        return f"everyday/{self.model}"

    def compute(self, folder: Path) -> Outcome:
        use_fast_products()
        general = self.model == "everyday"
        chosen = open_texts if general else partial(labelled_texts, "zh")
        held_out = held_out_hashes("en" if general else "zh")
        texts = [each for each in chosen(*TRAINING) if each.sha256 not in held_out]
        training = [
            document
            for at, (each, document) in enumerate(zip(texts, with_headings(texts), strict=True))
            if general or each.source != WRITTEN or at % REHEARSED == 0
        ]
        shutil.rmtree(home := weights_folder(SHIPPED_MODELS / self.model, folder), True)
        trained(
            training,
            [each.document() for each in chosen(*DEVELOPMENT)],
            language=AUTO,
            start_from=None if general else AUTO,
            epochs=self.epochs,
            output=home,
            checkpoint=folder / f"{self.name}.checkpoint.partial",
        )
        saved = read_description(home)
        result = {
            "training_texts": saved["training"]["training_documents"],
            "history": saved["training"]["history"],
            "threshold": saved["decoder"]["threshold"],
            "weights_sha256": file_hash(home / WEIGHTS),
        }
        return Outcome(result, label_hashes())

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {"development span F1": max(each["development_f1"] for each in result["history"])}
