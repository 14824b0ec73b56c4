"""Writing an output whole or not at all, and never over somebody's data by accident."""

import filecmp
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nifcat.runtime.errors import OutputError

StrPath = str | os.PathLike[str]


class OutputKind(NamedTuple):
    """An output that is not an annotation set. It may replace only a file of its own kind."""

    name: str
    """What messages call it, with its article."""
    start: bytes
    """A regular expression for the first bytes of such a file."""


ERROR_LIST = OutputKind(
    "an error list",
    rb"(\xef\xbb\xbf)?system,document,begin,end,outcome,before,mention,after,"
    rb'|\{"system": ".*", "document": ".*", "begin": \d+, "end": \d+, "outcome": ',
)
REPORT = OutputKind("a report", rb"<!doctype html>")
FIGURE = OutputKind("a figure", rb"%PDF-|<\?xml[^>]*>\s*<!DOCTYPE svg")

_protected: ContextVar[dict[Path, str] | None] = ContextVar("protected", default=None)
"""The file that `protect_file` guards now, with the message for an attempt to change it."""


@contextmanager
def open_output(
    path: StrPath, inputs: Iterable[StrPath] = (), kind: OutputKind | None = None
) -> Iterator[BinaryIO]:
    """Open a stream whose content replaces `path` only if the block ends without an error.

    The path `-` means standard output. An `OutputError` is raised if `path` is one of the
    `inputs`, or if a `kind` is given and `path` holds something of another kind.
    """
    try:
        if is_standard_output(path):
            _refuse_inputs("/dev/stdout", inputs)
            opened = _open_standard_output()
        else:
            _refuse_inputs(path, inputs)
            opened = _open_in_place(path) if _is_special(Path(path)) else _open_draft(path, kind)
        with opened as stream:
            yield stream
    except BrokenPipeError:
        raise  # The reader has gone, as after `| head`, which needs no message.
    except OSError as error:
        cause = error.strerror or error
        raise OutputError(f"cannot write {describe_output(path)}: {cause}") from error


def write_text(
    path: StrPath, text: str, inputs: Iterable[StrPath] = (), kind: OutputKind | None = None
) -> None:
    """Write `text` in UTF-8, under the rules of `open_output`."""
    with open_output(path, inputs, kind) as stream:
        stream.write(text.encode())


def check_output(path: StrPath, inputs: Iterable[StrPath], kind: OutputKind) -> None:
    """Refuse now what `open_output` would refuse after long work."""
    if not is_standard_output(path) and Path(path).is_file():
        _refuse_inputs(path, inputs)
        _refuse_other_kind(path, kind)


@contextmanager
def protect_file(path: StrPath, message: str) -> Iterator[None]:
    """Within the block, refuse with `message` any output that would change the file's content."""
    token = _protected.set({Path(path).resolve(): message})
    try:
        yield
    finally:
        _protected.reset(token)


def is_standard_output(path: StrPath) -> bool:
    # Only the string counts, because `Path` would turn the file name "./-" into "-".
    return path == "-" or os.fspath(path) in ("/dev/stdout", "/dev/fd/1")


def describe_output(path: StrPath) -> str:
    """Name an output for a message."""
    return "standard output" if is_standard_output(path) else str(path)


@contextmanager
def _open_standard_output() -> Iterator[BinaryIO]:
    # Opening /dev/stdout again would give the file a second position, so that under `> f 2>&1`
    # notices would overwrite data. It also fails on a socket.
    if not hasattr(sys.stdout, "buffer"):
        raise OSError("it is closed, or takes only text")
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


def _is_special(path: Path) -> bool:
    """Whether this is a pipe or a device, which must be written to and never replaced."""
    return path.parent == Path("/dev") or (path.exists() and not path.is_file())


@contextmanager
def _open_in_place(path: StrPath) -> Iterator[BinaryIO]:
    with Path(path).open("ab") as stream:
        yield stream


@contextmanager
def _open_draft(path: StrPath, kind: OutputKind | None) -> Iterator[BinaryIO]:
    """Write to a hidden file beside the target, and rename it when it is whole."""
    target = Path(path).resolve()
    if kind and target.exists():
        _refuse_other_kind(path, kind)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".nifcat-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        _refuse_protected(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _refuse_inputs(path: StrPath, inputs: Iterable[StrPath]) -> None:
    target = Path(path)
    if target.exists() and any(Path(file).exists() and target.samefile(file) for file in inputs):
        raise OutputError(f"{path} is an input, and nifcat never writes over one. Pick a new name.")


def _refuse_other_kind(path: StrPath, kind: OutputKind) -> None:
    with Path(path).open("rb") as file:
        start = file.read(1000)
    if start and not re.match(kind.start, start):
        raise OutputError(
            f"{path} exists and is not {kind.name}, so nifcat will not write over it. "
            "Pick a new name, or remove the file first."
        )


def _refuse_protected(target: Path, draft: Path) -> None:
    message = (_protected.get() or {}).get(target)
    if message and not filecmp.cmp(target, draft, shallow=False):
        raise OutputError(message)
