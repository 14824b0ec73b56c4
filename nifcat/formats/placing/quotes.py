"""The mentions of one file that have no offsets. Only those of a system are placed by guesswork."""

from functools import partial

from nifcat.corpus.model import Document, Quote
from nifcat.formats.placing.in_order import place_quotes
from nifcat.formats.placing.occurrences import find_occurrences
from nifcat.formats.policy import Reading
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import pluralize

_IF_A_SYSTEM = "a system's output needs --predictions here, which is predictions=True in Python"


class Quotes:
    def __init__(self, file: str, reading: Reading) -> None:
        self._file = file
        self._reading = reading
        self._waiting: dict[int, tuple[Document, list[Quote]]] = {}
        """A system's quotes, which are placed when all those of their document are known."""

    def add(self, document: Document, quote: Quote) -> bool:
        """Whether the quote was taken. One that has no sure place in a gold standard is not."""
        place = partial(Place, self._file, quote.annotations[0].line)
        if document.text is None and self._reading.role != "system":
            raise InputError(
                place(),
                "nothing places the mentions. Add their offsets, or the text. A system's output "
                "needs neither if it goes straight to evaluate, which has the gold texts.",
            )
        if self._reading.is_system:
            _append(self._waiting.setdefault(id(document), (document, []))[1], quote)
            return True
        spans = find_occurrences(document.text or "", quote.words)
        if cause := self._explain_doubt(quote, len(spans)):
            self._reading.skip(place, cause, document)
            return False
        document.annotations += quote.place(spans[(quote.occurrence or 1) - 1])
        return True

    def _explain_doubt(self, quote: Quote, occurrences: int) -> str | None:
        words, times = f"{quote.words!r:.60}", pluralize(occurrences, "time")
        if quote.occurrence and quote.occurrence > occurrences > 0:
            return f"{words} is in its text {times}, so it has no occurrence {quote.occurrence}"
        if occurrences == 1 or (occurrences and quote.occurrence):
            return None
        cause = f"{words} is not in its text"
        if occurrences:
            cause = f"{words} is in its text {times}, so it needs offsets or an occurrence number"
        return cause if self._reading.role == "gold" else f"{cause} ({_IF_A_SYSTEM})"

    def place(self) -> None:
        """Place a system's quotes. Those of a document with no text wait for the gold standard."""
        for document, quotes in self._waiting.values():
            document.quotes = tuple(quotes)
            if document.text is not None:
                place_quotes(document)
        self._waiting.clear()


def _append(quotes: list[Quote], quote: Quote) -> None:
    """The same words again with a later rank are a further link, and no further mention."""
    if quotes and (quotes[-1].words, quotes[-1].occurrence) == (quote.words, quote.occurrence):
        rank, earlier_rank = quote.annotations[0].rank, quotes[-1].annotations[-1].rank
        if rank is not None and earlier_rank is not None and rank > earlier_rank:
            quote = quote._replace(annotations=quotes.pop().annotations + quote.annotations)
    quotes.append(quote)
