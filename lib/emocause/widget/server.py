"""Voila, made safe to leave running: local requests only, and a kernel only while its page is."""

import asyncio
import json
import re
import signal
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.routing import HostMatches, Rule
from tornado.web import ErrorHandler, authenticated
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

MOST_PAGES = 3  # each has a kernel, with a model of its own

# A site whose name points at this computer could otherwise read the pages.
_NOT_LOCAL = r"(?!(localhost|127\.0\.0\.1|\[::1\])$).*"

# Voila lets go of the kernel on `beforeunload`, even if the person then chooses to stay. This
# listener comes first and stops that; the kernel ends on `pagehide`, when leaving is certain.
# anywidget never draws a widget that took two seconds to load, as one may on a busy computer.
_HEAD = """<head><script>
const hastyTimeout = AbortSignal.timeout.bind(AbortSignal);
AbortSignal.timeout = (milliseconds) => hastyTimeout(milliseconds * 100);
addEventListener("beforeunload", (event) => {
  event.stopImmediatePropagation();
  if (document.querySelector("[data-unsaved]")) event.preventDefault();
});
addEventListener("pagehide", () => {
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  navigator.sendBeacon(`/voila/api/shutdown/${kernelId}`, new URLSearchParams({ _xsrf: "%s" }));
});
</script><style>
body.jp-Notebook { max-width: 960px; margin: 0 auto !important; padding: 8px !important }
body.jp-Notebook .jp-Cell, body.jp-Notebook .jp-OutputArea-output { padding: 0 !important }
</style>"""
_REMOTE_STYLES = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_FULL = (
    '<!DOCTYPE html><meta http-equiv="refresh" content="3"><title>emocause</title>'
    f"<p>The demo is open in {MOST_PAGES} pages, which is its limit. Close one, and this page will "
    "start by itself.</p>"
)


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


class _LocalVoila(Voila):  # type: ignore[misc]
    def init_handlers(self) -> list[Any]:
        refusal = Rule(HostMatches(_NOT_LOCAL), ErrorHandler, {"status_code": 403})
        return [refusal] + [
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
        "Voila": {"ip": "localhost", "port": port, "open_browser": not no_browser},
        "VoilaConfiguration": {"theme": theme, "multi_kernel_manager_class": _Kernels},
        "MappingKernelManager": {"cull_idle_timeout": grace, "cull_interval": grace // 4},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "emocause.ipynb"
        path.write_text(json.dumps(notebook | {"cells": [cell]}))
        server = _LocalVoila.instance(config=Config(settings))
        server.initialize([str(path)])
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.start()
