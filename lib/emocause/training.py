"""Training on a user's own labelled file."""

import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from emocause.errors import EmocauseError
from emocause.extractor import AUTO, Extractor, model_of
from emocause.files.inputs import read_labelled
from emocause.method.model import Effort, Model
from emocause.nn.devices import choose_device
from emocause.nn.pretrained import Pretrained
from emocause.nn.saving import DESCRIPTION
from emocause.nn.trainer import kept_epoch
from emocause.paths import check_writable
from emocause.store import KINDS
from emocause.text.document import LANGUAGES, Document, Language
from emocause.text.holding_out import set_aside, without
from emocause.text.script import warn_of_wrong_script


def train(
    file: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    language: Language | Literal["auto"] | None = None,
    start_from: str | os.PathLike[str] | None = None,
    encoder: str | None = None,
    development: str | os.PathLike[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    text_column: str = "text",
    encoding: str = "utf-8",
    sheet: str | None = None,
    progress: bool = True,
    device: str | None = None,
    own_categories: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Extractor:
    """Train a model on labelled documents, save it in the new folder `output`, and return it.

    Unless a `development` file is given, 15% of the documents are set aside to choose the epoch.
    With `own_categories`, the file's categories replace those of `start_from`.
    """
    folder, place = Path(output).expanduser(), choose_device(device)
    check_new_folder(folder)
    if resumed := None if checkpoint is None else Path(checkpoint).expanduser():
        check_writable(resumed)
    if epochs is not None and epochs < 1:
        raise EmocauseError(f"epochs must be at least 1, not {epochs}")
    documents = read_labelled(file, text_column, encoding, sheet)
    if development is None:
        training, held_out = set_aside(documents, seed)
    else:
        held_out = read_labelled(development, text_column, encoding, sheet)
        training = without(documents, held_out)
        if not training:
            raise EmocauseError("every text is also a development text, so none is left to learn")
    if not all(any(each.labelled_findings() for each in part) for part in (training, held_out)):
        raise EmocauseError(
            "training needs at least two different documents with a pair or a finding: one to "
            "learn from, and one for development"
        )
    categories = sorted({x.category for d in training for x in d.labelled_findings() if x.category})
    if start_from is None:
        model = _new_model(training, categories, language, encoder, seed)
    else:
        start = _starting_model(start_from, language, encoder)
        kept = () if own_categories else start.categories
        model = start.with_categories(list(dict.fromkeys([*kept, *categories])), seed)
    model.reader.to(place)
    warn_of_wrong_script((each.text for each in documents), model.language)
    effort = Effort(start_from is not None, epochs, seed, progress, resumed)
    settings, history = model.fit(training, held_out, effort)
    if not (chosen := kept_epoch(history).number):
        warnings.warn(
            "no epoch did better than the starting model on the development texts, so the saved "
            "model has the starting model's weights",
            stacklevel=2,
        )
    about = {
        "settings": settings,
        "started_from": None if start_from is None else Path(start_from).name,
        "training_documents": len(training),
        "development_ids": [each.id for each in held_out],
        "development_measure": model.measure,
        "history": [epoch.to_dict() for epoch in history],
        "chosen_epoch": chosen,
    }
    save_finished(folder, lambda home: model.save(home, about))
    if resumed:
        resumed.unlink()
    return Extractor.load(folder, device=device)


def check_new_folder(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise EmocauseError(f"{folder} already exists; give a new or empty folder")
    check_writable(folder / DESCRIPTION if folder.exists() else folder)


def save_finished(folder: Path, save: Callable[[Path], None]) -> None:
    """If the folder has been taken or locked since training began, keep the model elsewhere."""
    try:
        check_new_folder(folder)
        save(folder)
    except (EmocauseError, OSError) as error:
        save(elsewhere := Path(tempfile.mkdtemp(prefix="emocause-model-")))
        raise EmocauseError(
            f"the trained model is kept in {elsewhere}, as it could not be saved: {error}"
        ) from error


def _starting_model(
    start_from: str | os.PathLike[str], language: str | None, encoder: str | None
) -> Model:
    if encoder:
        raise EmocauseError("a model to start from has its own encoder; give one or the other")
    start = model_of(Extractor.load(start_from, float32=True, device="cpu"))
    if language not in (None, reads := start.language or AUTO):
        raise EmocauseError(f"the model to start from reads {reads}, not {language}")
    return start


def _new_model(
    training: Sequence[Document],
    categories: Sequence[str],
    language: Language | Literal["auto"] | None,
    encoder: str | None,
    seed: int,
) -> Model:
    """Of the kind that the labels are."""
    if language not in (AUTO, *LANGUAGES):
        raise EmocauseError(
            f"the language must be 'auto', 'en' or 'zh' (--language), not {language!r}"
        )
    chosen: dict[str, Any] = {}
    if encoder:
        name = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
        # The top layers serve the pretraining task, so stop at five sixths.
        layer = max(round(Pretrained(name).config.num_hidden_layers * 5 / 6), 1)
        chosen = {"encoder": name, "revision": None, "layer": layer}
    kind = KINDS["spans" if any(document.findings for document in training) else "clauses"]
    return kind.new(None if language == "auto" else language, categories, seed, **chosen)
