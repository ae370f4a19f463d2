"""The one saver. A model's folder holds `model.json` and `model.safetensors`."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from emocause.errors import EmocauseError
from emocause.paths import atomically

DESCRIPTION, WEIGHTS = "model.json", "model.safetensors"
NEWEST_FORMAT = 4  # from 3 on, a description names its "kind" of model
# A weight's name in the file leaves out the modules that only hold others.
_HOLDERS = re.compile(r"^clauses\.|encoder\.backbone\.(?=adapters)|backbone\.")


def save_folder(folder: Path, description: Mapping[str, Any], model: nn.Module) -> None:
    """The description must hold "format_version". It is written one key to a line."""
    lines = [
        f'"{key}": {json.dumps(each, ensure_ascii=False)}' for key, each in description.items()
    ]
    weights = {_HOLDERS.sub("", name): each for name, each in model.state_dict().items()}
    with atomically(folder / WEIGHTS) as tensors, atomically(folder / DESCRIPTION) as text:
        tensors.write_bytes(save({name: each.cpu().clone() for name, each in weights.items()}))
        text.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise EmocauseError(
            f"{str(folder)!r} is not a model: give 'auto', 'en', 'zh' or a model's folder"
        )
    with refusing_damage(folder):
        description: dict[str, Any] = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format_version"] > NEWEST_FORMAT:
            raise EmocauseError(f"{folder} was saved by a newer emocause; upgrade to open it")
    return {"kind": "clauses"} | description


def load_weights(folder: Path, model: nn.Module) -> None:
    weights = load_file(folder / WEIGHTS)
    model.load_state_dict({name: weights[_HOLDERS.sub("", name)] for name in model.state_dict()})


@contextmanager
def refusing_damage(folder: Path) -> Iterator[None]:
    """For a block that builds a model from its folder. Move it to its device afterwards."""
    try:
        yield
    except EmocauseError:
        raise
    except (KeyError, TypeError, ValueError, OSError, RuntimeError, SafetensorError) as error:
        raise EmocauseError(f"the model in {folder} is damaged or incomplete: {error!r}") from error
