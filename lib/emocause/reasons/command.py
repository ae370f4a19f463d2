"""The steps of `emocause reasons`: rows to results, and their themes to a page, table or screen."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from emocause.errors import located
from emocause.files.gathering import opened_by
from emocause.files.outputs import check_output, text_output, write_tables
from emocause.files.rows import Row
from emocause.method.decoding import Prediction, Strategy
from emocause.reasons.groups import group_names
from emocause.reasons.report import write_report
from emocause.reasons.summary import reasons, reasons_if_possible
from emocause.result import Result, labelled_result


def run(arguments: Namespace) -> None:
    """Also for `emocause extract --output report.html`."""
    if arguments.output:
        check_output(arguments.output, arguments.files, (".html", ".csv", ".xlsx"))
    with opened_by(arguments) as source:
        corrected = not arguments.afresh and source.has_labels()
        rows = source.labelled_rows() if corrected else list(source.rows())
        with located("--by"):
            by = None if arguments.by is None else source.column(rows, arguments.by)
    groups = None if by is None else group_names(row.cells.get(by) for row in rows)
    choices = arguments.strategy, arguments.threshold
    if not corrected:
        model = arguments.model or "auto"
        results = extracted_results(rows, model, *choices, arguments.float32, arguments.device)
    else:
        results = [labelled_result(row.document) for row in rows]
        if (arguments.model, *choices) != (None, None, None):
            unused = "--model, --strategy and --threshold are not used without --afresh"
            warnings.warn(f"{source.title} already holds findings, so {unused}", stacklevel=1)
    deliver(rows, results, groups, arguments.output, source.title, arguments.by)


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
        write_tables(output, {"emocause": [list(table.columns), *table.itertuples(index=False)]})
