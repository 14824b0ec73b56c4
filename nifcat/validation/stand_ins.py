"""Stand-in contexts, which let a plain query run in linear time inside one long book.

Two kinds of rule would take quadratic time there: those that cut a span out of the text, since the
store copies the whole text each time, and those that compare a span with the others of its context.
The shape of such a rule declares `rule:standIn`. Before its query runs, the engine points the spans
of the batch at small stand-ins in place of their real contexts. The query itself is never changed,
and on any other engine it simply sees the real contexts.
"""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from pyoxigraph import Quad

from nifcat.rdf.terms import get_local_name
from nifcat.sparql.syntax import mask_literals
from nifcat.validation.rules import Shape


class StandIn(Enum):
    """The values of `rule:standIn`, in the order in which the engine applies them."""

    WINDOW = "Window"
    """A part of the text that holds the span. See `windows.py`."""
    OVERLAP_GROUP = "OverlapGroup"
    """A context with no text and just a few linked spans. See `overlap_groups.py`."""
    INDEX = "Index"
    """In place of the whole graph, the facts that nifcat derives from it. See `index/`."""


WINDOW_START = "rule:windowStart"
"""From a window to the offset at which it begins in the real text."""
NEAR = "rule:near"
"""From a span to each group, other than its own, that has a span which it may overlap."""
ENTRY = "rule:entry"
"""From an annotation to what the index says of one of its links."""

_NEEDED_TERMS = {StandIn.WINDOW: WINDOW_START, StandIn.OVERLAP_GROUP: NEAR, StandIn.INDEX: ENTRY}


class Swap(NamedTuple):
    """The changes to a batch's store that put one kind of stand-in in place."""

    deletion: str
    """A SPARQL update that parts the spans from their contexts."""
    turtle: str
    """The triples that join the spans to the stand-ins."""
    quads: Sequence[Quad] = ()
    """What the stand-ins hold."""


def read_stand_in(shape: Shape) -> StandIn | None:
    """The stand-in that a shape declares.

    A query would give wrong findings on stand-ins that it does not allow for, and would be slow
    without those that it was written for. So this raises an error if the two do not agree.
    """
    iri = shape.get("rule:standIn")
    declared = StandIn(get_local_name(iri)) if iri else None
    terms = set(re.findall(r"\brule:\w+", mask_literals(shape.get("sh:select") or "")))
    for stand_in, term in _NEEDED_TERMS.items():
        if (term in terms) != (declared is stand_in):
            raise ValueError(
                f"the shape {shape.rule.name} must both declare rule:standIn rule:{stand_in.value} "
                f"and use {term} in its query, or do neither."
            )
    return declared
