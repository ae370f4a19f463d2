"""Files to and from the browser, which also guards the work that is not yet downloaded."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from emocause.files.inputs import SUFFIXES

MOST_BYTES = 100_000_000  # room for the download of the largest file that `Upload` takes


class FileButtons(anywidget.AnyWidget):
    """ipywidgets' FileUpload sends a file as one message, and Jupyter drops one over 10 MB."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    accept = traitlets.Unicode(",".join(SUFFIXES)).tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)
    can_download = traitlets.Bool(False).tag(sync=True)
    unsaved = traitlets.Bool(False).tag(sync=True)

    def connect(
        self, on_upload: Callable[[str, bytes], None], on_download: Callable[[str], None]
    ) -> None:
        parts: list[bytes] = []

        def receive(_: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
            if "download" in message:
                on_download(message["download"])
                return
            parts[message["part"] :] = [b"".join(buffers)]
            if message["last"]:
                content, parts[:] = b"".join(parts), []
                on_upload(message["name"], content)

        self.on_msg(receive)

    def deliver(self, name: str, content: bytes) -> None:
        self.send({"name": name}, [content])

    def keep(self, key: int, line: str | None) -> None:
        """The browser holds a spare copy of each corrected text, in case Python stops."""
        self.send({"key": key, "line": line})
