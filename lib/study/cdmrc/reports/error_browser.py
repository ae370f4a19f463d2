"""The test documents by kind of error. A widget keeps the corpus's text out of saved outputs."""

from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError
from emocause.text.highlight import escape, notice
from study.cdmrc.baselines.runs import COMPARED_ON
from study.cdmrc.corpora import BENCHMARKS, CORPUS_FILES, load_corpus
from study.cdmrc.reports.cases import Case
from study.cdmrc.reports.error_kinds import ERROR_KINDS, errors
from study.cdmrc.reports.systems import headline
from study.harness.downloads import fetch


class ErrorBrowser:
    def __init__(self) -> None:
        titles = [(BENCHMARKS[name].title, name) for name in COMPARED_ON]
        self.benchmark = ui.Dropdown(description="Test parts", options=titles)
        self.kind = ui.Dropdown(description="Error", options=ERROR_KINDS, layout={"width": "400px"})
        self.number = ui.BoundedIntText(1, min=1, description="Case", layout={"width": "170px"})
        self.open = ui.Button(description="Open the corpus", button_style="primary")
        self.page = ui.HTML("Opening downloads the corpus, once.")
        controls = [self.benchmark, self.kind, self.number, self.open]
        self.view = ui.VBox([ui.HBox(controls, layout={"flex_flow": "wrap"}), self.page])
        self.open.on_click(self._start)
        self.number.observe(self._show, "value")
        for choice in (self.benchmark, self.kind):
            choice.observe(self._restart, "value")

    def _restart(self, _change: Any) -> None:
        if self.open.disabled:  # the corpus is open
            self._start()

    def _start(self, _button: Any = None) -> None:
        language, self.open.disabled = BENCHMARKS[self.benchmark.value].language, True
        try:
            for done, name in enumerate(files := CORPUS_FILES[language]):
                bar = f'<progress value="{done}" max="{len(files)}"></progress>'
                self.page.value = f"{bar} Fetching file {done + 1} of {len(files)}…"
                fetch(name)
            self._corpus = {each.id: each for each in load_corpus(language)}
        except EmocauseError as error:
            self.page.value, self.open.disabled = notice(escape(error)), False
            return
        decoded = headline(self.benchmark.value).decoded()
        self._matches = [each for each in decoded if self.kind.value in errors(*each)]
        self.number.value, self.number.max = 1, max(len(self._matches), 1)
        self._show()

    def _show(self, _change: Any = None) -> None:
        if self.open.disabled and not self._matches:
            self.page.value = "No test document has this error."
        elif self.open.disabled:
            scored, pairs = self._matches[self.number.value - 1]
            title = f"Case {self.number.value} of {len(self._matches)}"
            self.page.value = Case(self._corpus[scored.id], {"CD-MRC": pairs}).html(title, "Corpus")
