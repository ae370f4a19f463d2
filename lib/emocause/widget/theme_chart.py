"""The chart of top reasons, whose bars can be clicked."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets


class ThemeChart(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    value: Any = traitlets.Unicode().tag(sync=True)
