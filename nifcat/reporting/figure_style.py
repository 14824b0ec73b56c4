"""What all figures share: colours, fonts, the names of systems, captions and saving."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from rich.cells import cell_len, chop_cells

from nifcat.runtime.feedback import notify
from nifcat.runtime.terminal import strip_controls

WIDTH = 9.5
"""In inches, as all sizes are."""
LINE = 0.17
"""The height of a line of text."""
NAME_WIDTH = 24
"""In narrow characters. A longer name goes on in further lines."""
# This is Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#000000", "#d55e00", "#56b4e9")
_FONT = "DejaVu Sans"
_SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e3e7ed",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.hashsalt": "nifcat",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}


class Style:
    """Systems differ in colour, marker and line, so colour alone never carries meaning."""

    def __init__(self, systems: Sequence[str], other_words: str, format: str) -> None:
        self._format = format
        self._fonts, self._lacking = _choose_fonts({*"".join(systems), *other_words})
        if format == "svg":
            self._lacking = set()  # Its text stays text, and the viewer has fonts of its own.
        if self._lacking:
            notify(
                f"No installed font has {''.join(sorted(self._lacking))[:20]}, so the figures give "
                "such characters by their code points. Install a font for them, or save SVG."
            )
        self.names = {system: self._wrap_name(system) for system in systems}
        looks = zip(systems, cycle(_COLOURS), cycle("osD^vP"), cycle(["-", "--", "-.", ":", "-"]))
        self.looks: dict[str, dict[str, Any]] = {
            system: {"color": colour, "marker": marker, "linestyle": line, "markersize": 5}
            for system, colour, marker, line in looks
        }

    def spell(self, text: str) -> str:
        """The text with no character that would come out as an empty box."""
        return "".join(
            f"\\u{ord(c):04x}" if c in self._lacking else c for c in strip_controls(text)
        )

    def _wrap_name(self, name: str) -> str:
        lines = textwrap.wrap(self.spell(name), NAME_WIDTH) or [""]
        return "\n".join(piece for line in lines for piece in chop_cells(line, NAME_WIDTH))

    @property
    def name_width(self) -> float:
        lines = (line for name in self.names.values() for line in name.split("\n"))
        return 0.085 * max(map(cell_len, lines))

    @property
    def name_lines(self) -> list[int]:
        return [name.count("\n") + 1 for name in self.names.values()]

    @contextmanager
    def apply(self) -> Iterator[None]:
        settings: dict[Any, Any] = _SETTINGS | {"font.family": [*self._fonts, "sans-serif"]}
        with matplotlib.rc_context(settings), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not")
            yield

    def add_caption(self, figure: Figure, sentences: Sequence[str]) -> None:
        width, height = figure.get_size_inches()
        lines = textwrap.wrap(self.spell(" ".join(sentences)), int(width * 14))
        figure.set_size_inches(width, height + 0.15 * len(lines))
        figure.supxlabel("\n".join(lines), fontsize=8, color="#566173")

    def save(self, figure: Figure) -> bytes:
        out = io.BytesIO()
        # With no date in it, the same figure gives the same bytes.
        date = "Date" if self._format == "svg" else "CreationDate"
        figure.savefig(out, format=self._format, metadata={date: None})
        return out.getvalue()


def _choose_fonts(characters: set[str]) -> tuple[list[str], set[str]]:
    """Installed fonts that together have these characters, and the characters that none has."""
    fonts, lacking = [], {character for character in characters if not character.isspace()}
    regular = (font for font in font_manager.fontManager.ttflist if font.style == "normal")
    for font in sorted(regular, key=lambda font: (font.name != _FONT, font.name, font.fname)):
        if not lacking:
            break
        if font.weight in (400, "normal") and "Last Resort" not in font.name:
            loaded = font_manager.get_font(font.fname)
            own = {c for c in lacking if loaded.get_char_index(ord(c))}
            if own and font.name not in fonts:
                fonts.append(font.name)
                lacking -= own
    return [_FONT, *(name for name in fonts if name != _FONT)], lacking
