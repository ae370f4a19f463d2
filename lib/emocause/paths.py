"""Where things are kept, and how to write them without leaving half a file."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from emocause.errors import EmocauseError

ASSETS = Path(__file__).parent / "assets"


def cache_folder() -> Path:
    return Path(os.environ.get("EMOCAUSE_CACHE") or user_cache_path("emocause")).expanduser()


@contextmanager
def atomically(target: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or folder, that becomes `target` if the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


def check_writable(target: Path) -> None:
    """Fail now, not after the work."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise EmocauseError(f"cannot write {target}: {error.strerror}") from error
