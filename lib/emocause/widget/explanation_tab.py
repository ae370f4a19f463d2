"""The widget's tab that says whether the document on show holds a causal explanation."""

from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError
from emocause.files.inputs import Row
from emocause.psan import MODELS
from emocause.text.document import Document
from emocause.text.highlight import escape, framed, notice, quiet
from emocause.text.script import wrong_script


class ExplanationTab:
    def __init__(self) -> None:
        self._loaded: dict[str, Any] = {}
        self._document: Document | None = None
        self.model, self.verdict = ui.Dropdown(description="Detector", options=MODELS), ui.HTML()
        self.caption = ui.HTML()
        self.view = ui.VBox([self.caption, self.model, self.verdict])
        self.model.observe(lambda _: self._draw(), "value")

    def show(self, document: Document | None) -> None:
        if document is not self._document:
            self._document = document
            self._draw()

    def _draw(self) -> None:
        try:
            content = self._judged(self._document) if self._document else ""
        except EmocauseError as error:
            content = framed(notice(escape(error)))
        self.verdict.value = content

    def _judged(self, document: Document) -> str:
        from emocause.explainer import Explainer, stream_explanations  # these import torch

        if wrong_script(document.text, "en"):
            raise EmocauseError("Causal explanations are detected in English only.")
        name = self.model.value
        self.verdict.value = framed(quiet("Reading…"))
        if name not in self._loaded:
            self._loaded[name] = Explainer.load(name)
        ((_, explanation),) = stream_explanations(self._loaded[name], [Row(document.id, document)])
        return explanation._repr_html_()
