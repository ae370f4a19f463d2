"""Work that is not yet downloaded, kept on disk so that it outlives a crash.

A draft is a line that names a pile, and then a line for each text and for each change to one.
"""

import json
import os
import uuid
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from emocause.errors import EmocauseError
from emocause.files.rows import Row
from emocause.text.build import build_document
from emocause.text.document import Finding, Span
from emocause.widget.edits import Edits
from emocause.widget.review import Entry, Pile

FORMAT_VERSION = 1
_OF_ROW = ("id", "other_columns", "warning", "edited")


class Drafts:
    def __init__(self) -> None:
        state = os.environ.get("EMOCAUSE_STATE") or user_state_path("emocause")
        self._folder = Path(state).expanduser() / "drafts"
        self._written: dict[Pile, tuple[Path, dict[int, Edits]]] = {}
        self.left: dict[str, dict[str, Any]] = {}  # by earlier widgets, under their files' names
        for path in self._folder.glob("*.jsonl"):
            with suppress(OSError, ValueError), path.open("rb") as file:
                self.left[path.name] = json.loads(file.readline()) | {"time": path.stat().st_mtime}

    def keep(self, unsaved: list[Pile]) -> None:
        try:
            for pile in unsaved:
                self._write(pile)
            for pile in self._written.keys() - unsaved:
                self._written.pop(pile)[0].unlink(missing_ok=True)
        except OSError as error:
            where = f"{self._folder}: {error.strerror}"
            warnings.warn(f"Download your work, as it cannot be kept in {where}", stacklevel=2)

    def _write(self, pile: Pile) -> None:
        path, written = self._written.setdefault(pile, (self._folder / f"{uuid.uuid4()}.jsonl", {}))
        lines: list[dict[str, Any]] = []
        if not written or not path.exists():  # another page may have taken it
            lines = [{"format_version": FORMAT_VERSION, "name": pile.name, "part": pile.part}]
            written = {}
        changed = [each for each in pile.entries if written.get(each.key) is not each.edits]
        for each in changed:
            row = {} if each.key in written else _row_fields(each.row)
            lines.append({"key": each.key, **row, "edits": asdict(each.edits)})
        if lines:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("a" if written else "w") as file:  # a cut line spoils no later one
                file.write("\n".join([""] * bool(written) + [json.dumps(each) for each in lines]))
            self._written[pile] = path, written | {each.key: each.edits for each in changed}

    def restore(self, name: str) -> Pile:
        """It moves to a draft of this widget's own, as the one that wrote it may still be open."""
        head, texts = self.left[name], dict[int, dict[str, Any]]()
        if head["format_version"] > FORMAT_VERSION:
            raise EmocauseError(
                "These corrections are from a newer emocause; upgrade to read them."
            )
        path = self._folder / name
        for line in path.read_bytes().splitlines()[1:] if path.exists() else ():
            with suppress(ValueError):  # cut short by the crash
                fields = json.loads(line)
                texts.setdefault(fields["key"], {}).update(fields)
        if not texts:
            self.delete(name)
            raise EmocauseError("Another page has since downloaded, restored or deleted these.")
        pile = Pile(head["name"], list(map(_entry, texts.values())), head["part"])
        self._write(pile)
        self.delete(name)
        return pile

    def delete(self, name: str) -> None:
        del self.left[name]
        (self._folder / name).unlink(missing_ok=True)


def _row_fields(row: Row) -> dict[str, Any]:
    document = row.document
    said = {"text": document.text, "clauses": document.texts, "question": document.question}
    return {"document": said, **{name: getattr(row, name) for name in _OF_ROW}}


def _entry(fields: dict[str, Any]) -> Entry:
    def finding(cue: Any, cause: Any, **rest: Any) -> Finding:
        return Finding(cue=cue and Span(**cue), cause=cause and Span(**cause), **rest)

    edits: dict[str, Any] = {
        name: tuple(finding(**each) for each in value) if isinstance(value, list) else value
        for name, value in fields["edits"].items()
    }
    document = build_document(str(fields["id"]), **fields["document"])
    row = Row(document=document, **{name: fields[name] for name in _OF_ROW})
    return Entry(row, Edits(**edits))
