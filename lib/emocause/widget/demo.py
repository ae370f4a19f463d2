"""Opening the widget, in a notebook or as a page of its own."""

import gc
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from emocause.errors import EmocauseError
from emocause.extractor import AUTO, MODEL_FOLDERS, Extractor, model_of, stream_results

if TYPE_CHECKING:
    from emocause.widget.panel import Panel

_SHIPPED = sorted(MODEL_FOLDERS, key=len)


def widget(model: Extractor | str | os.PathLike[str] = AUTO) -> Any:
    """The ipywidgets interface. Make it a cell's last expression."""
    return new_panel(model).view


def new_panel(model: Extractor | str | os.PathLike[str]) -> "Panel":
    _require("ipywidgets", "anywidget")
    from emocause.widget.panel import LoadedModel, Panel

    first = model if isinstance(model, Extractor) else Extractor.load(model)
    first_name = model if isinstance(model, str) and model in _SHIPPED else "Your model"

    def load(name: str) -> LoadedModel:
        extractor = first if name == first_name else Extractor.load(name)
        return LoadedModel(
            lambda rows: (result for _, result in stream_results(extractor, rows)),
            extractor.categories,
            model_of(extractor).decoder,
            extractor.language or "en",
            model_of(extractor).style,
        )

    return Panel(list(dict.fromkeys([first_name, *_SHIPPED])), load)


def serve(model: str, port: int, theme: str, no_browser: bool) -> None:
    """Serve the widget with voila, to this computer only, until interrupted."""
    _require("voila", "anywidget")
    from emocause.widget.server import serve_cell

    if not 0 < port < 65536:
        raise EmocauseError(f"--port must be between 1 and 65535, not {port}")
    Extractor.load(model).extract("1")  # any error or download shows here, not in the page
    gc.collect()
    model = model if model in _SHIPPED else str(Path(model).expanduser().resolve())
    serve_cell(f"import emocause\nemocause.widget({model!r})", port, theme, no_browser)
    raise KeyboardInterrupt  # voila returns when it is interrupted, and at no other time


def _require(*modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise EmocauseError(
                f"the widget needs {module}; in a clone of emocause, run: pip install '.[demo]'"
            )
