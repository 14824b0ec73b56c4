"""Every page by its path. A site writes them all, and the server makes each on request."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from nifcat.corpus.model import Corpus
from nifcat.corpus.naming import DOCUMENT_FOLDER, TYPES
from nifcat.corpus.words import Span
from nifcat.formats.catalog import require_format
from nifcat.pages.document_view import view_document
from nifcat.pages.rendering import render
from nifcat.publishing.browsing import addresses
from nifcat.publishing.browsing.library import Library, ShownDocument, ShownSet
from nifcat.publishing.browsing.schema_org import describe_for_search
from nifcat.publishing.browsing.wording import Wording
from nifcat.publishing.metadata import CATALOGUE
from nifcat.publishing.publication import Publication
from nifcat.validation.rules import read_shapes_text

ROWS = 200
"""How many rows one page of a list has."""


class Pager(NamedTuple):
    """Where a page stands in a long list."""

    path: str
    number: int
    pages: int

    def locate(self, number: int) -> str:
        return addresses.number_page(self.path, number)


class Pages:
    """`query_page` is the address of the page for queries, which only the server has."""

    def __init__(
        self, library: Library, publication: Publication, query_page: str | None = None
    ) -> None:
        self._library = library
        self._publication = publication
        self._query_page = query_page
        self._find_wording = cache(partial(Wording, vocabulary=library.vocabulary))
        self.files: dict[str, Callable[[], str]] = {
            addresses.INDEX: self._render_index,
            addresses.STYLE: partial(render, "browsing.css"),
            "vocabulary.ttl": library.vocabulary.turtle,
            "shapes.ttl": read_shapes_text,
        }
        """What makes the text of each file."""
        self._add_vocabulary()
        for shown in library.sets:
            self._add_set(shown)
        for entity in library.entities.values():
            counts = Counter(mention.document.set for mention in entity.mentions)
            self._add_list(
                entity.path,
                "entity.html",
                entity.mentions,
                entity=entity,
                counts=counts,
                about=list(counts),
            )
        self._add_shared_documents()

    def _render(self, path: str, template: str, **values: object) -> str:
        wording = self._find_wording(addresses.find_root(path))
        return render(
            template,
            href=wording.href,
            wording=wording,
            publication=self._publication,
            vocabulary=self._library.vocabulary,
            query_page=self._query_page,
            **values,
        )

    def _add_page(self, path: str, template: str, **values: object) -> None:
        self.files[path] = partial(self._render, path, template, **values)

    def _add_list(self, path: str, template: str, rows: Sequence[object], **values: object) -> None:
        starts = range(0, len(rows) or 1, ROWS)
        for number, start in enumerate(starts, 1):
            pager = Pager(path, number, len(starts))
            on_page = rows[start : start + ROWS]
            self._add_page(
                pager.locate(number), template, rows=on_page, total=len(rows), pager=pager, **values
            )

    def _render_index(self) -> str:
        sets = self._library.sets
        corpora = defaultdict(list)
        for shown in sets:
            for name in shown.by_corpus:
                corpora[name].append(shown)
        types = {name for shown in sets if shown.corpus for name in shown.corpus.collect_types()}
        return self._render(
            addresses.INDEX,
            "site.html",
            sets=sets,
            corpora=corpora,
            rdf=CATALOGUE,
            types=sorted(name.removeprefix(TYPES) for name in types if name.startswith(TYPES)),
            for_search=describe_for_search(self._publication, [s.record for s in sets]),
        )

    def _add_vocabulary(self) -> None:
        vocabulary = self._library.vocabulary
        listed = {*vocabulary.categories, *(dimension.iri for dimension in vocabulary.dimensions)}
        others = [term for term in vocabulary.terms() if term not in listed]
        self._add_page(
            addresses.VOCABULARY,
            "vocabulary.html",
            others=others,
            rdf="vocabulary.ttl",
            sets=self._library.sets,
        )

    def _add_set(self, shown: ShownSet) -> None:
        self._add_page(shown.path, "set.html", set=shown)
        if shown.corpus is None:
            return
        self.files[shown.sheet] = partial(_format_sheet, shown.corpus, shown.documents)
        for name, documents in shown.by_corpus.items():
            self._add_list(
                shown.locate_corpus(name), "corpus.html", documents, set=shown, name=name
            )
        for document in shown.documents:
            self.files[document.path] = partial(self._render_document, document)
        for iri, category in self._library.vocabulary.categories.items():
            if mentions := shown.by_category.get(iri):
                path = shown.locate_category(category)
                self._add_list(path, "category.html", mentions, set=shown, category=category)
        counts = {
            entity: sum(mention.document.set is shown for mention in entity.mentions)
            for entity in set(shown.entities.values())
        }
        ranked = sorted(counts.items(), key=lambda row: (-row[1], row[0].name, row[0].path))
        self._add_list(shown.entity_list, "entities.html", ranked, set=shown)

    def _render_document(self, shown: ShownDocument) -> str:
        wording = self._find_wording(addresses.find_root(shown.path))
        document = replace(shown.document, text=shown.text)
        view = view_document(document, partial(wording.show_annotation, shown.set))
        return self._render(shown.path, "annotated.html", set=shown.set, shown=shown, view=view)

    def _add_shared_documents(self) -> None:
        """A document's minted IRI, and those of its spans, belong to no one set."""
        by_path = defaultdict(list)
        for document in (d for shown in self._library.sets for d in shown.documents):
            path = f"{DOCUMENT_FOLDER}/{document.name}"
            if self._publication.base and document.iri == self._publication.base + path:
                by_path[f"{path}/{addresses.INDEX}"].append(document)
        for path, views in by_path.items():
            self.files[path] = partial(self._render_spans, path, views)

    def _render_spans(self, path: str, views: list[ShownDocument]) -> str:
        spans: dict[Span, list[ShownDocument]] = {}
        for view in views:
            for segment in view.document.segments:
                spans.setdefault((segment.begin, segment.end), [])
            for span in view.document.mentions():
                spans.setdefault(span, []).append(view)
        about = list(dict.fromkeys(view.set for view in views))
        return self._render(
            path, "spans.html", shown=views[0], spans=sorted(spans.items()), about=about
        )


def _format_sheet(corpus: Corpus, documents: list[ShownDocument]) -> str:
    write, out = require_format("csv", writable=True).write, io.BytesIO()
    assert write
    write(replace(corpus, documents=[shown.document for shown in documents]), out)
    return out.getvalue().decode()
