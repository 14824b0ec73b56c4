"""All the derived clauses for one document of a dump, which may be scored in either role."""

from collections.abc import Sequence
from typing import NamedTuple

from nifcat.corpus.carrying import Twin
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.protocols import Protocol
from nifcat.corpus.ranking import select_answers
from nifcat.formats.nif import keys
from nifcat.runtime.digests import digest

_SEPARATOR = " ;\n    "


class DocumentKeys(NamedTuple):
    of_context: list[str]
    of_annotations: keys.Clauses
    of_unplaced: list[str]
    """The keys of one node for each mention that could not be placed."""


class KeyMaker:
    """Keys the documents of one set, each in the offsets of its twin in the gold standard."""

    def __init__(self, corpus: Corpus, twins: Sequence[Twin]) -> None:
        self._vocabulary = corpus.vocabulary
        self._entity_keys = keys.EntityKeys(corpus.entities())
        self._set_number = int(digest(corpus.iri), 16)
        self._twins: dict[str, list[Twin]] = {}
        for twin in twins:
            self._twins.setdefault(twin.source.iri, []).append(twin)
        self._unplaced_so_far = 0

    def derive(self, document: Document) -> DocumentKeys:
        protocol = self._vocabulary.require_protocol(document.protocol)
        derived = DocumentKeys(keys.describe_protocol(protocol), {}, [])
        if document.text is not None:
            derived.of_context.append(f'nifcat:textDigest "{keys.make_text_digest(document)}"')
        for twin in self._twins.get(document.iri) or [Twin.with_equal_offsets(document, document)]:
            key = keys.make_document_key(twin.reference)
            derived.of_context.append(f'nifcat:documentKey "{key}"')
            if (twin.reference.iri, twin.reference.text) != (document.iri, document.text):
                text_digest = keys.make_text_digest(twin.reference)
                derived.of_context.append(f'nifcat:alignedTo "{key} {text_digest}"')
            name_span = keys.name_spans(key)
            derived.of_annotations.update(self._key_annotations(twin, name_span, protocol))
            derived.of_unplaced.extend(self._key_unplaced(twin.carried, name_span))
        return derived

    def _key_annotations(
        self, twin: Twin, name_span: keys.NameSpan, protocol: Protocol
    ) -> keys.Clauses:
        scored, entity_keys = keys.select_scored(twin.carried, protocol), self._entity_keys
        clauses = {
            id(a): [keys.format_keys(name_span(a.begin, a.end), entity_keys[a.link], _SEPARATOR)]
            for a in scored
        }
        keys.add_word_keys(clauses, scored, name_span, keys.make_widener(twin))
        keys.add_label_keys(clauses, scored, name_span, entity_keys, protocol)
        for outranked in clauses.keys() - map(id, select_answers(scored)):
            clauses[outranked].append("nifcat:outranked true")
        if twin.carried is twin.source:
            return clauses
        pairs = zip(twin.originals, twin.carried.annotations, strict=True)
        return {id(original): clauses.get(id(carried), []) for original, carried in pairs}

    def _key_unplaced(self, document: Document, name_span: keys.NameSpan) -> list[str]:
        # Several documents may share one twin, so each takes a number of its own.
        stand_ins = keys.stand_in_for_unplaced(document, self._set_number + self._unplaced_so_far)
        self._unplaced_so_far += len(stand_ins)
        return [
            keys.format_keys(name_span(a.begin, a.end), keys.UNPLACED, _SEPARATOR)
            for a in stand_ins
        ]
