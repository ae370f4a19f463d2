"""Where things are kept, and how to write them without leaving half a file."""

import errno
import filecmp
import os
import shutil
import tempfile
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from emocause.errors import EmocauseError

ASSETS = Path(__file__).parent / "assets"


def cache_folder() -> Path:
    return Path(os.environ.get("EMOCAUSE_CACHE") or user_cache_path("emocause")).expanduser()


@contextmanager
def atomically(target: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or folder, that becomes `target` if the block ends well."""
    with _scratch_beside(target) as scratch:
        yield scratch
        scratch.replace(target)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise EmocauseError(f"cannot write {target}: {error.strerror}") from error
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


@contextmanager
def delivering(target: Path) -> Iterator[Path]:
    """`atomically`, for a user's own file or folder: neither the old nor the new is ever lost."""
    target = target.resolve()
    with _scratch_beside(target) as scratch:
        if target.is_file():
            scratch.touch(0o600)  # the file that it replaces may be private
        yield scratch
        finished = scratch.rename(_unused(target, "new"))
    try:
        _replace(target, finished)
    except OSError as error:
        raise EmocauseError(
            f"cannot write {target}: {error.strerror}. Is it open in another program, or in use? "
            f"The finished work is kept as {finished}"
        ) from error


def _replace(target: Path, finished: Path) -> None:
    backup = None
    if target.is_file():
        shutil.copymode(target, finished)
        if not filecmp.cmp(target, finished, shallow=False):
            backup = target.rename(_unused(target, "backup"))
    elif target.is_dir():
        target.rmdir()  # only an empty one; Windows renames nothing onto a folder
    try:
        finished.replace(target)
    except OSError:
        if backup:
            backup.rename(target)
        raise
    if backup:
        warnings.warn(f"the earlier {target.name} is kept as {backup}", stacklevel=4)


def _unused(target: Path, word: str) -> Path:
    """A name beside `target` that nothing has, such as pairs.backup-2.csv."""
    names = (target.with_stem(f"{target.stem}.{word}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_writable(target: Path) -> None:
    """Fail now, not after the work."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise EmocauseError(f"cannot write {target}: {error.strerror}") from error
