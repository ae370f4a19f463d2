"""`python -m study`: execute the notebooks, make records, or export a split."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from emocause.errors import EmocauseError
from study.cdmrc.profiles import RETRAINED, Profile, as_begun
from study.harness.notebooks import execute_notebooks, notebook_number
from study.harness.output import refresh_manual
from study.harness.records import runs_folder
from study.harness.retrain import retrain
from study.harness.slurm import Slurm
from study.harness.sweep import default_workers, sweep
from study.plan import all_jobs, jobs_named
from study.psan.glove import compare_with_glove
from study.researchers.benchmarks import PARTS, export_part, load_split

CLUSTER_WORKERS = 64


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command == "export":
        export_part(load_split(options.benchmark, options.split), options.part, options.output)
    elif options.command == "run":
        jobs = [as_begun(job, runs_folder()) for job in jobs_named(options.names)]
        sweep(jobs, runs_folder(), options.workers or default_workers())
    elif options.command == "glove":
        compare_with_glove(options.file, options.into, options.workers or default_workers())
    elif _slurm_choices(options) and not options.slurm:
        parser.error("--partition, --gpus, --minutes and --memory go with --slurm")
    elif options.retrain and options.set:
        parser.error("--set changes a notebook's parameters, and does not go with --retrain")
    elif options.retrain:
        _retrain(options)
    elif options.profile != "laptop" or options.slurm:
        parser.error("--profile and --slurm go with --retrain; or try --set profile=paper")
    else:
        execute_notebooks(options.only, changes=dict(options.set))
        if not (options.only or options.set):
            refresh_manual()


def _retrain(options: argparse.Namespace) -> None:
    jobs = all_jobs(options.profile, options.only and notebook_number(options.only))
    usual: dict[str, Any] = {"gpus": int(options.profile == "paper")}
    slurm = Slurm(**usual | _slurm_choices(options)) if options.slurm else None
    workers = options.workers or (CLUSTER_WORKERS if slurm else default_workers())
    retrain([as_begun(job, options.into / "runs") for job in jobs], options.into, workers, slurm)


def _slurm_choices(options: argparse.Namespace) -> dict[str, Any]:
    given = {each.name: getattr(options, each.name) for each in fields(Slurm)}
    return {name: value for name, value in given.items() if value is not None}


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m study")
    commands = parser.add_subparsers(dest="command", required=True)

    everything = commands.add_parser("all", prog="./run_all.sh", help="execute the notebooks")
    everything.add_argument("--only", metavar="NN", help="one notebook, by its number")
    everything.add_argument(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a notebook's parameter, and write to explored/; may be repeated",
    )
    everything.add_argument("--retrain", action="store_true", help="recompute records instead")
    everything.add_argument("--profile", choices=get_args(Profile), default="laptop")
    cluster = everything.add_argument_group("retraining on a cluster; amounts are for each job")
    cluster.add_argument("--slurm", action="store_true", help="submit the runs as a job array")
    cluster.add_argument("--partition", metavar="NAME", help="default: the cluster's")
    cluster.add_argument("--gpus", type=_at_least(0), help="default: 1 for --profile paper, else 0")
    cluster.add_argument("--minutes", type=_at_least(1), help=f"default: {Slurm.minutes}")
    cluster.add_argument("--memory", type=_at_least(1), help=f"in GB; default: {Slurm.memory}")

    run = commands.add_parser("run", help="make the records that are missing")
    run.add_argument("names", nargs="+", metavar="NAME", help="a record's name, or its start")

    glove = commands.add_parser("glove", help="train PSAN with GloVe's vectors")
    glove.add_argument("file", type=Path, help="such as glove.6B.50d.txt")
    for command in (everything, glove):
        command.add_argument("--into", type=Path, default=RETRAINED, metavar="FOLDER")
    for command in (everything, run, glove):
        command.add_argument("--workers", type=_at_least(1), help="how many runs at a time")

    export = commands.add_parser("export", help="write part of a split as JSON Lines")
    export.add_argument("benchmark")
    export.add_argument("split", type=int)
    export.add_argument("part", choices=PARTS)
    export.add_argument("output", type=Path)
    return parser


if __name__ == "__main__":
    try:
        main()
    except EmocauseError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; finished records are kept, and the same command resumes")
