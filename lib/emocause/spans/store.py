"""Making a span model, saving it in a folder and opening it again."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from emocause.method.decoding import Decoder
from emocause.nn.devices import choose_device
from emocause.nn.layers import with_category_rows
from emocause.nn.saving import read_description, read_weights, refusing_damage, save_folder
from emocause.spans.model import SpanModel, SpanSettings
from emocause.text.document import Language
from emocause.text.languages import PROFILES

FORMAT_VERSION, KIND = 3, "spans"


def default_span_settings(language: Language) -> SpanSettings:
    profile = PROFILES[language]
    return SpanSettings(language, *profile.encoder, layer=10, longest=profile.longest_excerpt)


def new_span_model(
    settings: SpanSettings, categories: Sequence[str], seed: int = 0, device: str | None = None
) -> SpanModel:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return SpanModel(settings, categories).to(choose_device(device))


def continued_span_model(
    trained: SpanModel, settings: SpanSettings, categories: Sequence[str], seed: int = 0
) -> SpanModel:
    """`trained` with these categories, and with new adapters if it had none."""
    model = new_span_model(settings, categories, seed, str(trained.encoder.device))
    fresh, weights = model.state_dict(), trained.state_dict()
    rows = with_category_rows(fresh, weights, "network.category", categories, trained.categories)
    model.load_state_dict(fresh | weights | rows)
    return model


def save_span_model(
    folder: Path, model: SpanModel, decoder: Decoder, training: dict[str, Any]
) -> None:
    """`training` says how the model came about; nothing reads it back."""
    description = {
        "format_version": FORMAT_VERSION,
        "kind": KIND,
        "settings": asdict(replace(model.settings, revision=model.encoder.revision)),
        "decoder": asdict(decoder),
        "categories": model.categories,
        "training": training,
    }
    save_folder(folder, description, model.state_dict())


def load_span_model(folder: Path, device: str | None = None) -> tuple[SpanModel, Decoder]:
    description, place = read_description(folder), choose_device(device)
    with refusing_damage(folder):
        settings = SpanSettings(**description["settings"])
        model = new_span_model(settings, description["categories"], device="cpu")
        model.load_state_dict(read_weights(folder))
        decoder = Decoder(**description["decoder"])
    return model.to(place).eval(), decoder
