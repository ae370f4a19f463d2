"""Executing the notebooks: jupytext source in, executed notebook out."""

import os
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError
from emocause.paths import atomically
from study.harness.output import OUTPUT_VARIABLE
from study.harness.parameters import parameters_of, typed
from study.harness.records import ROOT

NOTEBOOKS = ROOT / "notebooks"
EXPLORED = "explored"
CELL_TIMEOUT_SECONDS = 900  # papermill has none, and a first cell may download an encoder
_RUN_KEYS = ("papermill", "execution", "widgets")
_WIDGET = "application/vnd.jupyter.widget-view+json"


def sources(folder: Path = NOTEBOOKS) -> dict[str, Path]:
    return {path.name[:2]: path for path in sorted(folder.glob("[0-9][0-9]_*.py"))}


def notebook_number(choice: str, folder: Path = NOTEBOOKS) -> str:
    number = choice.split("_")[0].zfill(2)
    if number not in sources(folder):
        names = ", ".join(path.stem for path in sources(folder).values())
        raise EmocauseError(f"there is no notebook {choice}; the notebooks are {names}")
    return number


def execute_notebooks(
    only: str | None = None, folder: Path = NOTEBOOKS, changes: Mapping[str, str] | None = None
) -> None:
    """With changed parameters, the notebooks that have them run, and write under `explored/`."""
    found, changes = sources(folder), changes or {}
    chosen = [found[notebook_number(only, folder)]] if only else list(found.values())
    defaults = {source: parameters_of(source) for source in chosen}
    kinds = {name: type(value) for each in defaults.values() for name, value in each.items()}
    if unknown := [name for name in changes if name not in kinds]:
        names = ", ".join(sorted(kinds)) or "none"
        raise EmocauseError(f"there is no parameter {unknown[0]!r}; the parameters are: {names}")
    values = {name: typed(name, text, kinds[name]) for name, text in changes.items()}
    into = folder.parent / EXPLORED if changes else folder.parent
    for source in chosen:
        parameters = {name: values[name] for name in values if name in defaults[source]}
        if parameters or not changes:
            started = time.perf_counter()
            print(f"{source.stem} ...", end=" ", flush=True)
            os.environ[OUTPUT_VARIABLE] = str(into)  # the kernel inherits it
            try:
                _execute(source, parameters, into / source.relative_to(folder.parent))
            finally:
                del os.environ[OUTPUT_VARIABLE]
            print(f"{time.perf_counter() - started:.0f} s")
    if changes:
        print(f"The notebooks, tables and figures of this run are in {into}.")


def _execute(source: Path, parameters: dict[str, Any], target: Path) -> None:
    import jupytext
    import nbformat
    import papermill
    from traitlets.config import Config

    with tempfile.TemporaryDirectory() as folder:
        try:
            executed = papermill.execute_notebook(
                jupytext.read(source),
                None,
                parameters=parameters,
                kernel_name="python3",
                language="python",
                cwd=source.parent,
                progress_bar=False,
                stderr_file=sys.stderr if parameters else None,  # progress, if it trains
                execution_timeout=None if parameters else CELL_TIMEOUT_SECONDS,
                # Sockets in our own folder, where the default would be open TCP ports.
                config=Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"}),
            )
        except papermill.PapermillExecutionError as error:
            raise EmocauseError(
                f"notebook {source.stem} failed in cell {error.cell_index}, with "
                f"{error.ename}: {error.evalue}\n\n{error.source}"
            ) from error
        except (TimeoutError, RuntimeError) as error:  # a cell hung, or the kernel died
            raise EmocauseError(f"notebook {source.stem} failed: {error}") from error
    with atomically(target.with_suffix(".ipynb")) as scratch:
        nbformat.write(_without_run_details(executed), scratch)


def _without_run_details(notebook: Any) -> Any:
    """Drop times, progress bars and widget state, which would differ on every run."""
    for key in _RUN_KEYS:
        notebook.metadata.pop(key, None)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        # JupyterLab refuses a notebook that has lost even the blank lines of its source.
        cell.metadata = {k: v for k, v in cell.metadata.items() if k not in _RUN_KEYS and v != []}
        for output in list(cell.get("outputs", [])):
            is_widget = _WIDGET in output.get("data", {})
            if is_widget and output.output_type == "execute_result":
                output.data = {"text/plain": "Run this cell in JupyterLab to use the widget."}
            elif is_widget or output.get("name") == "stderr":  # a progress bar is either
                cell.outputs.remove(output)
    return notebook
