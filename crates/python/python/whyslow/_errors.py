"""Exceptions, and the warning that a diagnostic becomes."""

from whyslow._records import Diagnostic


class Error(Exception):
    """Why a question could not be answered.

    Attributes:
        message: The cause and, where there is one, the remedy.
        file: The file at fault, if one is.
    """

    message: str = ""
    file: str | None = None


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class UnknownFormatError(Error):
    """The input is in no known format."""


class MalformedError(Error):
    """The format is known, but nothing could be saved from the input."""


class LimitError(Error):
    """The input is past a stated limit of size or nesting."""


class MissingDataError(Error):
    """The input is sound, but lacks the data that the question needs."""


class UsageError(Error, ValueError):
    """An option or a call is wrong."""


class DiagnosticWarning(UserWarning):
    """Something was skipped, repaired or lost.

    Attributes:
        diagnostic: The same, as data.
    """

    diagnostic: Diagnostic


_CLASSES: dict[str, type[Error]] = {
    "Io": FileError,
    "UnknownFormat": UnknownFormatError,
    "Malformed": MalformedError,
    "Limit": LimitError,
    "MissingData": MissingDataError,
    "Usage": UsageError,
}


def of_kind(kind: str, message: str, file: str | None = None) -> Error:
    """The exception for an error of the library. The native module calls this."""
    # Windows says 3 where it is a folder of the path that is missing.
    is_missing = kind == "Io" and message.endswith(("(os error 2)", "(os error 3)"))
    made = MissingFileError if is_missing else _CLASSES.get(kind, Error)
    error = made(message if file is None else f"{file}: {message}")
    error.message, error.file = message, file
    return error
