"""`Extractor`: text in, feelings and their causes out."""

import os
import uuid
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from emocause.errors import EmocauseError, ScriptWarning
from emocause.files.inputs import CHUNK_CHARACTERS, Row, chunks
from emocause.method.decoding import Strategy
from emocause.method.model import Model
from emocause.paths import ASSETS
from emocause.result import Result
from emocause.store import load_model
from emocause.text.build import build_document
from emocause.text.document import LANGUAGES, Document, Language
from emocause.text.script import wrong_script
from emocause.text.unknown import unknown_language

SHIPPED_MODELS = ASSETS / "models"
CLAUSE_MODELS: dict[Language, str] = {"en": "en-novels", "zh": "zh-news"}
AUTO = "auto"
MODEL_FOLDERS = dict.fromkeys((AUTO, "en"), SHIPPED_MODELS / "everyday") | {
    name: SHIPPED_MODELS / name for name in ("zh", *CLAUSE_MODELS.values())
}


class _Origin(NamedTuple):
    """How another process can load the same model."""

    model: str | Path
    float32: bool
    device: str | None
    loading: uuid.UUID  # tells apart two models that were loaded from one folder in turn


class Extractor:
    """Finds feelings and their causes. Get one from `Extractor.load`."""

    def __init__(self, model: Model, name: str | None = None) -> None:
        self._model, self._name = model, name
        self._origin: _Origin | None = None

    @classmethod
    def load(
        cls, model: str | os.PathLike[str], *, float32: bool = False, device: str | None = None
    ) -> "Extractor":
        """Open a shipped model or a saved one's folder. Its encoder is downloaded the first time.

        It runs in int8 on an x86 CPU and in float16 on a GPU, unless you ask for `float32`.
        `device` is one of torch's, such as "cpu" or "cuda:1"; by default a GPU, if one works.
        """
        named = isinstance(model, str) and model in MODEL_FOLDERS
        source = str(model) if named else Path(model).expanduser().resolve()
        opened = load_model(
            MODEL_FOLDERS[str(model)] if named else Path(model).expanduser(), device
        )
        if source in LANGUAGES:
            opened.reader.settings = replace(opened.reader.settings, language=source)
        if not float32:
            opened.quicken()
        extractor = cls(opened, os.fspath(model))
        extractor._origin = _Origin(source, float32, device, uuid.uuid4())
        return extractor

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as its name or folder, and each process loads it once."""
        if self._origin is None:
            raise EmocauseError("only an Extractor from Extractor.load can be pickled")
        return _loaded_again, (self._origin, self._name)

    @property
    def language(self) -> Language | None:
        """None for "auto", which reads many."""
        return self._model.language

    @property
    def categories(self) -> tuple[str, ...]:
        return self._model.categories

    def extract(
        self,
        text: str | Sequence[str],
        *,
        question: str | None = None,
        strategy: Strategy | None = None,
        threshold: float | None = None,
    ) -> Result:
        """A string is cut into clauses; a list is one document that is already cut."""
        read = self.extract_many([text], question=question, strategy=strategy, threshold=threshold)
        return read[0]

    def extract_many(
        self,
        texts: Iterable[str | Sequence[str]],
        *,
        question: str | Iterable[str | None] | None = None,
        strategy: Strategy | None = None,
        threshold: float | None = None,
        progress: bool = False,
    ) -> list[Result]:
        """`extract` for each item, batched and in order. Give one question, or one for each."""
        check_many(texts, "extract")
        given = list(texts)
        one = question is None or isinstance(question, str)
        questions = [question] * len(given) if one else list(cast(Iterable[str], question))
        if len(questions) != len(given):
            raise EmocauseError(
                f"there are {len(given)} texts and {len(questions)} questions; give one question, "
                "or one for each text"
            )
        documents = [_document(str(at), text, questions[at]) for at, text in enumerate(given)]
        return document_results(self, documents, strategy, threshold, progress)


def model_of(extractor: Extractor) -> Model:
    return extractor._model


def document_results(
    extractor: Extractor,
    documents: Sequence[Document],
    strategy: Strategy | None = None,
    threshold: float | None = None,
    progress: bool = False,
) -> list[Result]:
    model, decoder = extractor._model, extractor._model.decoder
    if not decoder.adjusted(strategy, threshold).has_threshold:  # checked before the work
        threshold = None
    # A model for one language reads every text. One for all leaves out those that it cannot know.
    language = model.language
    doubts = [
        wrong_script(each.text, language) if language else unknown_language(each.text)
        for each in documents
    ]
    for said in sorted(set(filter(None, doubts))):
        warnings.warn(said if language else f"some text is {said}", ScriptWarning, stacklevel=3)
    legible = [x for x, doubt in zip(documents, doubts, strict=True) if language or not doubt]
    predictions, results = iter(model.predict(legible, progress)), []
    for each, doubt in zip(documents, doubts, strict=True):
        result = Result(each.text, list(each.clauses), [], warning=doubt, question=each.question)
        if language or not doubt:
            read = replace(
                result, _prediction=next(predictions), _decoder=decoder, model=extractor._name
            )
            result = read.decode(strategy=strategy, threshold=threshold)
        results.append(result)
    return results


def stream_results(
    extractor: Extractor,
    rows: Iterable[Row],
    strategy: Strategy | None = None,
    threshold: float | None = None,
) -> Iterator[tuple[Row, Result]]:
    for chunk in chunks(rows):
        documents = [row.document for row in chunk]
        long = len(documents[-1].text) > CHUNK_CHARACTERS  # it gets a progress bar of its own
        results = document_results(extractor, documents, strategy, threshold, long)
        yield from zip(chunk, results, strict=True)


def check_many(texts: object, verb: str) -> None:
    """Refuse what Python would go through, but not as its owner expects."""
    if isinstance(texts, str):
        raise EmocauseError(f"{verb}_many takes a list of texts; for one text, use {verb}")
    if hasattr(texts, "columns"):
        raise EmocauseError(
            f"{verb}_many takes a list of texts, not a table; pass one column, as in table['text']"
        )
    if isinstance(texts, Mapping):
        raise EmocauseError(f"{verb}_many takes a list of texts, not a dict; pass its .values()")


@lru_cache(maxsize=2)
def _loaded_again(origin: _Origin, name: str | None) -> Extractor:
    extractor = Extractor.load(origin.model, float32=origin.float32, device=origin.device)
    extractor._origin, extractor._name = origin, name
    return extractor


def _document(id: str, text: object, question: object) -> Document:
    question = None if question != question else question  # how pandas says that there is none
    if not (question is None or isinstance(question, str)):
        raise EmocauseError(f"the question of document {id} must be a string or None: {question!r}")
    if isinstance(text, str):
        return build_document(id, text, question=question)
    if isinstance(text, list | tuple) and all(isinstance(clause, str) for clause in text):
        return build_document(id, None, text, question)
    raise EmocauseError(
        f"document {id} must be a string or a list of strings, not {str(text)[:40]} "
        f"({type(text).__name__}); for a missing text, pass ''"
    )
