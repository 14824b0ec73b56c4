"""The published sets as the pages need them: by corpus, by document, by entity and by category."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from nifcat.corpus.carrying import Twin
from nifcat.corpus.links import NIL, normalize_link
from nifcat.corpus.minting import DocumentNames, shorten_id
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.naming import BY_LINE, DOCUMENT_FOLDER, has_plain_id
from nifcat.corpus.pairing import pair_if_possible
from nifcat.corpus.vocabulary import Category, Vocabulary
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.publishing.browsing import addresses
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.records import Record
from nifcat.publishing.roles import Role
from nifcat.rdf.namespaces import DOCUMENTS, TITLE, abbreviate
from nifcat.rdf.terms import read_value
from nifcat.runtime.feedback import silence_notices


class Mention(NamedTuple):
    """Those annotations of one span that a list is about."""

    document: "ShownDocument"
    annotations: list[Annotation]


@dataclass(eq=False)
class Entity:
    name: str
    link: str
    path: str
    mentions: list[Mention] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class ShownDocument:
    """One document with the annotations of one set."""

    set: "ShownSet"
    document: Document
    iri: str
    name: str
    """What its IRI and its folder end in."""
    text: str | None
    """Its own text, or that of the gold standard if the set has none."""
    views: list["ShownDocument"] = field(default_factory=list)
    """The same document in every set that has it, this one included."""

    @cached_property
    def path(self) -> str:
        return f"{self.set.folder}/{DOCUMENT_FOLDER}/{self.name}/{addresses.INDEX}"

    @property
    def corpus(self) -> str:
        return self.document.corpus or self.set.record.name

    @cached_property
    def title(self) -> str:
        titles = (value for predicate, value in self.document.statements if predicate == TITLE)
        written = self.document.id.replace(BY_LINE, "line ").removeprefix(DOCUMENTS)
        short = shorten_id(written) if "://" in written else ""
        return min(map(read_value, titles), default=short or written)


@dataclass(eq=False)
class ShownSet:
    """An annotation set, or a cube of scores, which has no corpus."""

    record: Record
    corpus: Corpus | None
    documents: list[ShownDocument] = field(default_factory=list)
    by_corpus: dict[str, list[ShownDocument]] = field(default_factory=dict)
    by_category: dict[str, list[Mention]] = field(default_factory=dict)
    entities: dict[str, Entity] = field(default_factory=dict)
    """The entity of each of its links, except those that are NIL."""

    @property
    def folder(self) -> str:
        return addresses.name_folder(self.record.name)

    @property
    def path(self) -> str:
        return f"{self.folder}/{addresses.INDEX}"

    @property
    def dump(self) -> str:
        """The path of its Turtle. The server lists no downloads, and serves it in the folder."""
        files = (download.file for download in self.record.downloads)
        return next(files, f"{self.folder}/{addresses.make_slug(self.record.name)}.ttl")

    @property
    def sheet(self) -> str:
        return f"{self.folder}/annotations.csv"

    @property
    def entity_list(self) -> str:
        return f"{self.folder}/entities.html"

    def locate_corpus(self, name: str) -> str:
        return f"{self.folder}/corpus/{addresses.name_page(name, name)}.html"

    def locate_category(self, category: Category) -> str:
        return f"{self.folder}/category/{addresses.make_slug(category.name)}.html"


class Library:
    """`records` give the order of the sets, and `datasets` their contents."""

    def __init__(
        self, records: Sequence[Record], datasets: Sequence[Dataset], vocabulary: Vocabulary
    ) -> None:
        by_name = {dataset.name: dataset for dataset in datasets}
        self.vocabulary = vocabulary
        self.sets = [ShownSet(record, by_name[record.name].corpus) for record in records]
        self.entities: dict[str, Entity] = {}
        described = [shown.corpus.descriptions for shown in self.sets if shown.corpus]
        self._knowledge = Knowledge(EntityFiles(), (), "en", described=described)
        for shown in self.sets:
            if shown.corpus:
                self._add_entities(shown, shown.corpus)
                self._add_documents(shown, shown.corpus, by_name[shown.record.name].twins)
        self._join_documents()

    def _add_entities(self, shown: ShownSet, corpus: Corpus) -> None:
        for link, own in sorted(corpus.own_entities().items()):
            if own == NIL:
                continue
            identity = self._knowledge.identify(own)
            if identity not in self.entities:
                target = corpus.followed(link)
                name = self._knowledge.name_link(corpus, link) or abbreviate(target)
                page = addresses.name_page(normalize_link(target).partition("/")[2], identity)
                path = f"{addresses.ENTITY_FOLDER}/{page}.html"
                self.entities[identity] = Entity(name, target, path)
            shown.entities[link] = self.entities[identity]

    def _add_documents(self, shown: ShownSet, corpus: Corpus, twins: Sequence[Twin]) -> None:
        names = DocumentNames(corpus, twins)
        for document in corpus.documents:
            iri, name = names.make_iri(document), names.get_name(document)
            shown.documents.append(
                ShownDocument(set=shown, document=document, iri=iri, name=name, text=document.text)
            )
        shown.documents.sort(key=lambda d: (d.corpus, _split_numbers(d.document.id)))
        for added in shown.documents:
            shown.by_corpus.setdefault(added.corpus, []).append(added)
            for annotations in added.document.mentions().values():
                _add_mention(added, sorted(annotations, key=lambda a: a.link))

    def _join_documents(self) -> None:
        """Documents are the same if they have the same name, or pair with a gold document."""
        annotated = [shown for shown in self.sets if shown.corpus]
        golds = [shown for shown in annotated if shown.record.role is Role.GOLD] or annotated[:1]
        groups: dict[str, list[ShownDocument]] = defaultdict(list)
        for shown in annotated:
            twins = {} if shown in golds else _pair_with_golds(golds, shown)
            for own in shown.documents:
                # A system may have run several gold documents together.
                names = [twin.name for twin in twins.get(own.document.iri, [own])]
                for name in dict.fromkeys(names):
                    groups[name].append(own)
                own.views = groups[names[0]]
        for views in groups.values():
            texts = {view.iri: view.text for view in views if view.text is not None}
            for view in views:
                view.text = texts.get(view.iri) if view.text is None else view.text


def _add_mention(document: ShownDocument, annotations: list[Annotation]) -> None:
    shown = document.set
    by_entity, by_category = defaultdict(list), defaultdict(list)
    for annotation in annotations:
        if entity := shown.entities.get(annotation.link):
            by_entity[entity].append(annotation)
        for category in () if annotation.part_of else annotation.categories:
            by_category[category].append(annotation)
    for entity, linked in by_entity.items():
        entity.mentions.append(Mention(document, linked))
    for category, members in by_category.items():
        shown.by_category.setdefault(category, []).append(Mention(document, members))


def _pair_with_golds(golds: list[ShownSet], other: ShownSet) -> dict[str, list[ShownDocument]]:
    """The gold twins of each document, by its IRI. A match by a plain id alone is left out."""
    found = defaultdict(list)
    for gold in golds:
        assert gold.corpus and other.corpus
        by_iri = {shown.document.iri: shown for shown in gold.documents}
        with silence_notices():
            twins = pair_if_possible(gold.corpus, other.corpus)
        for reference, source, *_ in twins:
            if (reference.text and source.text) or not has_plain_id(source.iri):
                found[source.iri].append(by_iri[reference.iri])
    return found


def _split_numbers(name: str) -> list[tuple[int, str]]:
    """A sort key by which document 2 comes before document 10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", name)]
