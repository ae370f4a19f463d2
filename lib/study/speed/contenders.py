"""The ways of reading documents that the benchmark times. Each prepares, and returns its work."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import torch

from emocause.cdmrc.cross import CrossReader
from emocause.errors import EmocauseError
from emocause.extractor import CLAUSE_MODELS, Extractor, model_of
from emocause.method.queries import Query, training_instances
from emocause.nn.encoder import Encoder
from emocause.nn.quick import Int8Backbone
from emocause.nn.tokens import EncoderInput
from emocause.text.build import build_document
from emocause.text.document import Document, Language
from emocause.text.normalise import normalise
from study.cdmrc.configurations import paper
from study.cdmrc.prose import as_typed
from study.cdmrc.runs import use_fast_products

Work = Callable[[], object]
Preparer = Callable[[Sequence[Document]], Work]
PAPER, FLOAT32, DEFAULT, BARE = "paper's inference", "float32 Extractor", "Extractor", "bare pass"
INPUTS_AT_A_TIME = 64


def _paper(language: Language) -> Preparer:
    """Only the encoder's passes, and only the second turns that the gold pairs need."""
    use_fast_products()
    reader = CrossReader(paper(language).model, []).eval()

    def prepared(documents: Sequence[Document]) -> Work:
        queries = [
            Query(number, each.kind, each.target)
            for number, document in enumerate(documents)
            for each in training_instances(document, "both", "find", 0.0, random.Random())
        ]
        reading = reader.read([each.texts for each in documents])
        units = [reader.units(reading[query.document], query) for query in queries]
        return _passes(reader.encoder, list(map(reader.joined, units)))

    return prepared


def _bare(language: Language) -> Preparer:
    """The default `Extractor`'s own layers, once over each document's ready-made tokens."""
    reader = model_of(Extractor.load(CLAUSE_MODELS[language])).reader
    encoder = reader.encoder
    if not isinstance(encoder.backbone, Int8Backbone):
        raise EmocauseError(
            "the speed benchmark is for x86 CPUs; hide a GPU with CUDA_VISIBLE_DEVICES="
        )

    def prepared(documents: Sequence[Document]) -> Work:
        cut = [build_document(each.id, as_typed(each, language).text) for each in documents]
        bodies = [list(chain(*reader.clause_tokens(each.texts))) for each in cut]
        return _passes(encoder, list(map(encoder.tokens.framed, bodies)))

    return prepared


def _extractor(language: Language, float32: bool) -> Preparer:
    extractor = Extractor.load(CLAUSE_MODELS[language], float32=float32)

    def prepared(documents: Sequence[Document]) -> Work:
        texts = [as_typed(each, language).text for each in documents]

        def work() -> object:
            normalise.cache_clear()  # so that a repeat does all of its work again
            return extractor.extract_many(texts)

        return work

    return prepared


def _passes(encoder: Encoder, inputs: list[EncoderInput]) -> Work:
    by_length = sorted(inputs, key=lambda each: len(each.prefix) + len(each.body))

    @torch.no_grad()
    def work() -> None:
        for at in range(0, len(by_length), INPUTS_AT_A_TIME):
            encoder(by_length[at : at + INPUTS_AT_A_TIME])

    return work


CONTENDERS: dict[str, Callable[[Language], Preparer]] = {
    PAPER: _paper,
    FLOAT32: partial(_extractor, float32=True),
    DEFAULT: partial(_extractor, float32=False),
    BARE: _bare,
}
