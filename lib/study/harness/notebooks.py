"""Executing the notebooks: jupytext source in, executed notebook out."""

import os
import re
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError
from emocause.paths import atomically
from study.harness.output import OUTPUT_VARIABLE
from study.harness.parameters import parameters_of, typed_changes
from study.harness.records import ROOT

NOTEBOOKS = ROOT / "notebooks"
EXPLORED = "explored"
CELL_TIMEOUT_SECONDS = 900  # papermill has none, and a first cell may download an encoder
_WIDGET = "application/vnd.jupyter.widget-view+json"
_BAR_CLOCK = re.compile(r"\[00:00.*\]$")  # how the text of a new tqdm bar ends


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
    known = sorted({name for source in chosen for name in parameters_of(source)})
    if unknown := [name for name in changes if name not in known]:
        names = ", ".join(known) or "none"
        raise EmocauseError(f"there is no parameter {unknown[0]!r}; the parameters are: {names}")
    into = folder.parent / EXPLORED if changes else folder.parent
    for source, parameters in [(each, typed_changes(each, changes)) for each in chosen]:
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

    notebook = jupytext.read(source)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    with tempfile.TemporaryDirectory() as folder:
        unexecuted = Path(folder) / "source.ipynb"
        nbformat.write(notebook, unexecuted)
        try:
            executed = papermill.execute_notebook(
                unexecuted,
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
    for key in ("papermill", "widgets", "language_info"):
        notebook.metadata.pop(key, None)
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if not _is_progress(each)]
            for output in cell.outputs:
                if output.get("data", {}).pop(_WIDGET, None):
                    output.data["text/plain"] = "Run this cell in JupyterLab to use the widget."
    return notebook


def _is_progress(output: Any) -> bool:
    """A bar goes to stderr or, as when an encoder is downloaded, is a widget."""
    data = output.get("data", {})
    is_bar = _WIDGET in data and _BAR_CLOCK.search(data["text/plain"])
    return bool(is_bar) or output.get("name") == "stderr"
