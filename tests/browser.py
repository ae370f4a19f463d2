"""Servers on this computer, and a Chromium that can reach nothing else."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="chromium is not on PATH"
)
PATIENCE = 300  # seconds; only a failure waits this long
# Below those that the system hands out, one of which a kernel could take before our server binds.
PORTS = iter(range(20000 + os.getpid() % 10000, 32768))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(PORTS))) as probe:
            return probe.getsockname()[1]


@contextmanager
def serving(*arguments, **variables):
    """Runs Python with these arguments, in which PORT stands for a free port."""
    port = free_port()
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | variables | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, *(str(each).replace("PORT", str(port)) for each in arguments)]

    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, env=environment, stderr=log) as server,
    ):

        def listens():
            assert server.poll() is None
            said = re.search(r"http://[\w.]+:\d+/\S*", Path(log.name).read_text())
            server.port, server.address = port, said and said[0]  # the one that a person is told
            with socket.socket() as client:
                return said and client.connect_ex(("127.0.0.1", port)) == 0

        try:
            until(listens)
            yield server
        finally:
            server.terminate()
            print(Path(log.name).read_text())


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])
        context = browser.new_context(viewport={"width": 1000, "height": 900})
        context.set_default_timeout(PATIENCE * 1000)
        yield context
        browser.close()
