"""The shape in which every store gives the answer to a SELECT query."""

from collections.abc import Callable

Row = dict[str, str]
"""One solution: the plain value of each variable that is bound."""
Select = Callable[[str], list[Row]]
"""Runs a SELECT query."""
