"""Asking Wikidata's SPARQL service about items."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from nifcat.corpus.links import find_item, find_wikipedia, make_link, normalize_link
from nifcat.entities import terms
from nifcat.entities.lookup.service import LookupService
from nifcat.entities.terms import Descriptions
from nifcat.rdf.namespaces import LABEL, SAME_AS
from nifcat.rdf.terms import Statement, format_literal
from nifcat.runtime.retries import TransientError
from nifcat.sparql.protocol import QueryClient
from nifcat.sparql.queries import Row

SPARQL_SERVICE = "https://query.wikidata.org/sparql"

_MOST_ITEMS = 200
_ANY_LANGUAGE = "mul"
"""Wikidata's tag for a name that is the same in most languages, as a person's often is."""
_TEXTS = {"label": LABEL, "alias": terms.ALIAS, "description": terms.DESCRIPTION}


class Wikidata(LookupService):
    """It gives each item's texts in the `languages`, and its articles in the `wikipedias`."""

    def __init__(self, url: str, languages: Collection[str], wikipedias: Collection[str]) -> None:
        self._languages = sorted({*languages, _ANY_LANGUAGE})
        self._sites = {code: f"<https://{code}.wikipedia.org/>" for code in sorted(wikipedias)}
        super().__init__(url, scope=" ".join([*self._languages, *self._sites.values()]))
        self._client = QueryClient(url, self._connection)

    def split(self, entities: Sequence[str]) -> Iterator[Sequence[str]]:
        return (entities[at : at + _MOST_ITEMS] for at in range(0, len(entities), _MOST_ITEMS))

    def look_up(self, entities: Sequence[str]) -> dict[str, Descriptions]:
        rows = self._ask(partial(self._select, entities))
        return {entity: self._describe(entity, rows[entity]) for entity in entities}

    def _select(self, entities: Sequence[str]) -> dict[str, Row]:
        query = Path(__file__).with_name("items.rq").read_text("utf-8")
        for name, values in {
            "{items}": " ".join(f"wd:{find_item(entity)}" for entity in entities),
            "{languages}": ", ".join(map(format_literal, self._languages)),
            "{wikipedias}": ", ".join(self._sites.values()),
        }.items():
            query = query.replace(name, values)
        answer = self._client.fetch_page(query)
        rows = {normalize_link(row.get("item", "")): row for row in answer.rows}
        if not all("exists" in rows.get(entity, ()) for entity in entities):
            raise TransientError(f"{self} left items out of its answer")
        return rows

    def _describe(self, entity: str, row: Row) -> Descriptions:
        item = f"<{make_link(entity)}>"
        # A store may give the facts in any order, and the file should not depend on that.
        lines = sorted(set(row.get("facts", "").split("\n")))
        facts = [parts for line in lines if len(parts := line.split(" ", 2)) == 3]
        if row["exists"] == "no" and not facts:
            return {item: [terms.IS_MISSING]}
        links = [(kind, normalize_link(value)) for kind, tag, value in facts if tag == "-"]
        if merged := [target for kind, target in links if kind == "merged" and find_item(target)]:
            return {item: [(SAME_AS, f"<{make_link(merged[0])}>")]}
        statements = [terms.IS_ITEM]
        if any(kind == "disambiguation" for kind, _ in links):
            statements.append(terms.IS_DISAMBIGUATION)
        statements += self._state_texts(facts)
        articles = {find_wikipedia(page): page for kind, page in links if kind == "article"}
        found = {item: statements}
        for code, site in self._sites.items():
            if code in articles:
                found[f"<{make_link(articles[code])}>"] = [(terms.ABOUT, item)]
            else:
                statements.append((terms.LACKS_ARTICLE_IN, site))
        return found

    def _state_texts(self, facts: list[list[str]]) -> Iterator[Statement]:
        for kind, predicate in _TEXTS.items():
            for its_kind, language, text in facts:
                if its_kind == kind and language in self._languages:
                    yield predicate, format_literal(text, language)
