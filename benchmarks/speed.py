"""Run the speed benchmark on this machine, in both languages, and print its tables.

It downloads the corpora, and takes about half an hour on one thread of an idle x86 CPU.
"""

import argparse
import tempfile
from pathlib import Path

import torch

from emocause.text.document import LANGUAGES
from study.harness.records import make_record
from study.speed import frames as speed_frames
from study.speed.against_paper import Fidelity, Timing
from study.speed.first_result import FirstResult
from study.speed.processes import new_process
from study.speed.short_answers import ShortAnswers

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    parser.add_argument(
        "--quick", action="store_true", help="only short answers and the first result; any CPU"
    )
    options = parser.parse_args()
    torch.set_num_threads(max(options.threads, 1))
    kinds = [ShortAnswers, FirstResult] + ([] if options.quick else [Timing, Fidelity])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for job in (kind(language) for kind in kinds for language in LANGUAGES):
            print(job.name, "...", flush=True)
            with new_process() as process:
                process.submit(make_record, job, folder).result()
        tables = [
            speed_frames.short_answers_table(speed_frames.rounds_frame(folder)),
            speed_frames.first_result_table(folder),
        ]
        if not options.quick:
            tables += [
                speed_frames.timing_table(folder),
                speed_frames.widget_table(folder),
                speed_frames.fidelity_table(folder),
            ]
    for table in tables:
        print(table.round(4).to_string(index=False, na_rep=""), end="\n\n")
