"""From a corpus to clean NIF, as Turtle that is the same from run to run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from nifcat.corpus.carrying import Twin
from nifcat.corpus.fingerprint import compute_fingerprint
from nifcat.corpus.links import list_knowledge_bases
from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.corpus.naming import read_set_name
from nifcat.corpus.ranking import rank_links
from nifcat.formats.nif import units
from nifcat.formats.nif.carried_statements import CarriedStatements
from nifcat.formats.nif.document_keys import DocumentKeys, KeyMaker
from nifcat.formats.nif.names import NamedAnnotation, Names
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import TYPE, expand_term
from nifcat.rdf.terms import format_iri, format_literal
from nifcat.runtime.feedback import track

FORMAT_VERSION = 2
_IS_PHRASE = (TYPE, expand_term("nif:Phrase"))


def to_turtle(
    corpus: Corpus,
    twins: Sequence[Twin] = (),
    name_blanks: bool = False,
    *,
    with_spans: bool = True,
) -> Iterator[str]:
    """The dump in pieces: the prefixes, then whole statements.

    `twins` pair its documents with those of the set that it will be scored against, so that their
    keys agree. `name_blanks` gives blank nodes IRIs. Unless `with_spans`, the nodes of the
    mentions are left out, and only their annotations are written.
    """
    check_iris(corpus)
    return _Writer(corpus, twins, name_blanks, with_spans).format_pieces()


def check_iris(corpus: Corpus) -> None:
    """A corpus that was built in Python may hold anything, and none of it may become syntax."""
    lists = {a.categories + a.types + a.candidates for a in corpus.annotations()}
    links = {annotation.link for annotation in corpus.annotations()}
    for address in links.union(*lists, [corpus.iri], (d.iri for d in corpus.documents)):
        format_iri(address)


class _Writer:
    def __init__(
        self, corpus: Corpus, twins: Sequence[Twin], name_blanks: bool, with_spans: bool
    ) -> None:
        self._with_spans = with_spans
        self._corpus = corpus
        self._set = f"<{corpus.iri}>"
        self._names = Names(corpus, twins)
        self._key_maker = KeyMaker(corpus, twins)
        self._carried = CarriedStatements(corpus, self._names, name_blanks)
        self._format_classes = units.make_class_formatter(corpus.vocabulary)

    def format_pieces(self) -> Iterator[str]:
        yield turtle.format_prefixes()
        yield self._format_set()
        documents = sorted(self._corpus.documents, key=attrgetter("iri"))
        for document in track(f"Writing {self._corpus.name}", documents, len(documents)):
            yield from self._format_document(document)
        yield from self._carried.format_descriptions()

    def _format_set(self) -> str:
        corpus = self._corpus
        clauses = [
            "a nifcat:AnnotationSet",
            f"nifcat:name {format_literal(read_set_name(corpus.iri) or corpus.name)}",
            f"nifcat:formatVersion {FORMAT_VERSION}",
            f'nifcat:fingerprint "{compute_fingerprint(corpus)}"',
            "nifcat:hasWordKeys true",
        ]
        if corpus.base:
            clauses.append(f"nifcat:base {format_iri(corpus.base)}")
        _, *modules = corpus.vocabulary.graphs()
        clauses += [f"nifcat:module <{graph}>" for graph in modules]
        if suggestions := corpus.suggestions:
            clauses.append(f"nifcat:suggestions {suggestions}")
        if corpus.omits_empty_documents:
            clauses.append("nifcat:omitsEmptyDocuments true")
        for base in sorted(corpus.knowledge_bases()):
            clauses.append(f"nifcat:knowledgeBase {format_literal(base)}")
        if corpus.equalities.signature:
            clauses.append(f"nifcat:joinedBy {format_literal(corpus.equalities.signature)}")
            unmapped = set(corpus.own_entities().values()) - corpus.equalities.known
            for base in sorted(list_knowledge_bases(unmapped)):
                clauses.append(f"nifcat:unmappedBase {format_literal(base)}")
        clauses += self._carried.format_clauses(corpus.descriptions.get(self._set, ()))
        return turtle.format_block(self._set, clauses)

    def _format_document(self, document: Document) -> Iterator[str]:
        keys = self._key_maker.derive(document)
        yield self._format_context(document, keys)
        segments = defaultdict(list)
        for segment in document.segments:
            segments[self._names.name_segment(document, segment)].append(segment)
        named = list(self._names.name_annotations(document))
        has_parts = any(annotation.part_of for annotation in document.annotations)
        unit_of = {n.annotation.identity: n.unit for n in named} if has_parts else {}
        for span, group in groupby(named, attrgetter("span")):
            on_span = list(group)
            same = segments.pop(span, ())
            blocks = [self._format_mention(document, on_span, same)] if self._with_spans else []
            blocks += [self._format_unit(n.unit, n.annotation, keys, unit_of) for n in on_span]
            yield "".join(blocks)
        for name in sorted(segments, key=lambda n: (segments[n][0].begin, segments[n][0].end, n)):
            yield self._format_segment(document, name, segments[name])
        for number, clauses in enumerate(keys.of_unplaced, 1):
            yield turtle.format_block(self._names.name_unplaced(document, number), [clauses])

    def _format_context(self, document: Document, keys: DocumentKeys) -> str:
        clauses = units.describe_context(document, self._corpus.vocabulary)
        clauses += keys.of_context + self._carried.format_clauses(document.statements)
        return turtle.format_block(self._names.name_context(document), clauses)

    def _format_segment(self, document: Document, name: str, same: list[Segment]) -> str:
        statements = [statement for segment in same for statement in segment.statements]
        context = self._names.name_context(document)
        clauses = ["a nif:String", *units.describe_words(context, document, same[0])]
        return turtle.format_block(name, clauses + self._carried.format_clauses(statements))

    def _format_mention(
        self, document: Document, on_span: list[NamedAnnotation], segments: Sequence[Segment]
    ) -> str:
        """The node of a span with links. It takes in any `segments` that have the same name."""
        annotations = [named.annotation for named in on_span]
        # Other tools read only the span, and take every link on it for an answer.
        answers = rank_links(annotations)[0] if len(annotations) > 1 else annotations
        clauses = [
            "a nif:Phrase, nif:String, nif:RFC5147String",
            *units.describe_words(self._names.name_context(document), document, annotations[0]),
            *units.describe_answer(answers, self._names.name_type),
            units.format_units([named.unit for named in on_span]),
        ]
        others = [s for segment in segments for s in segment.statements if s != _IS_PHRASE]
        others += [s for a in annotations if a.origin for s in a.origin.span_statements]
        if others:
            clauses += self._carried.format_clauses(others)
        return turtle.format_block(on_span[0].span, clauses)

    def _format_unit(
        self,
        unit: str,
        annotation: Annotation,
        keys: DocumentKeys,
        unit_of: Mapping[tuple[int, int, str], str],
    ) -> str:
        clauses = [self._format_classes(annotation.categories)]
        clauses += units.describe_link(annotation, self._names.name_type)
        if annotation.part_of:
            parents = {unit_of[p.identity] for p in annotation.part_of if p.identity in unit_of}
            clauses += [units.format_parents(sorted(parents))] if parents else []
        clauses.append(f"nifcat:inSet {self._set}")
        clauses += keys.of_annotations.get(id(annotation), ())
        if annotation.origin:
            clauses += self._carried.format_clauses(annotation.origin.unit_statements)
        if not annotation.suggested:
            return turtle.format_block(unit, clauses)
        suggestions = units.describe_suggestions(unit, annotation)
        clauses.append(f"nifcat:suggestion {', '.join(suggestions)}")
        nodes = {unit: clauses, **suggestions}
        return "".join(
            turtle.format_block(name, its_clauses) for name, its_clauses in nodes.items()
        )
