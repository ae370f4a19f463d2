"""Training on a user's own labelled file."""

import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from emocause.cdmrc.fitting import fit
from emocause.cdmrc.passages import training_spans
from emocause.cdmrc.reader import Reader
from emocause.cdmrc.reader_store import (
    continued_reader,
    new_reader,
    save_model,
)
from emocause.cdmrc.recipes import RECIPES
from emocause.cdmrc.settings import TrainingSettings
from emocause.errors import EmocauseError
from emocause.extractor import Extractor, decoder_of, model_of
from emocause.files.inputs import read_labelled
from emocause.method.decoding import Decoder
from emocause.nn.encoder import Encoder
from emocause.nn.saving import DESCRIPTION
from emocause.nn.trainer import kept_epoch
from emocause.paths import check_writable
from emocause.spans.excerpts import excerpts
from emocause.spans.fitting import USUAL_DECODER, SpanSchedule, fit_spans
from emocause.spans.model import SpanModel
from emocause.spans.store import (
    continued_span_model,
    default_span_settings,
    new_span_model,
    save_span_model,
)
from emocause.text.document import CATEGORIES, LANGUAGES, Document, Language
from emocause.text.holding_out import set_aside
from emocause.text.script import warn_of_wrong_script

_LEAST_STEPS = 150
_CONTINUED_LEARNING_RATE = 2e-4
_NEW_CATEGORY_LEARNING_RATE = 1e-2  # a user's own start from nothing, and get only a few epochs


def train(
    file: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    language: Language | None = None,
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
) -> Extractor:
    """Train a model on labelled documents, save it in the new folder `output`, and return it.

    Unless a `development` file is given, 15% of the documents are set aside to choose the epoch.
    With `own_categories`, the file's categories replace those of `start_from`.
    """
    folder = Path(output).expanduser()
    check_new_folder(folder)
    if epochs is not None and epochs < 1:
        raise EmocauseError(f"epochs must be at least 1, not {epochs}")
    documents = read_labelled(file, text_column, encoding, sheet)
    if development is None:
        training, held_out = set_aside(documents, seed)
    else:
        training, held_out = documents, read_labelled(development, text_column, encoding, sheet)
    if not all(any(each.labels for each in part) for part in (training, held_out)):
        raise EmocauseError(
            "training needs at least two different documents with a pair or a finding: one to "
            "learn from, and one for development"
        )

    model, decoder = _first_model(
        training, language, start_from, encoder, own_categories, seed, device
    )
    warn_of_wrong_script((each.text for each in documents), model.language)
    continued = start_from is not None
    settings: SpanSchedule | TrainingSettings
    if isinstance(model, SpanModel):
        settings = _span_schedule(model, training, continued, epochs, seed)
        history = fit_spans(model, training, held_out, settings, decoder, progress=progress)
        save = partial(save_span_model, model=model, decoder=decoder)
    else:
        settings = _clause_schedule(model, training, continued, epochs, seed)
        history = fit(model, training, held_out, settings, decoder, progress=progress)
        save = partial(save_model, reader=model, decoder=decoder)
    about = {
        "settings": asdict(settings),
        "started_from": None if start_from is None else Path(start_from).name,
        "training_documents": len(training),
        "development_ids": [each.id for each in held_out],
        "development_measure": "span F1" if isinstance(model, SpanModel) else "pair F1",
        "history": [epoch.to_dict() for epoch in history],
        "chosen_epoch": kept_epoch(history).number,
    }
    save_finished(folder, lambda place: save(place, training=about))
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


def _first_model(
    training: Sequence[Document],
    language: Language | None,
    start_from: str | os.PathLike[str] | None,
    encoder: str | None,
    own_categories: bool,
    seed: int,
    device: str | None,
) -> tuple[Reader | SpanModel, Decoder]:
    """Of the kind to start from or, failing that, of the kind that the labels are."""
    categories = sorted({x.category for d in training for x in d.labelled_findings() if x.category})
    if start_from is not None:
        if encoder:
            raise EmocauseError("a model to start from has its own encoder; give one or the other")
        start = Extractor.load(start_from, float32=True, device=device)
        trained, decoder = model_of(start), decoder_of(start)
        if language not in (None, trained.language):
            raise EmocauseError(f"the model to start from reads {trained.language}, not {language}")
        if not own_categories:
            categories = list(dict.fromkeys([*trained.categories, *categories]))
        if isinstance(trained, SpanModel):
            return continued_span_model(trained, trained.settings, categories, seed), decoder
        return continued_reader(trained, categories, seed), decoder
    if language is None or language not in LANGUAGES:
        raise EmocauseError(f"the language must be 'en' or 'zh' (--language), not {language!r}")
    chosen: dict[str, Any] = {}
    if encoder:
        name = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
        # The top layers serve the pretraining task; like the default, stop at five sixths.
        layer = max(round(Encoder(encoder).depth * 5 / 6), 1)
        chosen = {"encoder": name, "revision": None, "layer": layer}
    if any(document.findings for document in training):
        settings = replace(default_span_settings(language), **chosen)
        return new_span_model(settings, categories, seed, device), USUAL_DECODER
    model, _, decoder = RECIPES[language]
    return new_reader(replace(model, **chosen), categories, seed, device), decoder


def _span_schedule(
    model: SpanModel, training: Sequence[Document], continued: bool, epochs: int | None, seed: int
) -> SpanSchedule:
    schedule = SpanSchedule(keep="best", seed=seed)
    count = sum(len(excerpts(each, model.settings.longest)) for each in training)
    if count < 20 * schedule.batch_size:
        schedule = replace(schedule, batch_size=4)
    if continued:
        rate = _CONTINUED_LEARNING_RATE
        schedule = replace(schedule, epochs=4, learning_rate=rate, adapter_learning_rate=rate)
    if continued and not set(model.categories) <= set(CATEGORIES):
        schedule = replace(schedule, category_learning_rate=_NEW_CATEGORY_LEARNING_RATE)
    return replace(schedule, epochs=epochs or _enough_epochs(schedule, count, continued))


def _clause_schedule(
    reader: Reader, training: Sequence[Document], continued: bool, epochs: int | None, seed: int
) -> TrainingSettings:
    _warn_of_distant_pairs(training, reader.settings.passage)
    settings = replace(
        RECIPES[reader.language].training, seed=seed, keep="best", lone_emotions=True
    )
    if reader.settings.reader == "cross" or not reader.settings.frozen:
        settings = replace(settings, adversarial=0.0)  # it pushes a frozen encoder's states
    if len(training) < 20 * settings.batch_size:
        settings = replace(settings, batch_size=4)
    if continued:
        settings = replace(settings, learning_rate=_CONTINUED_LEARNING_RATE)
    count = sum(len(training_spans(each, reader.settings.passage)) for each in training)
    return replace(settings, epochs=epochs or _enough_epochs(settings, count, continued))


def _enough_epochs(usual: SpanSchedule | TrainingSettings, passages: int, continued: bool) -> int:
    """A small file gets more epochs, or a new head would barely move."""
    needed = 0 if continued else min(_LEAST_STEPS * usual.batch_size // passages, 30)
    return max(usual.epochs, needed)


def _warn_of_distant_pairs(documents: Sequence[Document], passage: int | None) -> None:
    for document in documents:
        spans = training_spans(document, passage)
        for label in document.labels:
            if not any(label.emotion in span and label.cause in span for span in spans):
                warnings.warn(
                    f"document {document.id!r}: the clauses of pair {label.pair} share no passage "
                    f"of {passage} clauses, so it cannot be learnt",
                    stacklevel=3,
                )
