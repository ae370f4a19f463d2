"""The steps of `emocause reasons`: rows to results, and their themes to a page, table or screen."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from emocause.errors import EmocauseError
from emocause.files.outputs import text_output, write_table
from emocause.files.rows import Row, column_key
from emocause.method.decoding import Prediction, Strategy
from emocause.reasons.groups import group_names
from emocause.reasons.report import write_report
from emocause.reasons.summary import reasons, reasons_if_possible
from emocause.result import Result


def groups_in(rows: Sequence[Row], column: str) -> list[str]:
    names = list(dict.fromkeys(name for row in rows for name in row.other_columns))
    matching = [name for name in names if column_key(name) == column_key(column)]
    if rows and not matching:
        others = f"choose from {', '.join(map(repr, names))}" if names else "there is none"
        raise EmocauseError(f"--by {column!r} names no column beside the id and the text; {others}")
    name = column if column in matching or not rows else matching[0]
    return group_names(row.other_columns.get(name) for row in rows)


def extracted_results(
    rows: Sequence[Row],
    model: str,
    strategy: Strategy | None,
    threshold: float | None,
    float32: bool,
    device: str | None,
) -> list[Result]:
    from emocause.extractor import Extractor, stream_results

    extractor = Extractor.load(model, float32=float32, device=device)
    stream = stream_results(extractor, rows, strategy, threshold)
    # Without the rejected candidates, which would take most of the memory.
    return [
        replace(result, _prediction=Prediction())
        for _, result in tqdm(stream, "extracting", len(rows), unit="document")
    ]


def deliver(
    rows: Sequence[Row],
    results: Sequence[Result],
    groups: list[str] | None,
    output: Path | None,
    title: str,
    by: str | None,
) -> None:
    if output is None:
        print(reasons(results, by=groups, progress=True))
    elif output.suffix.lower() == ".html":
        found = reasons_if_possible(results, groups, progress=True)
        if found.warning:
            warnings.warn(found.warning, stacklevel=2)
        with text_output(output) as file:
            write_report(file, found, rows, title, by)
    else:
        table = reasons(results, by=groups, progress=True).to_dataframe().round(4)
        write_table(output, list(table.columns), table.itertuples(index=False))
