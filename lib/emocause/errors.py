"""The one error and the one warning that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class EmocauseError(ValueError):
    """Bad input or a missing resource. The message names the cause and, if any, the fix."""


class ScriptWarning(UserWarning):
    """The text is not in the script that the model was trained on."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file's name or a line's number in front of any error from the block."""
    try:
        yield
    except EmocauseError as error:
        raise EmocauseError(f"{place}: {error}") from error.__cause__
