"""The numbers and truth values in a node's statements, whatever datatype they were given."""

import math
import re
from functools import lru_cache

from nifcat.formats.nif.nodes import Node
from nifcat.rdf.terms import read_value


def read_number(term: str) -> float | None:
    try:
        value = float(read_value(term))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@lru_cache(maxsize=1 << 16)
def read_integer(term: str) -> int | None:
    found = re.fullmatch(r"\s*([+-]?\d{1,18})(?:\.0*)?\s*", read_value(term))
    return int(found[1]) if found else None


def read_sole_integer(node: Node, predicate: str) -> int | None:
    """The value of the predicate, if the node has exactly one and it is an integer."""
    values = node[predicate]
    if len(values) == 1:
        return read_integer(values[0])
    distinct = set(map(read_integer, values))
    return distinct.pop() if len(distinct) == 1 else None


def read_truth(node: Node, predicate: str) -> bool | None:
    """False if the node says nothing, and None if what it says is no single truth value."""
    truths = {"true": True, "1": True, "false": False, "0": False}
    stated = {truths.get(read_value(value).strip().lower()) for value in node[predicate]}
    return (stated.pop() if stated else False) if len(stated) < 2 else None
