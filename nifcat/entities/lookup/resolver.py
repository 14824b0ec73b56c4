"""Looking up the entities of some sets, and saving what is known of them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from nifcat.corpus.links import (
    NIL,
    can_be_looked_up,
    find_item,
    find_wikipedia,
    has_titles,
    make_link,
)
from nifcat.corpus.model import Corpus
from nifcat.entities import terms
from nifcat.entities.lookup.cache import open_cache
from nifcat.entities.lookup.entities_file import (
    ENTITIES,
    check_replaceable,
    format_entities,
    join_descriptions,
)
from nifcat.entities.lookup.gathering import Gatherer
from nifcat.entities.lookup.service import CONTACT_VARIABLE
from nifcat.entities.lookup.wikidata import SPARQL_SERVICE, Wikidata
from nifcat.entities.lookup.wikipedia import API, Wikipedia
from nifcat.entities.mappings import read_facts
from nifcat.entities.terms import Descriptions
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_in_both_roles
from nifcat.runtime.errors import OutputError, ServiceError, SettingError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath, is_standard_output, write_text
from nifcat.sparql.endpoint import Endpoint, connect
from nifcat.sparql.fetching import fetch_named

_TOO_MANY_TO_MISS = 5


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """How many of the sets' distinct entities were looked up, and what they turned out to be."""

    entities: int
    redirects: int
    missing: int
    disambiguation_pages: int
    left_out: int
    """Those in other knowledge bases, and those that no service answered for."""


def resolve(
    *sets: SetLike,
    output: StrPath,
    wiki_api: str | None = None,
    wikidata: Endpoint | str | None = None,
    endpoint: Endpoint | str | None = None,
    fresh: bool = False,
    **options: Unpack[ReadOptions],
) -> Resolution:
    """Look up each link in its Wikipedia or in Wikidata, and write the facts as Turtle.

    `wiki_api` is the address of a MediaWiki API, in which `{language}` stands for a Wikipedia's
    code, and `wikidata` that of a SPARQL service. On an `endpoint`, the sets are names. Answers
    are cached for 30 days, unless `fresh`. Raises a `ServiceError` if a look-up fails.
    """
    if not sets:
        raise SettingError("give at least one set whose links are to be looked up.")
    if not is_standard_output(output) and Path(output).suffix.lower() != ".ttl":
        raise OutputError(f"the entities are written as Turtle, so {output} must end in .ttl.")
    reading = start_reading(options)
    corpora = _read_sets(sets, endpoint, options)
    inputs = [file for corpus in corpora for file in corpus.inputs]
    check_replaceable(output, inputs)
    entities = {entity for corpus in corpora for entity in corpus.own_entities().values()} - {NIL}
    if not any(map(can_be_looked_up, entities)):
        raise SettingError("none of these links is to Wikipedia, DBpedia or Wikidata.")
    if not ((wiki_api and wikidata) or os.environ.get(CONTACT_VARIABLE)):
        notify(f"Wikimedia asks who sends requests. Set {CONTACT_VARIABLE} to your e-mail address.")
    articles, items = _group_by_wikipedia(entities), set(filter(find_item, entities))
    wikipedias = set(articles)
    if reading.is_kb_given or not articles:
        wikipedias.add(reading.kb if has_titles(reading.kb) else "en")
    item_service = Wikidata(
        connect(wikidata or SPARQL_SERVICE).url,
        languages={"en", *wikipedias, *_list_text_languages(corpora)},
        wikipedias=wikipedias,
    )
    with open_cache() as cache:
        gatherer = Gatherer(cache, fresh=fresh, keep_going=reading.keep_going)
        for language in _choose_wikipedias(articles, wiki_api):
            gatherer.gather(Wikipedia(language, wiki_api or API), articles[language])
        # The items of articles give only aliases. Someone who chose a wiki of their own would
        # not expect their links to go to the public service for that.
        wants_aliases = wikidata or not wiki_api
        of_articles = gatherer.list_targets(
            gatherer.records, [terms.ABOUT] if wants_aliases else []
        )
        gatherer.gather(item_service, {*items, *of_articles})
    if len(items) >= _TOO_MANY_TO_MISS and gatherer.are_all_missing(items):
        raise ServiceError(
            f"{item_service} knows none of the {len(items):,} items, so it cannot be Wikidata. "
            "Check --wikidata, and then pass --fresh."
        )
    _check_nothing_is_lost(gatherer, output)
    facts = join_descriptions(record.facts for _, record in sorted(gatherer.records.items()))
    write_text(output, format_entities(facts, gatherer.sources), inputs, ENTITIES)
    return _count_findings(entities, entities & gatherer.records.keys(), facts)


def _read_sets(
    sets: Sequence[SetLike], endpoint: Endpoint | str | None, options: ReadOptions
) -> list[Corpus]:
    with pause_collector():
        if endpoint:
            return fetch_named(endpoint, list(map(str, sets)), options)
        return read_in_both_roles(sets, options)


def _check_nothing_is_lost(gatherer: Gatherer, output: StrPath) -> None:
    """After a failure that the run outlived, an earlier file may know more than this run does."""
    if not gatherer.records:
        raise ServiceError("no link could be looked up, so nothing was written.")
    if gatherer.unanswered and Path(output).is_file() and Path(output).stat().st_size:
        earlier = read_facts(output)
        if any(f"<{make_link(entity)}>" in earlier for entity in gatherer.unanswered):
            raise ServiceError(
                f"{output} has facts that could not be looked up now, so it was left as it is."
            )


def _group_by_wikipedia(entities: set[str]) -> dict[str, list[str]]:
    """The articles by the code of their Wikipedia. The one with the most comes first."""
    articles = defaultdict(list)
    for entity in entities:
        if language := find_wikipedia(entity):
            articles[language].append(entity)
    return dict(sorted(articles.items(), key=lambda group: (-len(group[1]), group[0])))


def _choose_wikipedias(articles: dict[str, list[str]], wiki_api: str | None) -> list[str]:
    """One wiki would call the titles of all the others missing, so it is asked only for one."""
    if not wiki_api or "{language}" in wiki_api:
        return list(articles)
    chosen, others = list(articles)[:1], list(articles)[1:]
    if others:
        links = pluralize(sum(len(articles[language]) for language in others), "link")
        notify(
            f"--wiki-api is taken for the {chosen[0]} Wikipedia, so {links} to others "
            f"({', '.join(others)}) are left out. Put {{language}} in the address to ask each."
        )
    return chosen


def _list_text_languages(corpora: Sequence[Corpus]) -> set[str]:
    tags = {document.language for corpus in corpora for document in corpus.documents}
    return {tag.lower().partition("-")[0] for tag in tags if tag}


def _count_findings(entities: set[str], answered: set[str], facts: Descriptions) -> Resolution:
    own = [facts[f"<{make_link(entity)}>"] for entity in answered]
    return Resolution(
        entities=len(answered),
        redirects=sum(any(p in terms.MOVES for p, _ in statements) for statements in own),
        missing=sum(terms.IS_MISSING in statements for statements in own),
        disambiguation_pages=sum(terms.IS_DISAMBIGUATION in statements for statements in own),
        left_out=len(entities - answered),
    )
