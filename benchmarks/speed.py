"""Run the speed benchmark on this machine's CPU, and print its figures.

It downloads the corpora and the encoders, and then takes about ten minutes on one thread.
"""

import argparse
import tempfile
from pathlib import Path

import torch

from study.harness.records import load_record, make_record
from study.speed.contenders import Contender
from study.speed.frames import rounds_frame, speed_table
from study.speed.timing import FIRST_RESULT, TIMINGS, Timing

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models",
        nargs="*",
        metavar="MODEL",
        help="time only these, on English answers: a name, a folder, or NAME@COMMIT for the model "
        "that was shipped at that commit",
    )
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    options = parser.parse_args()
    torch.set_num_threads(max(options.threads, 1))
    chosen = tuple(map(Contender, dict.fromkeys(options.models)))
    timings = [Timing("English answers", chosen)] if chosen else TIMINGS
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for job in timings:
            print(job.name, "...", flush=True)
            make_record(job, folder)
        print(speed_table(rounds_frame(timings, folder)).round(2).to_string(index=False, na_rep=""))
        if not chosen:
            make_record(FIRST_RESULT, folder)
            print(
                "CPU seconds to a first result:",
                *load_record(FIRST_RESULT, folder).result["cpu_seconds"],
            )
