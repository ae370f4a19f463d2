"""What the command does about its surroundings: the shell, a pipe and the disk."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

from emocause import cli
from emocause.cli import main

FIXTURES = Path(__file__).parent / "fixtures"
# Writes results that need no model, where no file may grow past a size.
FULL_DISK = """
import resource, sys
from emocause import cli
from emocause.files.inputs import load_samples, Row
from emocause.files.outputs import write_file, write_json_lines
from emocause.result import labelled_result

def _extract(arguments):
    rows = [(Row(each.id, each), labelled_result(each)) for each in load_samples("en")]
    if arguments.output:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        return write_file(arguments.output, rows, [])
    write_json_lines(sys.stdout, rows * 100)

cli._extract = _extract
sys.exit(cli.main())
"""


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path, monkeypatch):
    seen = []

    def _extract(arguments):
        seen.extend(path.name for path in arguments.files)

    monkeypatch.setattr(cli, "_extract", _extract)
    monkeypatch.chdir(tmp_path)
    for name in ("b.csv", "a.csv", "[a].txt", "a.txt"):
        Path(name).touch()
    main(["extract", "*.csv", "[a].txt", "*.md"])
    assert seen == ["a.csv", "b.csv", "[a].txt", "*.md"]


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 1)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, capsys, platform, status):
    def _extract(arguments):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(cli, "_extract", _extract)
    monkeypatch.setattr(sys, "platform", platform)
    assert (main(["extract", "a.csv"]), bool(capsys.readouterr().err)) == (status, bool(status))


def test_a_closed_pipe_ends_it_quietly():
    command = [sys.executable, "-c", FULL_DISK, "extract", "a.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx"])
def test_a_full_disk_gets_one_line_that_names_the_file(tmp_path, name):
    command = [sys.executable, "-c", FULL_DISK, "extract", "a.csv", "--output", tmp_path / name]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == f"emocause: error: cannot write {tmp_path / name}: File too large\n"
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])


@pytest.mark.parametrize("name", ["findings_v2.csv", "findings_v3.xlsx", "documents_v2.jsonl"])
def test_extract_does_not_drop_corrections(tmp_path, capsys, name):
    assert main(["extract", str(FIXTURES / name), "--output", str(tmp_path / "a.xlsx")]) == 1
    assert "--afresh" in capsys.readouterr().err
