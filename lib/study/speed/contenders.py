"""The ways of reading that the benchmark times. Each runs in a process of its own."""

import random
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

import torch

from emocause.cdmrc.cross import CrossReader
from emocause.extractor import Extractor
from emocause.method.queries import Query, training_instances
from emocause.nn.saving import DESCRIPTION, WEIGHTS
from emocause.text.document import Document, Finding
from study.cdmrc.configurations import paper
from study.cdmrc.runs import use_fast_products
from study.harness.records import ROOT

PAPER = "the paper's inference"
Found = list[list[Finding]]


class Contender(NamedTuple):
    model: str  # a name or folder; NAME@COMMIT, for the one shipped then; or PAPER
    numbers: Literal["int8", "float32"] = "int8"

    def timed(self, texts: Sequence[str], labelled: Sequence[Document]) -> tuple[float, Found]:
        """The CPU seconds from raw text to findings, and those findings."""
        read = _loaded(self)
        started = time.process_time()
        found = read(labelled if self.model == PAPER else texts)
        return round(time.process_time() - started, 3), found


@cache
def _loaded(contender: Contender) -> Callable[..., Found]:
    if contender.model == PAPER:
        use_fast_products()
        return partial(_as_the_paper, CrossReader(paper("en").model, []).eval())
    load = partial(Extractor.load, float32=contender.numbers == "float32", device="cpu")
    name, _, commit = contender.model.partition("@")
    with TemporaryDirectory() as folder:
        for file in (DESCRIPTION, WEIGHTS) if commit else ():
            show = ["git", "show", f"{commit}:lib/emocause/assets/models/{name}/{file}"]
            (Path(folder) / file).write_bytes(subprocess.check_output(show, cwd=ROOT))
        extractor = load(folder if commit else name)
    return lambda texts: [each.findings for each in extractor.extract_many(texts)]


@torch.no_grad()
def _as_the_paper(reader: CrossReader, documents: Sequence[Document]) -> Found:
    """It is untrained, so it finds nothing, and asks only what the labelled pairs need."""
    queries = [
        Query(number, each.kind, each.target)
        for number, document in enumerate(documents)
        for each in training_instances(document, "both", "find", 0.0, random.Random())
    ]
    reader.ask(reader.read([each.texts for each in documents]), queries)
    return []
