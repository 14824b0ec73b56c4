"""From a corpus to clean NIF, as Turtle that is the same from run to run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from nifcat.corpus.fingerprint import compute_fingerprint
from nifcat.corpus.links import NIL, find_knowledge_base, normalize_link
from nifcat.corpus.model import Annotation, Corpus, Document, Segment, best_scored
from nifcat.formats.nif.names import Names, sort_units
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import TYPE, expand_term
from nifcat.rdf.terms import Statement, format_decimal, format_iri, format_literal
from nifcat.runtime.digests import digest
from nifcat.runtime.feedback import track

_PHRASE = (TYPE, expand_term("nif:Phrase"))


class _Mention(NamedTuple):
    name: str
    key: str
    annotations: list[Annotation]


def to_turtle(
    corpus: Corpus, twins: Mapping[str, str] | None = None, name_blanks: bool = False
) -> Iterator[str]:
    """The dump in pieces: the prefixes, then whole statements.

    `twins` gives the IRI of a document in the set that this one will be scored against, where
    that differs from its own, so that their keys agree. `name_blanks` gives blank nodes IRIs.
    """
    return _Writer(corpus, twins or {}, name_blanks).pieces()


def format_offsets(begin: int, end: int) -> str:
    kind = "xsd:nonNegativeInteger"
    return f'nif:beginIndex "{begin}"^^{kind} ;\n    nif:endIndex "{end}"^^{kind}'


def knowledge_bases(corpus: Corpus) -> set[str]:
    return set(map(find_knowledge_base, corpus.entities().values())) - {NIL}


def _check_iris(corpus: Corpus) -> None:
    """A corpus that was built in Python may hold anything, and none of it may become syntax."""
    kinds = {a.categories + a.types for document in corpus.documents for a in document.annotations}
    addresses = {corpus.iri, *corpus.entities(), *(d.iri for d in corpus.documents)}
    for address in addresses.union(*kinds):
        format_iri(address)


def _suggestions(unit: str, annotation: Annotation) -> Iterator[tuple[str, str]]:
    for number, (category, confidence) in enumerate(annotation.suggested, 1):
        name = f"{unit[:-1]};suggestion-{number}>"
        clauses = [
            f"nifcat:category {turtle.shorten(f'<{category}>')}",
            f"nif:confidence {format_decimal(confidence)}",
        ]
        yield name, turtle.format_block(name, [*clauses, "prov:wasAttributedTo nifcat:Categorizer"])


class _Writer:
    def __init__(self, corpus: Corpus, twins: Mapping[str, str], name_blanks: bool) -> None:
        self._blank = f"<{corpus.iri}/.well-known/genid/{{}}>" if name_blanks else "_:b{}"
        self._corpus = corpus
        self._twins = twins
        self._names = Names(corpus)
        self._set = f"<{corpus.iri}>"
        self._classes = cache(self._classes_anew)
        self._renamed = self._new_names()
        self._blanks: dict[str, str] = {}
        self._pending: list[str] = []

    def pieces(self) -> Iterator[str]:
        corpus = self._corpus
        _check_iris(corpus)
        yield turtle.format_prefixes()
        clauses = ["a nifcat:AnnotationSet", f"nifcat:name {format_literal(self._names.set_name)}"]
        clauses.append(f'nifcat:fingerprint "{compute_fingerprint(corpus)}"')
        clauses += [f"nifcat:module <{graph}>" for graph in list(corpus.vocabulary.graphs())[1:]]
        clauses += [f"nifcat:suggestions {n}" for n in [corpus.suggestions] if n]
        clauses += [
            f"nifcat:knowledgeBase {format_literal(kb)}" for kb in sorted(knowledge_bases(corpus))
        ]
        yield turtle.format_block(
            self._set, clauses + self._rest(corpus.descriptions.get(self._set, ()))
        )
        documents = sorted(corpus.documents, key=lambda document: document.iri)
        for document in track(f"Writing {corpus.name}", documents, len(documents)):
            yield from self._document(document)
        yield from self._descriptions()

    def _new_names(self) -> dict[str, str]:
        """Where references to the old names of spans and units must now point."""
        names, renamed = self._names, {}
        for document in self._corpus.documents:
            if not document.segments and not any(a.origin for a in document.annotations):
                continue
            stem = names.stem(document)
            for segment in document.segments:
                if segment.name:
                    renamed[segment.name] = names.segment(stem, segment)
            for span, unit, annotation in names.annotations(document):
                if (origin := annotation.origin) and origin.span:
                    renamed.setdefault(origin.span, span)
                if origin and origin.unit:
                    renamed.setdefault(origin.unit, unit)
        for document in self._corpus.documents:
            renamed.pop(f"<{document.iri}>", None)
        return renamed

    def _document(self, document: Document) -> Iterator[str]:
        context = f"<{document.iri}>"
        key = digest(self._twins.get(document.iri, document.iri), 8)
        clauses = ["a nif:Context, nif:String, nif:RFC5147String"]
        if document.text is not None:
            clauses.append(f"nif:isString {format_literal(document.text, document.language)}")
            clauses.append(format_offsets(0, len(document.text)))
            clauses.append(f'nifcat:textDigest "{digest(document.text, 8)}"')
        if document.corpus:
            clauses.append(f"nifcat:corpus {format_literal(document.corpus)}")
        if span := document.evaluation_span:
            clauses += [f"nifcat:evaluationBegin {span[0]}", f"nifcat:evaluationEnd {span[1]}"]
        clauses.append(f'nifcat:documentKey "{key}"')
        yield turtle.format_block(context, clauses + self._rest(document.statements))

        stem = self._names.stem(document)
        segments = defaultdict(list)
        for segment in document.segments:
            segments[self._names.segment(stem, segment)].append(segment)
        answers = set(map(id, best_scored(document.annotations)))
        for (begin, end), annotations in document.mentions().items():
            name = self._names.span(stem, begin, end)
            mention = _Mention(name, f"{key} {begin} {end}", sort_units(annotations))
            yield self._mention(document, mention, segments.pop(name, ()), answers)
        for name, same in sorted(
            segments.items(), key=lambda s: (s[1][0].begin, s[1][0].end, s[0])
        ):
            clauses = self._span("a nif:String", document, same[0], same[0].anchor)
            yield turtle.format_block(
                name, clauses + self._rest(s for x in same for s in x.statements)
            )

    def _span(
        self, classes: str, document: Document, span: Annotation | Segment, anchor: str | None
    ) -> list[str]:
        clauses = [classes, f"nif:referenceContext <{document.iri}>"]
        clauses.append(format_offsets(span.begin, span.end))
        if anchor is not None:
            clauses.append(f"nif:anchorOf {format_literal(anchor, document.language)}")
        return clauses

    def _mention(
        self,
        document: Document,
        mention: _Mention,
        segments: Iterable[Segment],
        answers: set[int],
    ) -> str:
        name, key, annotations = mention
        units = [self._names.unit(name, number) for number in range(1, len(annotations) + 1)]
        anchor = document.anchor(annotations[0])
        classes = "a nif:Phrase, nif:String, nif:RFC5147String"
        clauses = self._span(classes, document, annotations[0], anchor)
        clauses.append("itsrdf:taIdentRef " + ", ".join([f"<{a.link}>" for a in annotations]))
        clauses.append("nif:annotationUnit " + ", ".join(units))
        rest = [s for segment in segments for s in segment.statements if s != _PHRASE]
        rest += [s for a in annotations if a.origin for s in a.origin.span_statements]
        text = turtle.format_block(name, clauses + self._rest(rest) if rest else clauses)
        for unit, annotation in zip(units, annotations, strict=True):
            clauses = [self._classes(annotation.categories)]
            clauses.append(f"itsrdf:taIdentRef <{annotation.link}>")
            if annotation.types:
                clauses.append(f"itsrdf:taClassRef <{'>, <'.join(annotation.types)}>")
            if annotation.confidence is not None:
                clauses.append(f'itsrdf:taConfidence "{annotation.confidence!r}"^^xsd:double')
            if annotation.degree is not None:
                clauses.append(f"nifcat:degree {format_decimal(annotation.degree)}")
            clauses.append(f"nifcat:inSet {self._set}")
            if document.covers(annotation):
                target = normalize_link(self._corpus.followed(annotation.link))
                clauses.append(f'nifcat:mentionKey "{key}"')
                clauses.append(f"nifcat:key {format_literal(f'{key} {target}')}")
            if id(annotation) not in answers:
                clauses.append("nifcat:outranked true")
            if annotation.origin:
                clauses += self._rest(annotation.origin.unit_statements)
            suggestions = dict(_suggestions(unit, annotation)) if annotation.suggested else {}
            if suggestions:
                clauses.append(f"nifcat:suggestion {', '.join(suggestions)}")
            text += turtle.format_block(unit, clauses) + "".join(suggestions.values())
        return text

    def _classes_anew(self, categories: tuple[str, ...]) -> str:
        classes = self._corpus.vocabulary.with_ancestors(categories)
        return ", ".join(["a nifcat:Annotation", *(turtle.shorten(f"<{c}>") for c in classes)])

    def _descriptions(self) -> Iterator[str]:
        descriptions = self._corpus.descriptions
        blank = [subject for subject in descriptions if subject[0] == "_"]
        for subject in sorted(descriptions.keys() - blank - {self._set}):
            yield turtle.format_block(subject, self._rest(descriptions[subject]))
        # Blank nodes come in the order of their first use, which a second pass finds again.
        unvisited = (subject for subject in blank if subject not in self._blanks)
        done = 0
        while done < len(self._pending) or self._label(next(unvisited, "")):
            subject = self._pending[done]
            done += 1
            if subject in descriptions:
                yield turtle.format_block(self._blanks[subject], self._rest(descriptions[subject]))

    def _label(self, term: str) -> str:
        if not term.startswith("_"):
            return term
        if term not in self._blanks:
            self._blanks[term] = self._blank.format(len(self._blanks) + 1)
            self._pending.append(term)
        return self._blanks[term]

    def _rest(self, statements: Iterable[Statement]) -> list[str]:
        """Clauses for the statements that nifcat only carries along."""
        distinct = dict.fromkeys((p, self._renamed.get(o, o)) for p, o in statements)
        ordered = sorted(distinct, key=lambda s: (s[0], "" if s[1][0] == "_" else s[1]))
        return turtle.format_properties((p, self._label(o)) for p, o in ordered)
