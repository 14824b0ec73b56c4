"""Numbers and truth values as people and spreadsheets write them."""

import math
import re

_INTEGER = re.compile(
    r"(?P<plain>-?\d{1,12})(?:[.,]0{1,2})?"
    r"|(?P<grouped>\d{1,3}(?:[., '\xa0\u202f](?!000$)\d{3})+)"
)
_TRUTHS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0", "x"], True),
    **dict.fromkeys(["", "no", "n", "false", "0", "0.0"], False),
}


def parse_integer(value: object) -> int | None:
    """An offset, also as spreadsheets show it: 12.0 or 1,234, but not the ambiguous 12.000."""
    if isinstance(value, str):
        found = _INTEGER.fullmatch(value.strip())
        return int(found["plain"] or re.sub(r"\D", "", found["grouped"])) if found else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if abs(value) < 1e12 and value == int(value) else None


def parse_number(value: object) -> float | None:
    """A number, also with a decimal comma or a percent sign."""
    text = str(value)
    try:
        number = float(text)
    except ValueError:
        text = text.strip().replace(",", ".").replace("−", "-")
        try:
            number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            return None
    return number if math.isfinite(number) else None


def parse_truth(value: object) -> bool | None:
    """Yes or no in any usual spelling, where nothing means no."""
    return _TRUTHS.get("" if value is None else str(value).strip().lower())
