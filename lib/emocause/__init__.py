"""emocause: what is felt here, and why.

The names in `__all__` are the whole public interface; every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from emocause.errors import EmocauseError as EmocauseError
    from emocause.errors import ScriptWarning as ScriptWarning
    from emocause.evaluation import evaluate as evaluate
    from emocause.explainer import Explainer as Explainer
    from emocause.explainer import Explanation as Explanation
    from emocause.extractor import Extractor as Extractor
    from emocause.reasons.summary import Reasons as Reasons
    from emocause.reasons.summary import reasons as reasons
    from emocause.reasons.theme import Theme as Theme
    from emocause.result import Pair as Pair
    from emocause.result import Result as Result
    from emocause.text.document import Clause as Clause
    from emocause.text.document import Finding as Finding
    from emocause.text.document import Span as Span
    from emocause.training import train as train
    from emocause.widget.demo import widget as widget

# Imported on first use, so that `emocause --help` need not wait for torch.
_HOMES = {
    "Clause": "text.document",
    "EmocauseError": "errors",
    "Explainer": "explainer",
    "Explanation": "explainer",
    "Extractor": "extractor",
    "Finding": "text.document",
    "Pair": "result",
    "Reasons": "reasons.summary",
    "Result": "result",
    "ScriptWarning": "errors",
    "Span": "text.document",
    "Theme": "reasons.theme",
    "evaluate": "evaluation",
    "reasons": "reasons.summary",
    "train": "training",
    "widget": "widget.demo",
}
__all__ = list(_HOMES)

# Two rooms share their names with public functions. Python binds a package's name when it is
# first imported, so they are imported here, while still empty, and the names are freed.
for _room in ("reasons", "widget"):
    import_module(f"emocause.{_room}")
    del globals()[_room]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'emocause' has no attribute {name!r}")
    return getattr(import_module(f"emocause.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
