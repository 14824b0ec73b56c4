"""One gold document as it is scored: its labels, and what each system says about it."""

from collections.abc import Callable
from dataclasses import dataclass, fields

from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.corpus.protocols import Protocol
from nifcat.corpus.words import Span
from nifcat.formats.nif.keys import EntityKeys, Widen


@dataclass(slots=True)
class Side:
    """What one set says about one gold document, in that document's offsets."""

    corpus: Corpus
    annotations: list[Annotation]
    """The labels of the gold standard, or the answers of a system."""
    segments: list[Segment]
    entities: EntityKeys
    widen: Widen | None
    """Gives the whole words of a span, if the protocol goes by them."""

    def find_place(self, annotation: Annotation) -> Span:
        """A value that is equal for any two annotations that meet."""
        span = annotation.begin, annotation.end
        return self.widen(*span) if self.widen else span

    def keep(self, test: Callable[[Annotation], bool]) -> None:
        self.annotations = list(filter(test, self.annotations))


@dataclass(slots=True)
class Sides:
    number: int
    """The place of the document among those that are scored."""
    document: Document
    protocol: Protocol
    gold: Side
    systems: list[Side]

    @property
    def all(self) -> list[Side]:
        return [self.gold, *self.systems]


@dataclass(slots=True)
class MovedAnnotation(Annotation):
    """An annotation that a measure judges on another span than the one that it was written on."""

    written_span: Span = (0, 0)


def move_annotation(annotation: Annotation, span: Span) -> MovedAnnotation:
    moved = MovedAnnotation(*(getattr(annotation, field.name) for field in fields(Annotation)))
    moved.written_span = annotation.begin, annotation.end
    moved.begin, moved.end = span
    return moved


def get_written_span(annotation: Annotation) -> Span:
    if isinstance(annotation, MovedAnnotation):
        return annotation.written_span
    return annotation.begin, annotation.end


def group_by_span(annotations: list[Annotation]) -> dict[Span, list[Annotation]]:
    grouped: dict[Span, list[Annotation]] = {}
    for annotation in annotations:
        grouped.setdefault((annotation.begin, annotation.end), []).append(annotation)
    return grouped
