"""Opening a saved model of any kind."""

from pathlib import Path

from emocause.cdmrc.model import ClauseModel
from emocause.method.model import Model
from emocause.nn.devices import choose_device
from emocause.nn.saving import load_weights, read_description, refusing_damage
from emocause.spans.model import SpanModel

KINDS: dict[str, type[Model]] = {each.kind: each for each in (ClauseModel, SpanModel)}


def load_model(folder: Path, device: str | None = None) -> Model:
    description, place = read_description(folder), choose_device(device)
    with refusing_damage(folder):
        model = KINDS[description["kind"]].described(description)
        load_weights(folder, model.reader)
    model.reader.to(place).eval()
    return model
