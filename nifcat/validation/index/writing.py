"""The index of a graph as Turtle, a batch of documents at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

from nifcat.corpus.links import NIL_LINK
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities import terms
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.local_entities import follow_local_entities
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_literal
from nifcat.sparql import embedded
from nifcat.validation.index.entries import Entry, IndexedDocument, list_documents
from nifcat.validation.index.observations import Observer

_PREFIXES = turtle.format_prefixes([*turtle.NIF_PREFIXES, "rule"])
_PLACING = frozenset([ns.CONTEXT, ns.LINK, ns.TEXT])
"""A node with none of these is no span, unit or context, and so may be an entity."""


class IndexBatch(NamedTuple):
    turtle: str
    size: int
    """How many annotations it covers."""


class Index:
    def __init__(self, graph: Graph, vocabulary: Vocabulary, files: EntityFiles, kb: str) -> None:
        described = {
            subject: node.others(frozenset())
            for subject, node in graph.nodes.items()
            if node.layout.present.isdisjoint(_PLACING)
        }
        self._documents = list_documents(graph, vocabulary, follow_local_entities(described))
        entities = {entry.entity for d in self._documents for entry in d.entries}
        self.size = sum(len(document.entries) for document in self._documents)
        self._knowledge = Knowledge(files, entities, kb, described=[described])
        self.lacking = self._knowledge.list_lacking(entities)
        self._observer = Observer(self._documents, self._knowledge, vocabulary)
        self._list_page_facts = cache(self._list_page_facts_anew)
        self._numbers = count()

    def write(self, name_node: Callable[[str], str]) -> Iterator[IndexBatch]:
        """`name_node` gives the term under which an engine knows a node of the graph."""
        batches = embedded.split_into_batches(self._documents, lambda d: len(d.entries), self.size)
        for documents in batches:
            lines = [line for d in documents for line in self._write_document(d, name_node)]
            size = sum(len(document.entries) for document in documents)
            yield IndexBatch(_PREFIXES + "\n".join(lines), size)

    def _write_document(
        self, document: IndexedDocument, name_node: Callable[[str], str]
    ) -> Iterator[str]:
        observed: dict[Entry, list[str]] = defaultdict(list)
        for entry, clause in self._observer.observe(document):
            observed[entry].append(clause)
        for entry in document.entries:
            if page_facts := self._list_page_facts(entry.entity):
                observed[entry] += page_facts
        for entry, clauses in observed.items():
            name = f"<urn:nifcat:entry:{next(self._numbers)}>"
            yield f"{name_node(entry.node.subject)} rule:entry {name} ."
            yield f"{name} {' ; '.join([*self._describe(entry), *clauses])} ."

    def _describe(self, entry: Entry) -> Iterator[str]:
        yield f"rule:link <{NIL_LINK}>" if entry.link[0] == "_" else f"rule:link {entry.link}"
        yield f"rule:words {format_literal(entry.words)}"
        yield f"rule:label {format_literal(self._observer.name_entity(entry))}"
        if entry.categories:
            yield f"rule:category <{'>, <'.join(entry.categories)}>"
        if entry.is_name:
            yield "rule:isName true"

    def _list_page_facts_anew(self, entity: str) -> list[str]:
        knowledge = self._knowledge
        kinds = {"isMissing": terms.IS_MISSING, "isDisambiguation": terms.IS_DISAMBIGUATION}
        facts = [
            f"rule:{name} true" for name, kind in kinds.items() if knowledge.states(entity, kind)
        ]
        if target := knowledge.find_final_target(entity):
            facts.append(f"rule:redirectsTo {format_literal(target)}")
        if section := knowledge.find_target(entity, [terms.REDIRECT_TO_SECTION]):
            facts.append(f"rule:redirectsToSection {format_literal(section)}")
        return facts
