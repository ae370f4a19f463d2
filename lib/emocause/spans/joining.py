"""Labelled texts run together, so that a model learns to read each sentence of a long text."""

import random
from collections.abc import Callable, Iterator, Sequence

from emocause.text.build import build_document
from emocause.text.document import Document, Finding
from emocause.text.languages import PROFILES
from emocause.text.script import main_script

_MOST_TEXTS = 6


def run_together(
    documents: Sequence[Document], share: float, longest: Callable[[str], int]
) -> Iterator[Document]:
    """About `share` of them, each with its neighbours, as many as fit in one excerpt."""
    rng, alone = random.Random(0), [each for each in documents if each.text and not each.question]
    for first in rng.sample(range(len(alone)), int(share * len(alone) * 2 / _MOST_TEXTS)):
        text, findings, count = "", list[Finding](), 0
        for document in alone[first : first + rng.randint(2, _MOST_TEXTS)]:
            if len(text + document.text) + 2 > longest(text + document.text):
                break
            profile = PROFILES[main_script(document.text) or "en"]
            findings += [each.moved(len(text)) for each in document.labelled_findings()]
            text += document.text + ("" if document.text[-1] in ".!?。！？" else profile.stop)
            text, count = text + profile.space, count + 1
        if count > 1:
            yield build_document(text, text.rstrip()).with_findings(findings)
