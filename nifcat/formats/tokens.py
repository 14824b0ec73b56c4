"""Documents from files with one token a line, which give neither text nor offsets."""

from nifcat.corpus.model import Annotation, Document, Segment
from nifcat.rdf.namespaces import SENTENCE, TYPE


class TokenText:
    """Joins a document's tokens with spaces, and its sentences with line ends."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._sentence: int | None = None
        self._open: list[Annotation] = []

    def add(self, token: str, space_after: bool = True) -> tuple[int, int]:
        begin = self._length + len(self._gap)
        self._pieces += [self._gap, token]
        self._length, self._gap = begin + len(token), " " * space_after
        self._sentence = begin if self._sentence is None else self._sentence
        return begin, self._length

    def mention(self, annotations: list[Annotation]) -> None:
        """Start a mention at the last token; with no annotations, only end the one before."""
        self._open = annotations
        self.document.annotations += annotations

    def extend_mention(self) -> bool:
        """Take the last token into the open mention, if there is one."""
        for annotation in self._open:
            annotation.end = self._length
        return bool(self._open)

    def end_sentence(self) -> None:
        if self._sentence is not None:
            segment = Segment(self._sentence, self._length, statements=((TYPE, SENTENCE),))
            self.document.segments.append(segment)
            self._sentence, self._gap = None, "\n"

    def close(self) -> None:
        self.end_sentence()
        self.document.text = "".join(self._pieces)
