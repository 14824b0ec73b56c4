"""Text that is safe to show in a terminal, and drawing with rich into a string."""

import io
import re
import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import RenderableType


def strip_controls(text: str) -> str:
    """Text from a file, with nothing left in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def apply_style(text: str, code: str) -> str:
    """The text between ANSI codes, such as `1` for bold."""
    return f"\x1b[{code}m{text}\x1b[0m" if text.strip() else text


def get_terminal_width() -> int:
    return shutil.get_terminal_size().columns


def render_for_terminal(renderable: "RenderableType", *, color: bool, width: int) -> str:
    """The lines that rich draws, with no spaces at their ends, and ANSI codes only with `color`."""
    # rich takes long to load, and commands that print JSON or nothing do not need it.
    from rich.console import Console

    out = io.StringIO()
    console = Console(
        file=out,
        width=width,
        color_system="standard" if color else None,
        force_jupyter=False,
        legacy_windows=False,
    )
    console.print(renderable)
    return "".join(f"{line.rstrip()}\n" for line in out.getvalue().splitlines())
