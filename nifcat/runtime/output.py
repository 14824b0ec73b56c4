"""Writing files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from nifcat.runtime.errors import OutputError

StrPath = str | os.PathLike[str]


def _refuse_overwriting(path: StrPath, inputs: Iterable[StrPath]) -> None:
    target = Path(path)
    if target.exists() and any(Path(i).exists() and target.samefile(i) for i in inputs):
        raise OutputError(f"{path} is an input, and nifcat never writes over one. Pick a new name.")


@contextmanager
def open_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends without error."""
    try:
        _refuse_overwriting(path, inputs)
        if Path(path).parent == Path("/dev") or (Path(path).exists() and not Path(path).is_file()):
            # A pipe or a device must be written to, never replaced.
            with Path(path).open("ab") as stream:
                yield stream
            return
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".nifcat-{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: StrPath, text: str, inputs: Iterable[StrPath] = ()) -> None:
    with open_output(path, inputs) as stream:
        stream.write(text.encode())
