"""Files to and from the browser, which also guards the work that is not yet downloaded."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from emocause.files.inputs import SUFFIXES
from emocause.widget.review import Pile

MOST_BYTES = 100_000_000  # room for the download of the largest file that `Upload` takes


class FileButtons(anywidget.AnyWidget):
    """ipywidgets' FileUpload sends a file as one message, and Jupyter drops one over 10 MB."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    accept = traitlets.Unicode(",".join(SUFFIXES)).tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)
    can_download = traitlets.Bool(False).tag(sync=True)
    unsaved = traitlets.Bool(False).tag(sync=True)
    drafts: Any = traitlets.Dict().tag(sync=True)

    def connect(self, act: Callable[..., None]) -> None:
        """`act` gets "upload" with a name and bytes, or another action with its one value."""
        parts: list[bytes] = []

        def receive(_: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
            if "action" in message:
                act(message["action"], message["value"])
                return
            parts[message["part"] :] = [b"".join(buffers)]
            if message["last"]:
                content, parts[:] = b"".join(parts), []
                act("upload", message["name"], content)

        self.on_msg(receive)

    def deliver(self, name: str, content: bytes) -> None:
        self.send({"name": name}, [content])

    def keep(self, pile: Pile, key: int, line: str | None) -> None:
        """The browser holds a spare copy of each corrected text, in case Python stops."""
        self.send({"pile": pile.key, "title": pile.title, "key": key, "line": line})
