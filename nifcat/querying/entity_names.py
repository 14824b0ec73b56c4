"""Finding names for the IRIs in an answer that say nothing to people, such as Q-numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from nifcat.corpus.links import find_item, find_title, normalize_link
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.terms import Descriptions
from nifcat.querying.answer_formats import TABLE_ROWS
from nifcat.rdf.namespaces import LABEL
from nifcat.rdf.terms import format_literal
from nifcat.sparql.answers import Answer

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


def _list_unreadable_links(answer: Answer) -> set[str]:
    """The IRIs in the rows that a table shows, except for articles, which show their titles."""
    terms = (term for row in answer.bindings[:TABLE_ROWS] for term in row.values())
    iris = {term["value"] for term in terms if term["type"] == "uri"}
    return {iri for iri in iris if not find_title(normalize_link(iri))}


def add_names(answer: Answer, knowledge: Knowledge) -> Answer:
    links = _list_unreadable_links(answer)
    names = {link: knowledge.find_label(normalize_link(link)) for link in links}
    return replace(answer, names={link: name for link, name in names.items() if name})


def fetch_labels(store: "Endpoint", answer: Answer, graphs: list[str]) -> Descriptions:
    """The labels that these graphs give the answer's items."""
    links = _list_unreadable_links(answer)
    items = [f"<{link}>" for link in links if find_item(normalize_link(link))]
    if not items:
        return {}
    query = f"SELECT ?item ?label {{ VALUES ?item {{ {' '.join(items)} }} ?item {LABEL} ?label }}"
    labels: Descriptions = {}
    for row in store.query(query, graphs).bindings:
        label = format_literal(row["label"]["value"], row["label"].get("xml:lang"))
        labels.setdefault(f"<{row['item']['value']}>", []).append((LABEL, label))
    return labels
