"""A notebook's parameters: the plain values that its cell tagged `parameters` assigns."""

from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError

_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


def parameters_of(source: Path) -> dict[str, Any]:
    import jupytext

    values: dict[str, Any] = {}
    for cell in jupytext.read(source).cells:
        if "parameters" in cell.metadata.get("tags", []):
            exec(cell.source, {}, values)
    return values


def typed(name: str, text: str, kind: type) -> Any:
    try:
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise EmocauseError(f"{name} must be {_KINDS[kind]}, not {text!r}") from None
