"""A notebook's parameters: the plain values that its cell tagged `parameters` assigns."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError

_TRUTHS = {"true": True, "false": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


def parameters_of(source: Path) -> dict[str, Any]:
    import jupytext

    cells = jupytext.read(source).cells
    code = "\n".join(each.source for each in cells if "parameters" in each.metadata.get("tags", []))
    return {
        ast.unparse(line.targets[0]): ast.literal_eval(line.value)
        for line in ast.parse(code).body
        if isinstance(line, ast.Assign)
    }


def typed_changes(source: Path, changes: Mapping[str, str]) -> dict[str, Any]:
    """Those of the changes that this notebook takes, each in the type of its default."""
    defaults = parameters_of(source)
    return {
        name: _typed(name, text, type(defaults[name]))
        for name, text in changes.items()
        if name in defaults
    }


def _typed(name: str, text: str, kind: type) -> Any:
    if kind not in _KINDS:
        return text
    try:
        return _TRUTHS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise EmocauseError(f"{name} must be {_KINDS[kind]}, not {text!r}") from None
