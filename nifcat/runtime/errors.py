"""The errors that nifcat raises on purpose. Each message names the cause and the remedy."""

from typing import NamedTuple


class Place(NamedTuple):
    """A file and, where it is known, a line or sheet row in it."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class NifcatError(Exception):
    """A job could not be done."""

    def __reduce__(self) -> tuple[object, ...]:
        # By default, unpickling calls the class with `args`, which fails for a subclass whose
        # constructor takes something other than the message.
        return _restore_error, (type(self), self.args), self.__dict__


def _restore_error(kind: type[NifcatError], args: tuple[object, ...]) -> NifcatError:
    return kind.__new__(kind, *args)


class InputError(NifcatError):
    """An input cannot be read, or has a defect with no provable reading."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place, cause)
        self.place = place
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class OutputError(NifcatError):
    """An output cannot be written. Whatever was there before is unchanged."""


class MismatchError(NifcatError):
    """Two sets cannot be compared."""


class SettingError(NifcatError, ValueError):
    """An option or an argument has a value that cannot be used."""


class ServiceError(NifcatError):
    """A server could not be reached, refused a request or gave an unusable answer."""
