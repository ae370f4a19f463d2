"""Voila, made safe to leave running: only its owner gets in, and a kernel ends with its page."""

import asyncio
import json
import re
import signal
import tempfile
import webbrowser
from datetime import UTC, datetime
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlencode

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.routing import HostMatches, Rule
from tornado.web import ErrorHandler, RequestHandler, authenticated
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

MOST_PAGES = 3  # each has a kernel, with a model of its own

# A site whose name points at this computer could otherwise read the pages.
_NOT_LOCAL = r"(?!(localhost|127\.0\.0\.1|\[::1\])$).*"
_HEAD = Path(__file__).with_name("server_head.html").read_text("utf-8")
_REMOTE_STYLES = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_FULL = (
    '<!DOCTYPE html><meta http-equiv="refresh" content="3"><title>emocause</title>'
    f"<p>The demo is open in {MOST_PAGES} pages, which is its limit. Close one, and this page will "
    "start by itself.</p>"
)


class _ThisPython(KernelSpecManager):
    def _kernel_dirs_default(self) -> list[str]:
        return []  # with no installed kernel to find, "python3" is the running interpreter


class _Kernels(AsyncMappingKernelManager):
    def notify_disconnect(self, kernel_id: str) -> None:
        """Idleness counts from now, so a page has time to connect again after a laptop's sleep."""
        super().notify_disconnect(kernel_id)
        if kernel_id in self:
            self.get_kernel(kernel_id).last_activity = datetime.now(UTC)  # type: ignore[attr-defined]


class _Page(TornadoVoilaHandler):  # type: ignore[misc]
    _starting = asyncio.Lock()

    @authenticated
    async def get(self, path: str | None = None) -> None:
        if path:
            self.redirect_to_file(path)
            return
        parts = self.get_generator()
        async with self._starting:  # the kernel is counted once the first part has come
            if len(self.kernel_manager) >= MOST_PAGES:
                self.set_status(503)
                self.write(_FULL)
                return
            part = await anext(parts)
        head = _HEAD % self.xsrf_token.decode()
        while part is not None:
            if head and "<head>" in part:
                part, head = part.replace("<head>", head, 1), ""
            self.write(_REMOTE_STYLES.sub("", part))
            self.flush()
            part = await anext(parts, None)


class _Login(RequestHandler):
    def get(self) -> None:
        self.write("Open the whole address that 'emocause demo' printed, with its token.")


class _LocalVoila(Voila):  # type: ignore[misc]
    def launch_browser(self) -> None:
        """Voila's own leaves out the token. It goes in a file, as anyone can see a command line."""
        page = Path(self.connection_dir) / "open.html"
        address = f"{self.connection_url}?{urlencode({'token': self.identity_provider.token})}"
        page.write_text(f'<script>location.replace("{address}")</script>')
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    def init_handlers(self) -> list[Any]:
        refusal = Rule(HostMatches(_NOT_LOCAL), ErrorHandler, {"status_code": 403})
        return [refusal, ("/login", _Login)] + [
            (route, _Page if handler is TornadoVoilaHandler else handler, *options)
            for route, handler, *options in super().init_handlers()
        ]


def serve_cell(
    source: str, port: int, theme: str = "light", no_browser: bool = True, grace: int = 120
) -> None:
    """Serve what this code displays, until interrupted.

    A kernel whose page has gone without saying goodbye is ended after `grace` seconds.
    """
    cell: dict[str, Any] = {"id": "widget", "cell_type": "code", "source": source}
    cell |= {"metadata": {}, "execution_count": None, "outputs": []}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    settings = {
        "Voila": {
            "ip": "localhost",
            "port": port,
            "open_browser": not no_browser,
            "auto_token": True,
        },
        "VoilaConfiguration": {
            "theme": theme,
            "multi_kernel_manager_class": _Kernels,
            "kernel_spec_manager_class": _ThisPython,
        },
        "MappingKernelManager": {"cull_idle_timeout": grace, "cull_interval": grace // 4},
        # Any user of this computer could otherwise listen to what a kernel sends its page.
        "KernelManager": {"transport_encryption": "auto"},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "emocause.ipynb"
        path.write_text(json.dumps(notebook | {"cells": [cell]}))
        server = _LocalVoila.instance(config=Config(settings))
        server.initialize([str(path)])
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.start()
