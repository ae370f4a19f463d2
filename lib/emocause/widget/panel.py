"""The widget's controls, and how they act on a `Review`."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets as ui

from emocause.errors import EmocauseError, ScriptWarning
from emocause.files.outputs import file_bytes, json_line
from emocause.method.decoding import OFFERED_STRATEGIES, PAPER_THRESHOLDS, Decoder
from emocause.method.queries import Style
from emocause.text.document import Language
from emocause.text.highlight import escape, framed, notice, quiet
from emocause.widget.drafts import Drafts
from emocause.widget.explanation_tab import ExplanationTab
from emocause.widget.file_buttons import FileButtons
from emocause.widget.review import Pile, Read, Review
from emocause.widget.text_editor import TextEditor, perform
from emocause.widget.theme_chart import ThemeChart
from emocause.widget.turns import turns
from emocause.widget.upload import Upload

_EXAMPLES: dict[Language, list[str]] = {
    "en": [
        "The staff were lovely, but I'm furious because we waited three hours.",
        "Thanks for sorting out my booking! Still worried about the refund though.",
        "Mia lost her passport, so she was terrified.",
    ],
    "zh": [
        "小林丢了护照，明天的航班也赶不上了，她非常着急。",
        "味道不错，就是等了两个小时，太失望了。",
    ],
}
_THRESHOLD_NAMES = {"mean": "Threshold", "harmonic": "β", "complementary": "γ"}


@dataclass(frozen=True)
class LoadedModel:
    """All that the widget needs of a model."""

    read: Read
    categories: tuple[str, ...]
    decoder: Decoder = Decoder()
    language: Language = "en"
    style: Style = "find"


def _row(*children: Any) -> Any:
    return ui.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


class Panel:
    """Callbacks are plain functions that set HTML: no `Output` widget can swallow an error."""

    def __init__(self, names: Sequence[str], load: Callable[[str], LoadedModel]) -> None:
        """It starts with the first of the models named."""
        self._load, self._name, self._model = load, names[0], load(names[0])
        self.review = Review(self._model.read, _EXAMPLES[self._model.language][0])
        self._uploaded: Pile | None = None  # the pile on show when the upload was last read
        self._drafts, self._updating = Drafts(), False
        self._lay_out(names)
        self._connect()
        self._handler(lambda: None)()

    def _lay_out(self, names: Sequence[str]) -> None:
        self.text = ui.Textarea(
            self.review.entry.row.document.text,
            placeholder="Type or paste text",
            rows=3,
            layout={"width": "auto"},
            continuous_update=False,  # else a click may overtake the last letters
        )
        self.question = ui.Text(
            placeholder="The question that it answers, if any",
            layout={"width": "auto"},
            continuous_update=False,
        )
        self.find = ui.Button(description="Find feelings", button_style="primary")
        self.files, self.editor = FileButtons(), TextEditor()
        self.upload = Upload(self._handler(self._open_upload))
        self.pile = ui.Dropdown(description="Show", layout={"width": "auto"})
        self.pile.style.description_width = "initial"
        self.status, self.notice = ui.Label(), ui.HTML()
        self.turns, self.reasons, self.explanation = ui.HTML(), ThemeChart(), ExplanationTab()
        self.tabs = ui.Tab(
            [self.editor, self.reasons, self.turns, self.explanation.view],
            titles=["Findings", "Reasons", "Two turns", "Explanation"],
        )
        examples = [text for texts in _EXAMPLES.values() for text in texts]
        self.example = ui.Dropdown(description="Example", options=examples, value=None)
        self.model = ui.Dropdown(description="Model", options=names)
        self.strategy = ui.Dropdown(description="Strategy", options=OFFERED_STRATEGIES)
        self.threshold = ui.FloatSlider(description="Threshold", min=0, max=1, step=0.01)
        settings = _row(self.model, self.threshold, self.strategy, self.example)
        self.view = ui.VBox(
            [
                self.text,
                self.question,
                _row(self.find, self.files, self.status),
                _row(self.pile, self.upload.view),
                # Above all that it changes, so that the slider stays under the pointer.
                ui.Accordion([settings], titles=["Model, threshold and examples"]),
                self.notice,
                self.tabs,
            ],
            layout={"max_width": "920px"},
        ).add_class("emocause-panel")

    def _connect(self) -> None:
        self.find.on_click(self._handler(self._read_text))
        self.example.observe(self._handler(self._read_example), "value")
        self.model.observe(self._handler(self._change_model), "value")
        self.strategy.observe(self._handler(self._change_strategy), "value")
        self.threshold.observe(self._handler(self._change_threshold), "value")
        self.pile.observe(self._handler(lambda: self.review.show(self.pile.value)), "value")
        self.tabs.observe(self._handler(lambda: None), "selected_index")
        self.editor.on_msg(lambda _, message, __: self._do(lambda: perform(self.review, message)))
        self.reasons.on_msg(lambda _, bar, __: self._do(lambda: self._open_theme(**bar)))
        actions: dict[str, Callable[..., None]] = {
            "upload": self._receive,
            "download": self._download,
            "restore": self._restore,
            "delete": self._drafts.delete,
        }
        self.files.connect(lambda name, *values: self._do(lambda: actions[name](*values)))

    def _handler(self, action: Callable[[], None]) -> Callable[..., None]:
        return lambda *_: self._do(action)

    def _do(self, action: Callable[[], None]) -> None:
        """Run one action and redraw. Controls that it sets do not start another."""
        if self._updating:
            return
        self._updating = True
        messages = []
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                for step in (action, self._draw):
                    try:
                        step()
                    except EmocauseError as error:
                        messages.append(str(error))
            said = (str(w.message) for w in caught if w.category in (UserWarning, ScriptWarning))
            on_show = self.editor.state.get("warning")
            messages += [each for each in said if not (on_show and on_show in each)]
        except Exception as error:
            messages.append(f"Something went wrong: {error!r}")
            raise
        finally:
            notices = "".join(notice(escape(each)) for each in dict.fromkeys(messages))
            self.notice.value = notices and framed(notices)
            self.status.value, self._updating = "", False

    # Actions

    def _read_text(self) -> None:
        if not self.text.value.strip():
            raise EmocauseError("Type or paste some text first.")
        self.status.value = "Reading…"
        self.review.type(self.text.value, self.question.value)
        self.editor.send("focus")

    def _read_example(self) -> None:
        self.text.value, self.question.value, self.example.value = self.example.value, "", None
        self._read_text()

    def _receive(self, name: str, content: bytes) -> None:
        self.upload.receive(name, content)
        self._open_upload()

    def _open_upload(self) -> None:
        self.status.value = "Opening…"
        try:
            self.review.open(self.upload.name, *self.upload.read())
        finally:
            self._uploaded = self.review.pile
        self._turn_to_file()

    def _restore(self, name: str) -> None:
        self.review.add(self._drafts.restore(name))
        self._turn_to_file()

    def _turn_to_file(self) -> None:
        if any(self.text.value in texts for texts in _EXAMPLES.values()):
            self.text.value = ""
        self.editor.send("focus")

    def _open_theme(self, show: str, name: str) -> None:
        self.review.keep_to(name, self._found.behind(show).documents)
        self.tabs.selected_index = 0
        self.editor.send("focus")

    def _change_model(self) -> None:
        self.status.value = "Loading the model; the first time, this downloads its encoder…"
        try:
            model = self._load(self.model.value)
            self.review.use(model.read)
            self._name, self._model = self.model.value, model
        finally:
            self.model.value = self._name
        self.review.threshold = None
        if model.language != "en" and self.text.value == _EXAMPLES["en"][0]:
            self.text.value = _EXAMPLES[model.language][0]
            self._read_text()

    def _change_strategy(self) -> None:
        self.review.strategy, self.review.threshold = self.strategy.value, None

    def _change_threshold(self) -> None:
        self.review.threshold = self.threshold.value

    def _download(self, suffix: str) -> None:
        pile = self.review.pile
        stem = "typed" if pile is self.review.typed else Path(pile.name).stem
        content = file_bytes(suffix, self.review.outcomes(self._show_progress))
        self.files.deliver(f"{stem.removesuffix('-findings')}-findings{suffix}", content)
        pile.mark_saved()
        self.editor.send("focus")

    def _show_progress(self, done: int, total: int) -> None:
        if done % 20 == 1:
            self.status.value = f"Reading… {done:,} of {total:,}"

    # Drawing

    def _draw(self) -> None:
        review, entry = self.review, self.review.entry
        while review.changed:
            each = review.changed.pop()
            line = json_line(*review.outcome(each)) if each.has_work else None
            self.files.keep(review.pile, each.key, line)
        self._draw_piles()
        self.editor.draw(review, self._model.categories)
        # The other tabs take time, or load models of their own, so only the open one is drawn.
        tab = self.tabs.children[self.tabs.selected_index]
        self._draw_threshold(tab)
        if tab is self.turns:
            model, shown = self._model, entry.pages[review.page]
            tables = turns(review.prediction(), model.language, model.style, shown)
            self.turns.value = self._caption(shown) + tables
        elif tab is self.reasons:
            self.reasons.value = ""
            self.reasons.value = self._reasons()
        elif tab is self.explanation.view:
            self.explanation.caption.value = self._caption(range(len(entry.row.document.text)))
            self.explanation.show(entry.row.document)

    def _caption(self, shown: range) -> str:
        pile, row = self.review.pile, self.review.entry.row
        place = f"{pile.position + 1} of {len(pile.entries)}, id {row.id}"
        words = row.document.text[shown.start : shown.stop]
        start = f'<div dir="auto">{escape(words[:200])}{"…" * (len(words) > 200)}</div>'
        return framed(f"<b>{escape(pile.title)}</b> {quiet(escape(place))}{start}")

    def _draw_piles(self) -> None:
        review = self.review
        unsaved = [pile for pile in review.piles if pile.unsaved]
        self._drafts.keep(unsaved)
        self.files.unsaved, self.files.drafts = bool(unsaved), dict(self._drafts.left)
        self.files.can_download = review.pile is not review.typed or bool(review.pile.history)
        self.pile.options = [
            (f"{at}. {pile.title}{' (not downloaded)' * (pile in unsaved)}", pile)
            for at, pile in enumerate(review.piles, 1)
        ]
        self.pile.value = review.pile
        self.pile.layout.display = None if len(review.piles) > 1 else "none"
        self.upload.view.layout.display = None if review.pile is self._uploaded else "none"

    def _draw_threshold(self, tab: Any) -> None:
        decoder = self._model.decoder.adjusted(self.review.strategy, self.review.threshold)
        in_force = self.review.current()[1].threshold
        self.strategy.value = decoder.strategy
        self.threshold.min = 0.5 if decoder.strategy in PAPER_THRESHOLDS else 0.0
        self.threshold.value = decoder.threshold if in_force is None else in_force
        self.threshold.description = _THRESHOLD_NAMES.get(decoder.strategy, "Threshold")
        # It decides only findings on show that a model gave and nobody has fixed.
        decides = tab is self.editor and in_force is not None and not self.review.entry.is_fixed
        if tab is self.reasons:
            decides = not all(each.is_fixed for each in self.review.pile.entries)
        self.threshold.disabled = not (decides and decoder.has_threshold)
        self.threshold.continuous_update = tab is self.editor

    def _reasons(self) -> str:
        if self.review.pile is self.review.typed:
            return framed(quiet("Upload a file to see the top reasons in its texts."))
        from emocause.reasons.summary import reasons_if_possible

        results = [result for _, result in self.review.outcomes(self._show_progress)]
        self.status.value = "Grouping the causes…"
        self._found = reasons_if_possible(results)
        return self._found.chart(clickable=True)
