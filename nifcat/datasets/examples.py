"""The bundled example: a model-labelled gold standard and two toy systems."""

from pathlib import Path

from nifcat.runtime.errors import OutputError
from nifcat.runtime.output import StrPath, open_output
from nifcat.runtime.resources import PACKAGE

EXAMPLE = PACKAGE / "datasets" / "example"


def copy_example(directory: StrPath) -> Path:
    """Copy the example into `directory`. A file there that was edited is never replaced."""
    files = {
        Path(directory, file.relative_to(EXAMPLE)): file.read_bytes()
        for file in sorted(EXAMPLE.rglob("*"))
        if file.is_file()
    }
    for target, content in files.items():
        if target.is_file() and target.read_bytes() != content:
            raise OutputError(f"{target} exists and differs from the example. Pick another folder.")
    for target, content in files.items():
        with open_output(target) as out:
            out.write(content)
    return Path(directory)
