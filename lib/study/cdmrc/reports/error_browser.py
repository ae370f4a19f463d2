"""A browser over the test documents, by kind of error.

It is a widget, so the corpus's text never enters a notebook's saved outputs.
"""

from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError
from emocause.text.highlight import escape, framed
from study.cdmrc.baselines.neural_runs import COMPARED_ON
from study.cdmrc.corpora import BENCHMARKS, load_corpus
from study.cdmrc.reports.cases import case_html, case_of, with_legend
from study.cdmrc.reports.error_kinds import ERROR_KINDS, errors
from study.cdmrc.reports.systems import headline
from study.cdmrc.reports.variants import OURS


class ErrorBrowser:
    def __init__(self) -> None:
        titles = [(BENCHMARKS[name].title, name) for name in COMPARED_ON]
        self.benchmark = ui.Dropdown(description="Test parts", options=titles)
        self.kind = ui.Dropdown(description="Error", options=ERROR_KINDS, layout={"width": "400px"})
        self.number = ui.BoundedIntText(1, min=1, description="Document", layout={"width": "170px"})
        self.open = ui.Button(description="Open the corpus", button_style="primary")
        self.page = ui.HTML(framed('<p class="quiet">Opening downloads the corpus, once.</p>'))
        controls = [self.benchmark, self.kind, self.number, self.open]
        self.view = ui.VBox([ui.HBox(controls, layout={"flex_flow": "wrap"}), self.page])
        self.open.on_click(self._show)
        for control in controls[:-1]:
            control.observe(self._refresh, "value")

    def _refresh(self, _change: Any) -> None:
        if self.open.disabled:  # the corpus is open
            self._show()

    def _show(self, _button: Any = None) -> None:
        try:
            corpus = load_corpus(BENCHMARKS[self.benchmark.value].language)
        except EmocauseError as error:
            self.page.value = with_legend(f'<p class="notice">{escape(error)}</p>')
            self.open.disabled = False
            return
        self.open.disabled = True
        decoded = headline(self.benchmark.value).decoded()
        matches = [each for each in decoded if self.kind.value in errors(*each)]
        self.number.max = max(len(matches), 1)
        if not matches:
            self.page.value = framed("<p>No test document has this error.</p>")
            return
        scored, pairs = matches[self.number.value - 1]
        document = next(each for each in corpus if each.id == scored.id)
        title = f"<h4>{self.number.value} of {len(matches)}: document {escape(document.id)}</h4>"
        self.page.value = with_legend(title + case_html(case_of(document, {OURS: pairs}), "Corpus"))
