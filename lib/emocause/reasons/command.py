"""The steps of `emocause reasons`: rows to results, and their themes to a page, table or screen."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd
from tqdm import tqdm

from emocause.errors import located
from emocause.files.gathering import opened_by
from emocause.files.outputs import check_output, text_output, write_tables
from emocause.files.rows import Row, column_key
from emocause.method.decoding import Prediction
from emocause.reasons.columns import group_names, periods_of, ratings_of
from emocause.reasons.frames import by_respondent
from emocause.reasons.report import write_report
from emocause.reasons.saved_themes import SHEET, load_themes, theme_table
from emocause.reasons.summary import Reasons, with_themes
from emocause.result import Result, labelled_result


def run(arguments: Namespace) -> None:
    """Also for `emocause extract --output report.html`. Mistakes show before any model loads."""
    output = arguments.output
    if output:
        inputs = filter(None, [*arguments.files, arguments.themes])
        check_output(output, inputs, (".html", ".csv", ".xlsx"))
    with located("--themes"):
        saved = arguments.themes and load_themes(arguments.themes)
    with opened_by(arguments) as source:
        corrected = not arguments.afresh and source.has_labels()
        rows = source.labelled_rows() if corrected else list(source.rows())

        def column(flag: str, asked: str | None, read: Callable[[Any], Any] = list) -> Any:
            if asked is None or not rows:
                return None, None
            if column_key(asked) == "id":
                return "id", read(row.id for row in rows)
            with located(f"{flag} {asked!r}"):
                name = source.column(rows, asked)
                return name, read(row.cells.get(name) for row in rows)

        by, groups = column("--by", arguments.by, group_names)
        _, periods = column("--date", arguments.date, periods_of)
        rating, ratings = column("--rating", arguments.rating, ratings_of)
        shown = dict(column("--show", x) for x in filter(None, [rating, *arguments.show]))

    if corrected and (arguments.model, arguments.strategy, arguments.threshold) != (None,) * 3:
        unused = "--model, --strategy and --threshold are not used without --afresh"
        warnings.warn(f"{source.title} already holds findings, so {unused}", stacklevel=1)
    read = map(_corrected, rows) if corrected else _extracted(rows, arguments)
    results = [_headed(row, result) for row, result in zip(rows, read, strict=True)]
    is_page = bool(output) and output.suffix.lower() == ".html"
    found = Reasons(results, groups=groups, periods=periods, ratings=ratings, saved=saved)
    found = with_themes(found, progress=True, needed=not is_page)

    if not output:
        print(found)
    elif is_page:
        if found.warning:
            warnings.warn(found.warning, stacklevel=1)
        cells = [{name: values[at] for name, values in shown.items()} for at in range(len(rows))]
        with text_output(output) as file:
            write_report(file, found, cells, source.title, by)
    else:
        text_column, *_ = arguments.text_columns or ["text"]
        sheets = {
            "emocause": _cells(found.to_dataframe().round(4)),
            "Answers": _cells(by_respondent(found, rows, text_column)),
            SHEET: iter(theme_table(found.themes, saved)),
        }
        texts = {row.column or text_column for row in rows}
        write_tables(output, sheets, ["theme", "quote", "examples", "subjects", *texts])


def _corrected(row: Row) -> Result:
    return replace(labelled_result(row.document), warning=None if row.checked else row.warning)


def _extracted(rows: Sequence[Row], arguments: Namespace) -> Iterator[Result]:
    from emocause.extractor import Extractor, stream_results

    model, float32, device = arguments.model or "auto", arguments.float32, arguments.device
    extractor = Extractor.load(model, float32=float32, device=device)
    stream = stream_results(extractor, rows, arguments.strategy, arguments.threshold)
    for row, result in tqdm(stream, "extracting", len(rows), unit="document"):
        if row.warning and not row.document.text.strip():  # a cell that could not be read
            result = replace(result, model=None, warning=row.warning)
        yield replace(result, _prediction=Prediction())  # rejected candidates take much memory


def _headed(row: Row, result: Result) -> Result:
    """Each column of answers gets a heading of its own, even if it asks nothing."""
    if not row.column or " ".join(row.column.split()) == result.question:
        return result
    return replace(result, question=": ".join(filter(None, [row.column, result.question])))


def _cells(frame: pd.DataFrame) -> Iterator[Sequence[Any]]:
    values = frame.astype(object).where(frame.notna(), None)
    return chain([list(frame.columns)], values.itertuples(index=False, name=None))
