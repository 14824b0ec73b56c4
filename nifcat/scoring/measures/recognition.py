"""Finding the mentions, whatever they are linked to."""

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation
from nifcat.formats.nif.keys import EntityKeys
from nifcat.scoring.measure import Measure
from nifcat.scoring.sides import Sides

_ANYTHING = "urn:nifcat:anything"


class Recognition(Measure):
    name = "recognition"
    description = "its span is that of a gold mention"
    compares_entities = False

    def arrange(self, sides: Sides) -> None:
        for side in sides.all:
            ignored = NIL if sides.protocol.ignores_nil else None
            entities = {
                a.link: NIL if side.entities[a.link] == ignored else _ANYTHING
                for a in side.annotations
            }
            side.entities = EntityKeys(entities | {_ANYTHING: _ANYTHING})
            linked = {(annotation.begin, annotation.end) for annotation in side.annotations}
            typed = {(s.begin, s.end) for s in side.segments if s.has_entity_type}
            unlinked = [Annotation(*span, _ANYTHING) for span in sorted(typed - linked)]
            side.annotations = side.annotations + list(filter(sides.document.covers, unlinked))
