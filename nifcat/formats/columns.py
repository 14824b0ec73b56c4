"""What the columns of a sheet are called."""

import re
from collections.abc import Sequence

from nifcat.corpus.vocabulary import Vocabulary, fold_name

_NAMES = {
    "document": "doc docid documentid docname article articleid id file filename",
    "begin": "start startchar beginindex beginchar startindex startoffset "
    "beginoffset charstart offset",
    "end": "stop endchar endindex endoffset charend",
    "length": "len",
    "mention": "anchor anchorof surface surfaceform mentiontext",
    "link": "entity entityid entityreference uri url iri qid wikidata wikidataid wikipedia "
    "wikipediatitle wikipediaurl kbid prediction",
    "categories": "category",
    "confidence": "score probability",
    "degree": "",
    "types": "type entitytype",
    "label": "entitylabel entityname name",
    "text": "documenttext doctext",
    "corpus": "",
    "language": "lang",
    "evaluation span": "",
    "certainty": "",
    "confirmed": "",
    "suggested": "",
    "before": "",
    "after": "",
}
# These stand for a column only where it has no better name, as `id` beside `doc_id` does not.
_WEAK = ("id", "file", "filename", "url", "name", "label", "offset")


class Columns:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.dimensions = [dimension.label.lower() for dimension in vocabulary.dimensions]
        self._by_name = {
            fold_name(n): c for c, names in _NAMES.items() for n in (c, *names.split())
        }
        self._by_name |= {fold_name(label): label for label in self.dimensions} | {
            "pos": "part of speech"
        }

    def is_header(self, cells: Sequence[object]) -> bool:
        found = {self._by_name.get(fold_name(str(cell))) for cell in cells}
        return "link" in found and not found.isdisjoint({"begin", "mention"})

    def is_header_line(self, line: str) -> bool:
        return self.is_header(re.split(r"[,;\t|]", line[:10_000]))

    def indexes(self, header: Sequence[object]) -> dict[str, list[int]]:
        """The places in the header that could be each column; an unknown one is under ''."""
        names = [fold_name(str(cell)) for cell in header]
        found: dict[str, list[int]] = {}
        for index, name in enumerate(names):
            if name:
                found.setdefault(self._by_name.get(name, ""), []).append(index)
        return {
            column: [i for i in places if names[i] not in _WEAK] or places
            for column, places in found.items()
        }
