"""Which entities a document mentions, wherever it does."""

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.entities.groups import Groups
from nifcat.scoring.measure import Measure
from nifcat.scoring.sides import Side, Sides, group_by_span, move_annotation


class Entities(Measure):
    """Each entity takes the place of a span. The alternatives of a mention are one entity."""

    name = "entities"
    description = "its entity is anywhere in the gold document"
    has_spans = False

    def __init__(self) -> None:
        self._mere_lists: list[Corpus] = []
        """The sets that list a document's entities on one dummy span."""

    def prepare(self, corpus: Corpus, is_gold: bool) -> Corpus:
        if _has_dummy_spans(corpus):
            self._mere_lists.append(corpus)
        return corpus

    def select(self, system: Side, top: int) -> list[Annotation]:
        if self._is_mere_list(system):
            return system.annotations
        return super().select(system, top)

    def arrange(self, sides: Sides) -> None:
        for side in sides.all:
            side.annotations = [a for a in side.annotations if side.entities[a.link] != NIL]
        groups = self._group_alternatives(sides.gold)
        numbers: dict[str, int] = {}
        for side in sides.all:
            distinct: dict[object, Annotation] = {}
            for annotation in side.annotations:
                entity = side.entities[annotation.link]
                number = numbers.setdefault(groups.find_leader(entity), len(numbers))
                moved = move_annotation(annotation, (number, 0))
                # The entity of a part may be named, but the mention does not need it.
                moved.optional, moved.part_of = moved.optional or bool(moved.part_of), ()
                # An entity is kept once, or once for each kind of label that it has.
                kind = moved.categories, moved.types, moved.degree, moved.optional
                distinct.setdefault((entity, kind) if side is sides.gold else number, moved)
            side.annotations, side.widen = list(distinct.values()), None

    def _is_mere_list(self, side: Side) -> bool:
        return any(side.corpus is corpus for corpus in self._mere_lists)

    def _group_alternatives(self, gold: Side) -> Groups[str]:
        groups = Groups[str]()
        if not self._is_mere_list(gold):
            mentions = group_by_span([label for label in gold.annotations if not label.part_of])
            for first, *others in mentions.values():
                for other in others:
                    groups.join(gold.entities[first.link], gold.entities[other.link])
        return groups


def _has_dummy_spans(corpus: Corpus) -> bool:
    """Whether each document has all its links on one span, which is not that of a real mention."""
    documents = [document for document in corpus.documents if document.annotations]
    if any(len({(a.begin, a.end) for a in d.annotations}) > 1 for d in documents):
        return False
    spans = {(d.annotations[0].begin, d.annotations[0].end) for d in documents}
    is_the_same_everywhere = len(documents) > 1 and len(spans) == 1
    return is_the_same_everywhere or not any(map(_may_be_a_mention, documents))


def _may_be_a_mention(document: Document) -> bool:
    span = document.annotations[0]
    if document.text is None:
        return span.anchor is not None
    return 1 < span.end - span.begin < len(document.text)
