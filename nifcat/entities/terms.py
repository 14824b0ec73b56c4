"""The RDF terms in which facts about entities are stated, in N-Triples form."""

from nifcat.rdf.namespaces import LABEL, SAME_AS, TYPE, expand_term
from nifcat.rdf.terms import Statement

Descriptions = dict[str, list[Statement]]
"""Statements by their subject, which is a term."""

ALIAS = expand_term("skos:altLabel")
DESCRIPTION = expand_term("schema:description")
ABOUT = expand_term("schema:about")
"""From an article to its Wikidata item."""
REDIRECT = expand_term("dbo:wikiPageRedirects")
REDIRECT_TO_SECTION = expand_term("nifcat:redirectsToSection")
LACKS_ARTICLE_IN = expand_term("nifcat:lacksArticleIn")

IS_ARTICLE = (TYPE, expand_term("schema:Article"))
IS_ITEM = (TYPE, expand_term("wikibase:Item"))
IS_MISSING = (TYPE, expand_term("nifcat:MissingPage"))
IS_DISAMBIGUATION = (TYPE, expand_term("nifcat:DisambiguationPage"))
HAS_NO_ITEM = (TYPE, expand_term("nifcat:PageWithoutItem"))

MOVES = (REDIRECT, SAME_AS)
"""From an old name of an entity to its present one. Wikidata states a merged item by the second."""
EQUALITIES = (*MOVES, ABOUT)
"""The properties whose subject and object are the same entity."""

_PREDICATES = {*EQUALITIES, LABEL, ALIAS, DESCRIPTION, REDIRECT_TO_SECTION, LACKS_ARTICLE_IN}
_CLASSES = {IS_ARTICLE, IS_ITEM, IS_MISSING, IS_DISAMBIGUATION, HAS_NO_ITEM}


def state_lack_of_article(language: str) -> Statement:
    return LACKS_ARTICLE_IN, f"<https://{language}.wikipedia.org/>"


def is_fact(statement: Statement) -> bool:
    """Whether it is of a kind that `nifcat resolve` writes about an entity."""
    predicate, value = statement
    return (predicate in _PREDICATES and value[0] != "_") or statement in _CLASSES
