"""The one style of every figure. Let series differ by marker or line as well as by colour."""

from typing import Any

import matplotlib.pyplot as plt
import seaborn as sns

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#e69f00", "#009e73", "#555555"
PALETTE = [BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", "#d55e00", GREY]  # Okabe and Ito's


def use_style() -> None:
    changes = {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.figsize": (9, 3.2),
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "lines.linewidth": 1.5,
        "text.parse_math": False,
    }
    sns.set_theme("paper", "whitegrid", PALETTE, "DejaVu Sans", font_scale=1.05, rc=changes)


def new_figure(columns: int = 1, rows: int = 1, height: float = 3.2, **options: Any) -> Any:
    """A figure and its axes, for seaborn's functions that take `ax=`."""
    use_style()
    return plt.subplots(rows, columns, figsize=(9, height), layout="constrained", **options)


def draw_changes(axes: Any, rows: Any, names: str, published: Any = None) -> None:
    """A table's `change` column with its intervals, and the published changes by name."""
    axes.plot(rows["change"], rows[names], "o", label="ours, 95% interval", zorder=3)
    axes.hlines(rows[names], rows["change low"], rows["change high"])
    if published is not None:
        axes.plot(published.reindex(rows[names]), rows[names], "s", c=ORANGE, label="published")
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set(xlabel="Change in pair F1", ylabel="", ylim=(len(rows) - 0.5, -0.5))
