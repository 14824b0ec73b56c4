"""Asking one Wikipedia's MediaWiki API about titles."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from nifcat.corpus.links import find_title, make_article_link, make_link, normalize_link
from nifcat.entities import terms
from nifcat.entities.lookup.service import LookupService
from nifcat.entities.terms import Descriptions
from nifcat.rdf.namespaces import LABEL, PREFIXES
from nifcat.rdf.terms import Statement, format_literal
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.network import scrub_secrets
from nifcat.runtime.retries import TransientError, read_retry_after

API = "https://{language}.wikipedia.org/w/api.php"

_MOST_TITLES = 50
_LONGEST_LIST = 6000
"""The bytes that the titles of one request may take in its URL, which servers limit to 8 kB."""
_NO_TITLE = re.compile(r"[\x00-\x1f\x7f|]|^\s*$|^.{256}", re.DOTALL)
"""What cannot be a title in any wiki, and would spoil the list of them."""
_QUERY = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_PAGE_PROPERTIES = {
    "prop": "info|pageprops",
    "ppprop": "wikibase_item|wikibase-shortdesc|disambiguation",
    "converttitles": "1",
}
_BUSY = ("maxlag", "ratelimited", "readonly", "internal_api_error")
"""How the codes of the errors start that go away by themselves. They come with HTTP 200."""

Json = dict[str, Any]


@dataclass
class _Reply:
    """The parts of the API's answer, by the title that each is about."""

    pages: dict[str, Json] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    """How the wiki itself writes a title that it was given in another way."""
    redirects: dict[str, Json] = field(default_factory=dict)

    def add(self, query: Json) -> None:
        for page in query.get("pages", ()):
            self.pages.setdefault(page["title"], {}).update(page)
        # A title with the prefix of another wiki is no page of this one.
        self.pages |= {link["title"]: {"missing": True} for link in query.get("interwiki", ())}
        for change in (*query.get("normalized", ()), *query.get("converted", ())):
            given = unquote(change["from"]) if change.get("fromencoded") else change["from"]
            self.spellings[given] = change["to"]
        self.redirects |= {redirect["from"]: redirect for redirect in query.get("redirects", ())}

    def respell(self, title: str) -> str:
        """A title is normalised first, and may then be converted to another script."""
        normalized = self.spellings.get(title, title)
        return self.spellings.get(normalized, normalized)


class Wikipedia(LookupService):
    def __init__(self, language: str, api: str = API) -> None:
        super().__init__(api.replace("{language}", language), scope=language)
        self._language = language

    def split(self, entities: Sequence[str]) -> Iterator[Sequence[str]]:
        batch: list[str] = []
        size = 0
        for entity in entities:
            length = len(quote(_find_page_title(entity), safe="")) + len("%7C")
            if len(batch) == _MOST_TITLES or (batch and size + length > _LONGEST_LIST):
                yield batch
                batch, size = [], 0
            batch.append(entity)
            size += length
        if batch:
            yield batch

    def look_up(self, entities: Sequence[str]) -> dict[str, Descriptions]:
        titles = {title for title in map(_find_page_title, entities) if not _NO_TITLE.search(title)}
        # Redirects are not followed at first, because one may have a Wikidata item of its own.
        # It then names another entity than its target does, as a member of a band might.
        reply = self._ask(partial(self._query, sorted(titles), _PAGE_PROPERTIES))
        redirects = [
            title
            for title, page in reply.pages.items()
            if page.get("redirect") and not _find_item(page)
        ]
        reply.redirects = self._ask(partial(self._query, redirects, {"redirects": "1"})).redirects
        return {e: {f"<{make_link(e)}>": self._state_facts(e, reply)} for e in entities}

    def _query(self, titles: Sequence[str], parameters: Mapping[str, str]) -> _Reply:
        reply = _Reply()
        more: Mapping[str, str] = {}
        while titles:
            response = self._connection.get(
                self.url, {**_QUERY, **parameters, "titles": "|".join(titles), **more}
            )
            try:
                content = response.json()
                if "error" in content:
                    raise self._explain(content["error"], read_retry_after(response))
                reply.add(content["query"])
            except (ValueError, LookupError, TypeError, AttributeError):
                raise TransientError(f"{self} did not answer as a MediaWiki API does") from None
            if not (more := content.get("continue")):
                break
        # Silence about a title is a fault of the reply. It never means that the page is missing.
        for title in titles:
            if reply.respell(title) not in reply.pages and title not in reply.redirects:
                raise TransientError(f"{self} left {title!r} out of its answer")
        return reply

    def _explain(self, error: Json, pause: float) -> ServiceError:
        message = scrub_secrets(f"{self} answered {error['code']}: {error.get('info', '')}")
        is_busy = error["code"].startswith(_BUSY)
        return TransientError(message, pause) if is_busy else ServiceError(message)

    def _state_facts(self, entity: str, reply: _Reply) -> list[Statement]:
        asked = _find_page_title(entity)
        if _NO_TITLE.search(asked):
            return [terms.IS_MISSING]
        title = reply.respell(asked)
        page = reply.pages[title]
        if page.get("invalid") or (page.get("missing") and not page.get("known")):
            return [terms.IS_MISSING]
        _, is_section, section = (find_title(entity) or "").partition("#")
        if is_section:
            return [(terms.REDIRECT_TO_SECTION, self._format_link(title, section))]
        if normalize_link(make_article_link(title, self._language)) != entity:
            return [(terms.REDIRECT, self._format_link(title))]
        redirect = reply.redirects.get(title)
        if redirect and redirect.get("tofragment"):
            target = self._format_link(redirect["to"], redirect["tofragment"])
            return [(terms.REDIRECT_TO_SECTION, target)]
        if redirect and not redirect.get("tointerwiki"):
            return [(terms.REDIRECT, self._format_link(redirect["to"]))]
        return _describe_page(page)

    def _format_link(self, title: str, section: str | None = None) -> str:
        fragment = "" if section is None else "#" + quote(section.replace(" ", "_"), safe="")
        return f"<{make_article_link(title, self._language)}{fragment}>"


def _find_page_title(entity: str) -> str:
    """The title without any section that follows it."""
    return (find_title(entity) or "").partition("#")[0].strip()


def _find_item(page: Json) -> str | None:
    item = page.get("pageprops", {}).get("wikibase_item", "")
    return PREFIXES["wd"] + item.upper() if re.fullmatch(r"[Qq]\d+", item) else None


def _describe_page(page: Json) -> list[Statement]:
    properties, item = page.get("pageprops", {}), _find_item(page)
    tag = page.get("pagelanguagehtmlcode", "")
    language = tag.lower() if re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", tag) else None
    facts = [terms.IS_ARTICLE]
    if "disambiguation" in properties:
        facts.append(terms.IS_DISAMBIGUATION)
    facts.append((terms.ABOUT, f"<{item}>") if item else terms.HAS_NO_ITEM)
    facts.append((LABEL, format_literal(page["title"], language)))
    if description := properties.get("wikibase-shortdesc"):
        facts.append((terms.DESCRIPTION, format_literal(description, language)))
    return facts
