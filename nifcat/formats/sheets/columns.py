"""What the columns of a sheet are called."""

import io
import re
from collections.abc import Sequence
from itertools import islice

from nifcat.corpus.vocabulary import Vocabulary, fold_name

TITLE_ROWS = 100
"""The header is looked for in this many rows."""
UNKNOWN = ""
"""Stands for any column that nifcat does not read."""
DOCUMENT_COLUMNS = ("corpus", "language", "protocol", "unplaced", "evaluation span", "text")
"""The columns that are about a document, and not about one annotation."""

_SYNONYMS = {
    "document": "doc docid documentid docname article articleid id file filename",
    "begin": "start startchar beginindex beginchar startindex startoffset "
    "beginoffset charstart offset",
    "end": "stop endchar endindex endoffset charend",
    "length": "len",
    "mention": "anchor anchorof surface surfaceform mentiontext spot",
    "link": "entity entityid entityreference uri url iri qid wikidata wikidataid wikipedia "
    "wikipediatitle wikipediaurl kbid prediction wikititle entitytitle",
    "occurrence": "",
    "markup": "output response completion annotated annotatedtext markedtext",
    "categories": "category",
    "confidence": "score probability",
    "rank": "ranking",
    "candidates": "",
    "degree": "",
    "optional": "",
    "part of": "",
    "metonymic": "",
    "types": "type entitytype",
    "label": "entitylabel entityname name",
    "text": "documenttext doctext",
    "corpus": "",
    "language": "lang",
    "protocol": "",
    "unplaced": "",
    "evaluation span": "",
    "certainty": "",
    "confirmed": "",
    "suggested": "",
    "before": "",
    "after": "",
    "part of speech": "pos",
}
# These stand for a column only where it has no better name, as `id` beside `doc_id` does not.
_VAGUE_NAMES = ("id", "file", "filename", "url", "name", "label", "offset")


class Columns:
    """Tells the columns from their headings, whatever their letter case and punctuation."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.dimensions = [dimension.label.lower() for dimension in vocabulary.dimensions]
        self._by_heading = {
            fold_name(heading): column
            for column, synonyms in _SYNONYMS.items()
            for heading in (column, *synonyms.split())
        }
        self._by_heading |= {fold_name(dimension): dimension for dimension in self.dimensions}

    def is_header(self, cells: Sequence[object]) -> bool:
        found = set(map(self.find_column, cells))
        has_markup = "markup" in found and not found.isdisjoint({"document", "text"})
        return self.has_annotations(cells) or (has_markup and "link" not in found)

    def has_annotations(self, headings: Sequence[object]) -> bool:
        found = set(map(self.find_column, headings))
        return "link" in found and not found.isdisjoint({"begin", "mention"})

    def find_column(self, heading: object) -> str:
        return self._by_heading.get(fold_name(str(heading)), UNKNOWN)

    def find_header_line(self, text: str) -> tuple[int, str] | None:
        """How many lines of a CSV or TSV file come before its header, and the header."""
        lines = islice(io.StringIO(text[:1_000_000], newline=""), TITLE_ROWS)
        for count, line in enumerate(lines):
            if self.is_header(re.split(r"[,;\t|]", line[:10_000])):
                return count, line
        return None

    def find_indexes(self, header: Sequence[object]) -> dict[str, list[int]]:
        """For each column, the places in the header that could be it."""
        headings = [fold_name(str(cell)) for cell in header]
        found: dict[str, list[int]] = {}
        for index, heading in enumerate(headings):
            if heading:
                found.setdefault(self._by_heading.get(heading, UNKNOWN), []).append(index)
        if "link" in found and "markup" in found:
            found.setdefault(UNKNOWN, []).extend(found.pop("markup"))
        return {
            column: [index for index in indexes if headings[index] not in _VAGUE_NAMES] or indexes
            for column, indexes in found.items()
        }
