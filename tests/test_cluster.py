"""The real submitit, against stand-ins for Slurm's commands that run each job at once."""

import os
from dataclasses import dataclass

import pytest

from emocause import EmocauseError
from study.__main__ import main
from study.harness import slurm as cluster
from study.harness.records import Job, Outcome, load_record
from study.harness.slurm import Slurm, sweep_on_slurm
from study.plan import all_jobs

COMMANDS = {
    # Keeps the script; the queue holds the array until squeue has been asked once.
    "sbatch": """
        grep -q 'partition=none' "$1" && { echo 'invalid partition' >&2; exit 1; }
        cp "$1" "$STATE/script"; touch "$STATE/queued"; echo "Submitted batch job 7" """,
    "squeue": """
        if [ -e "$STATE/queued" ]; then mv "$STATE/queued" "$STATE/running"; echo 7_0; exit; fi
        [ -e "$STATE/running" ] || exit 0
        [ -e "$STATE/busy" ] && { rm "$STATE/busy"; echo 'timed out' >&2; exit 1; }
        rm "$STATE/running"
        last=$(sed -n 's/.*--array=0-\\([0-9]*\\).*/\\1/p' "$STATE/script")
        [ -z "$last" ] && SLURM_JOB_ID=7 bash "$STATE/script" >&2
        for task in $(seq 0 "${last:--1}"); do
            [ "$task" = "$CANCELLED" ] && continue
            SLURM_JOB_ID=7 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$task bash "$STATE/script" >&2
        done; exit 0""",
    "srun": """
        log=$(echo "$3" | sed "s/%A_%a/7_$SLURM_ARRAY_TASK_ID/; s/%j/7/; s/%t/0/")
        shift 3; exec "$@" > "$log" 2>&1""",
}


@dataclass(frozen=True)
class Inverse(Job):
    number: int

    @property
    def name(self):
        return f"inverse/{self.number}"

    def compute(self, folder):
        return Outcome({"inverse": 1 / self.number})

    def headline(self, result):
        return result


@pytest.fixture
def state(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name, body in COMMANDS.items():
        (folder / name).write_text("#!/bin/bash\n" + body)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(__file__), prepend=os.pathsep)
    monkeypatch.setenv("STATE", str(folder))
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0)
    return folder


def test_failed_and_cancelled_jobs_are_listed_and_a_rerun_does_only_those(
    state, tmp_path, monkeypatch, capsys
):
    jobs, runs = [Inverse(2), Inverse(0), Inverse(4)], tmp_path / "runs"
    monkeypatch.setenv("CANCELLED", "2")
    (state / "busy").touch()
    with pytest.raises(EmocauseError, match=r"failed.*: inverse/0, inverse/4$"):
        sweep_on_slurm(jobs, runs, 2, Slurm("big", gpus=2, minutes=90))
    script = (state / "script").read_text()
    for line in ("array=0-2%2", "partition=big", "gres=gpu:2", "time=90", "mem=8G"):
        assert f"#SBATCH --{line}\n" in script
    *_, crashed, cancelled = capsys.readouterr().out.splitlines()
    with open(crashed.removeprefix("inverse/0 failed: see ")) as log:
        assert "ZeroDivisionError" in log.read()
    assert cancelled == "inverse/4 failed: it never started"

    written = jobs[0].path(runs).stat().st_mtime_ns
    sweep_on_slurm([jobs[0], jobs[2]], runs, 2, Slurm())
    assert jobs[0].path(runs).stat().st_mtime_ns == written
    assert load_record(jobs[2], runs).result == {"inverse": 0.25}
    assert "gres" not in (state / "script").read_text()


def test_a_rerun_waits_for_jobs_still_queued_and_submits_none_twice(state, tmp_path, monkeypatch):
    job, runs = Inverse(2), tmp_path / "runs"

    def interrupt(name):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cluster, "_wait", interrupt)
        sweep_on_slurm([job], runs, 1, Slurm())
    (state / "sbatch").write_text("#!/bin/bash\nexit 1")
    sweep_on_slurm([job], runs, 1, Slurm())
    assert load_record(job, runs).result == {"inverse": 0.5}


def test_a_refusal_or_a_machine_without_slurm_gives_a_message(state, tmp_path, monkeypatch):
    with pytest.raises(EmocauseError, match=r"refused.*invalid partition"):
        sweep_on_slurm([Inverse(2)], tmp_path / "runs", 1, Slurm("none"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EmocauseError, match="login node"):
        sweep_on_slurm([Inverse(2)], tmp_path / "runs", 1, Slurm())


def test_the_paper_profile_asks_for_a_gpu_unless_told_otherwise(monkeypatch):
    calls = []
    monkeypatch.setattr("study.__main__.retrain", lambda *given: calls.append(given))
    paper = ["all", "--retrain", "--slurm", "--profile", "paper"]
    main(paper)
    main([*paper, "--gpus", "0", "--partition", "long", "--minutes", "5", "--only", "05"])
    assert [call[3] for call in calls] == [Slurm(gpus=1), Slurm("long", 0, 5)]
    assert set(calls[1][0]) < set(calls[0][0]) == set(all_jobs("paper"))
    assert all(job.configuration.model.reader == "cross" for job in calls[0][0])
    assert len({job.name for job in calls[0][0]}) == len(calls[0][0])


@pytest.mark.parametrize(
    "flags", [["--slurm"], ["--retrain", "--gpus", "0"], ["--retrain", "--slurm", "--minutes", "0"]]
)
def test_cluster_flags_that_make_no_sense_are_refused(flags):
    with pytest.raises(SystemExit, match="2"):
        main(["all", *flags])
