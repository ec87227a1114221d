"""Errors and warnings, each with its place in the user's text."""


class _Placed(Exception):
    """`str()` of it is what the command line prints. A part of the place that is unknown is None."""

    def __init__(
        self,
        text: str,
        message: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(text)
        self.message = text if message is None else message
        self.file = file
        self.line = line
        self.column = column


class Error(_Placed):
    """A call that raises one has changed nothing."""


class UsageError(Error, ValueError):
    """An option or an argument makes no sense."""


class InputError(Error, ValueError):
    """A text, a file or a table is malformed."""


class LimitError(Error):
    """The input is past a stated limit."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class CredenceWarning(_Placed, UserWarning):
    """What the command line would print as a warning."""


class StoppedEarlyWarning(CredenceWarning):
    """A budget ended the run, so its results are those found until then."""
