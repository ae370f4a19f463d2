"""The `emocause` command. Heavy imports wait until the arguments have been checked."""

import argparse
import errno
import glob
import io
import json
import os
import signal
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from emocause.errors import EmocauseError
from emocause.method.decoding import OFFERED_STRATEGIES
from emocause.psan import DEFAULT_MODEL, MODELS
from emocause.text.document import LANGUAGES

_MODEL_HELP = "auto (any language), en, zh, en-novels, zh-news, or a saved model's folder"
_FILE_HELP = (
    ".csv, .tsv, .xlsx, .jsonl, .json, .txt or .md; a folder of texts; - for standard input"
)
_COLUMNS: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMN"}
_LABELLED_HELP = "corrected output (.xlsx, .csv, .jsonl), or the field's text format (.txt)"


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if "files" in options:  # Windows leaves *.csv for the program to expand
        options.files = [Path(each) for path in options.files for each in _matches(path)]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Being killed unwinds the stack as Ctrl-C does, which removes scratch files.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings():
            said: set[str] = set()
            warnings.showwarning = lambda message, *_: _say_once(str(message), said)
            vars(options).pop("command")(options)
            sys.stdout.flush()
    except (EmocauseError, OSError) as error:
        try:
            sys.stdout.flush()
        except OSError:  # it would fail once more as Python exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A pipe that is closed, as by `| head`, is no fault. Windows calls it an invalid argument.
        closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if (
            not isinstance(error, OSError)
            or error.errno not in (errno.EPIPE, closed)
            or error.filename
        ):
            print(f"emocause: error: {error}", file=sys.stderr)
            return 1
    except KeyboardInterrupt:
        print("emocause: stopped", file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _matches(path: Path) -> list[str]:
    return ([] if os.path.exists(path) else sorted(glob.glob(str(path)))) or [str(path)]


def _say_once(message: str, said: set[str]) -> None:
    from tqdm import tqdm

    if message not in said:
        said.add(message)
        tqdm.write(f"emocause: warning: {message}", sys.stderr)


def _extract(arguments: Namespace) -> None:
    from tqdm import tqdm

    from emocause.files.gathering import opened_by
    from emocause.files.outputs import check_output, write_file, write_json_lines

    if output := arguments.output:
        if output.suffix.lower() == ".html":
            return _reasons(arguments)
        check_output(output, arguments.files)
    with opened_by(arguments) as source:
        if not arguments.afresh:
            source.check_uncorrected()
        count, columns = source.survey()

        from emocause.extractor import Extractor, stream_results

        model = arguments.model or "auto"
        extractor = Extractor.load(model, float32=arguments.float32, device=arguments.device)
        stream = stream_results(extractor, source.rows(), arguments.strategy, arguments.threshold)
        with tqdm(stream, "extracting", count, unit="document") as extracted:
            if not output:
                write_json_lines(sys.stdout, extracted)
            else:
                write_file(output, extracted, columns)


def _reasons(arguments: Namespace) -> None:
    from emocause.reasons.command import run

    run(arguments)


def _explain(arguments: Namespace) -> None:
    from tqdm import tqdm

    from emocause.files.gathering import opened_by
    from emocause.files.outputs import write_json_lines

    with opened_by(arguments) as source:
        count, _ = source.survey()

        from emocause.explainer import Explainer, stream_explanations

        explainer = Explainer.load(arguments.model, device=arguments.device)
        stream = stream_explanations(explainer, source.rows())
        with tqdm(stream, "explaining", count, unit="message") as explained:
            write_json_lines(sys.stdout, explained)


def _train(arguments: Namespace) -> None:
    from emocause.nn.saving import DESCRIPTION
    from emocause.training import train

    train(**vars(arguments))
    about = json.loads((arguments.output.expanduser() / DESCRIPTION).read_bytes())["training"]
    chosen = next(each for each in about["history"] if each["number"] == about["chosen_epoch"])
    print(
        f"Saved epoch {chosen['number']} in {arguments.output}: {about['development_measure']} "
        f"{chosen['development_f1']:.3f} on {len(about['development_ids'])} development documents"
    )


def _evaluate(arguments: Namespace) -> None:
    from emocause.evaluation import evaluate

    report = {
        name: {rate: round(getattr(score, rate), 4) for rate in ("precision", "recall", "f1")}
        | asdict(score)
        for name, score in vars(evaluate(**vars(arguments), progress=True)).items()
    }
    print(json.dumps(report, indent=2))


def _demo(arguments: Namespace) -> None:
    from emocause.widget.demo import serve

    serve(**vars(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="emocause", description="Find what is felt in a text, and why."
    )
    parser.add_argument("--version", action="version", version=version("emocause"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Any, summary: str, file_help: str | None = None, several: bool = False
    ) -> argparse.ArgumentParser:
        name = run.__name__.lstrip("_")
        # Abbreviated flags would stop working whenever a flag is added.
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(command=run)
        if several:
            sub.set_defaults(question=None, many=name == "reasons")
            sub.add_argument("files", type=Path, nargs="+", metavar="FILE", help=file_help)
            sub.add_argument(
                "--no-header",
                dest="header",
                action="store_false",
                help="the first row is data, and --text-column is a number; "
                "a text file has a text to a line",
            )
            sub.add_argument(
                "--text-column", **_COLUMNS, dest="text_columns", help="repeatable; default: text"
            )
        elif file_help:
            sub.add_argument("file", type=Path, metavar="FILE", help=file_help)
            sub.add_argument("--text-column", default="text", metavar="NAME", help="default: text")
        if file_help:
            sub.add_argument("--encoding", default="utf-8", help="such as gb18030; default: utf-8")
            sub.add_argument("--sheet", metavar="NAME", help="which sheet of a workbook to read")
        return sub

    extract = command(_extract, "find feelings and their causes in files", _FILE_HELP, several=True)
    extract.add_argument(
        "--output",
        type=Path,
        metavar="OUT",
        help=".xlsx (best for correcting), .csv, .jsonl or .html; default: print JSON Lines",
    )
    reasons = command(
        _reasons,
        "group the causes into themes, and count them",
        "texts, as for extract; or its output, with any corrections",
        several=True,
    )
    reasons.add_argument("--by", metavar="COLUMN", help="compare the groups in this column")
    reasons.add_argument("--date", metavar="COLUMN", help="follow the themes over these dates")
    reasons.add_argument("--rating", metavar="COLUMN", help="set the themes beside these ratings")
    reasons.add_argument("--themes", type=Path, metavar="FILE", help="count these saved themes")
    extract.set_defaults(by=None, date=None, rating=None, themes=None)  # for its report
    for sub in (extract, reasons):
        sub.add_argument(
            "--question",
            action="append",
            help="what the texts answer, or a column of questions; default: a heading that asks",
        )
        sub.add_argument("--show", **_COLUMNS, help="a further column for the page; repeatable")
        sub.add_argument("--afresh", action="store_true", help="ignore the findings in the file")
    reasons.add_argument(
        "--output",
        type=Path,
        metavar="OUT",
        help=".html (a report), .xlsx or .csv; default: print the top five of each kind",
    )
    explain = command(
        _explain, "detect causal explanations in English messages", _FILE_HELP, several=True
    )
    explain.add_argument(
        "--model",
        choices=MODELS,
        default=DEFAULT_MODEL,
        help=f"psan needs spaCy's parser; default: {DEFAULT_MODEL}",
    )
    train = command(_train, "train a model on your own labels", _LABELLED_HELP)
    train.add_argument("--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    train.add_argument("--language", choices=["auto", *LANGUAGES], help="of a new model")
    train.add_argument("--checkpoint", metavar="FILE", help="lets an interrupted run resume")
    train.add_argument("--start-from", metavar="MODEL", help="a shipped model, or a folder")
    train.add_argument(
        "--own-categories", action="store_true", help="the file's replace the model's"
    )
    train.add_argument("--encoder", metavar="NAME", help="a BERT-like hub model, or its folder")
    train.add_argument("--development", metavar="FILE", help="default: 15%% of the training file")
    train.add_argument("--epochs", type=int, help="default: suited to the file's size")
    train.add_argument("--seed", type=int, default=0, help="default: 0")
    evaluate = command(
        _evaluate, "score a model, or any system's output, against labels", _LABELLED_HELP
    )
    evaluate.add_argument(
        "--predictions", type=Path, metavar="OTHER", help="score this output, in place of a model"
    )
    for sub in (extract, reasons, evaluate):
        sub.add_argument("--model", help=f"{_MODEL_HELP}; default: auto")
        sub.add_argument("--strategy", choices=OFFERED_STRATEGIES, help="default: mean")
        sub.add_argument("--threshold", type=float, help="0 to 1; higher gives fewer findings")
        sub.add_argument("--float32", action="store_true", help="no int8 or float16; slower")
    for sub in (extract, reasons, explain, train, evaluate):
        sub.add_argument("--device", help="such as cpu or cuda:1; default: a GPU, if one works")
    demo = command(_demo, "open the widget in a browser, on localhost")
    demo.add_argument("--model", default="auto", help=f"{_MODEL_HELP}; default: auto")
    demo.add_argument("--port", type=int, default=8866, help="default: 8866")
    demo.add_argument("--theme", choices=["light", "dark"], default="light")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser
