"""Documents from files with one token a line, which give neither text nor offsets."""

from nifcat.corpus.model import Annotation, Document, Segment
from nifcat.corpus.words import Span
from nifcat.rdf.namespaces import SENTENCE, TYPE


class TokenText:
    """Joins a document's tokens with spaces, and its sentences with line ends."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        """What goes between the last token and the next."""
        self._sentence_begin: int | None = None
        self._open_mention: list[Annotation | Segment] = []

    def add_token(self, token: str, space_after: bool = True) -> Span:
        # Many programs drop a token that starts with #. Kept apart, it can be found and skipped.
        stands_apart = token.startswith("#")
        if stands_apart and self._length and not self._gap:
            self._gap = " "
        begin = self._length + len(self._gap)
        self._pieces += [self._gap, token]
        self._length = begin + len(token)
        self._gap = " " if space_after or stands_apart else ""
        if self._sentence_begin is None:
            self._sentence_begin = begin
        return begin, self._length

    def open_mention(self, spans: list[Annotation] | list[Segment]) -> None:
        """Make these the spans that `extend_mention` lengthens."""
        self._open_mention = list(spans)

    def close_mention(self) -> None:
        self._open_mention = []

    def extend_mention(self) -> bool:
        """Take the last token into the open mention, if there is one."""
        for span in self._open_mention:
            span.end = self._length
        return bool(self._open_mention)

    def end_sentence(self) -> None:
        if self._sentence_begin is not None:
            sentence = Segment(self._sentence_begin, self._length, statements=((TYPE, SENTENCE),))
            self.document.segments.append(sentence)
            self._sentence_begin, self._gap = None, "\n"

    def close(self) -> None:
        self.end_sentence()
        self.document.text = "".join(self._pieces)
