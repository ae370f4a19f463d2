"""Making a reader, saving it in a folder and opening it again."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import torch

from emocause.cdmrc.cross import CrossReader
from emocause.cdmrc.keywords import Keywords
from emocause.cdmrc.one_pass import OnePassReader
from emocause.cdmrc.pair_model import PairModel
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.settings import ModelSettings
from emocause.method.decoding import Decoder
from emocause.nn.devices import choose_device
from emocause.nn.layers import with_category_rows
from emocause.nn.saving import read_description, read_weights, refusing_damage, save_folder
from emocause.text.document import Document

FORMAT_VERSION = 2  # version 1 lacks some settings
AnyModel = TypeVar("AnyModel", bound=PairModel)


def categories_of(documents: Iterable[Document]) -> list[str]:
    return sorted({label.category for each in documents for label in each.labels if label.category})


def new_reader(
    settings: ModelSettings, categories: Sequence[str], seed: int = 0, device: str | None = None
) -> Reader:
    kind: type[Reader] = CrossReader if settings.reader == "cross" else OnePassReader
    return seeded(kind, settings, categories, seed).to(choose_device(device))


def seeded(
    kind: type[AnyModel], settings: ModelSettings, categories: Sequence[str], seed: int
) -> AnyModel:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return kind(settings, categories)


def continued_reader(trained: Reader, categories: Sequence[str], seed: int = 0) -> Reader:
    """A copy of `trained` with these categories. Those that it knew keep their weights."""
    reader = new_reader(trained.settings, categories, seed, str(trained.device))
    fresh, weights = reader.state_dict(), trained.state_dict()
    rows = with_category_rows(fresh, weights, "category", categories, trained.categories)
    reader.load_state_dict(weights | rows)
    reader.keywords = Keywords(trained.language, trained.keywords.counts)
    return reader


def save_model(folder: Path, reader: PairModel, decoder: Decoder, training: dict[str, Any]) -> None:
    """`training` says how the model came about; nothing reads it back."""
    description = {
        "format_version": FORMAT_VERSION,
        "settings": asdict(replace(reader.settings, revision=reader.encoder.revision)),
        "decoder": asdict(decoder),
        "categories": reader.categories,
        "training": training,
        "keywords": dict(sorted(reader.keywords.counts.items())),
    }
    weights = {_stored(name): value for name, value in reader.state_dict().items()}
    save_folder(folder, description, weights)


def load_model(folder: Path, device: str | None = None) -> tuple[Reader, Decoder]:
    description, place = read_description(folder), choose_device(device)
    with refusing_damage(folder):
        settings = ModelSettings(**ModelSettings.FORMER_VALUES | description["settings"])
        reader = new_reader(settings, description["categories"], device="cpu")
        reader.keywords = Keywords(settings.language, description["keywords"])
        weights = read_weights(folder)
        reader.load_state_dict({name: weights[_stored(name)] for name in reader.state_dict()})
        decoder = Decoder(**description["decoder"])
    return reader.to(place).eval(), decoder


def _stored(name: str) -> str:
    """In the file, the layers that make clause vectors stand beside the reader's own."""
    return name.removeprefix("clauses.")
