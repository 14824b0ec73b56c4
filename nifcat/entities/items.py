"""Giving a set's links as Wikidata items, for tools that compare nothing else."""

from nifcat.corpus.links import can_be_looked_up, find_item, make_link, normalize_link
from nifcat.corpus.model import Corpus
from nifcat.entities.knowledge import Knowledge
from nifcat.runtime.feedback import notify, pluralize


def link_to_items(corpus: Corpus, knowledge: Knowledge) -> Corpus:
    """A copy in which each link that has an item is that item. `knowledge` must be portable."""
    corpus = knowledge.apply(corpus).copy()
    representatives = knowledge.equalities.representatives
    items = {leader: entity for entity, leader in representatives.items() if find_item(entity)}

    def replace_link(link: str) -> str:
        is_item = find_item(normalize_link(link))
        item = None if is_item else items.get(corpus.find_entity(link))
        return make_link(knowledge.identify(item)) if item else link

    for document in corpus.documents:
        for annotation in document.annotations:
            annotation.link = replace_link(annotation.link)
            annotation.candidates = tuple(sorted(set(map(replace_link, annotation.candidates))))
        document.merge_duplicates(corpus.vocabulary)
    entities = set(corpus.own_entities().values())
    if kept := sum(can_be_looked_up(entity) and not find_item(entity) for entity in entities):
        notify(f"No Wikidata item is known for {pluralize(kept, 'article')}, whose links stay.")
    return corpus
