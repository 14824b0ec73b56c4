"""When two links are the same entity, and what a link typed by hand means."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import quote, unquote

from nifcat.corpus.other_bases import KNOWN_BASES, looks_like_id, make_id_link, parse_prefixed_id
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import escape_iri_part, is_iri, repair_iri
from nifcat.runtime.errors import SettingError

NIL = "NIL"
"""The entity of every link that says "not in the knowledge base"."""
NIL_LINK = "https://w3id.org/nifcat/NIL/"
WIKIDATA = "wikidata.org"

_ARTICLE = re.compile(
    r"(?i:https?://(?:www\.)?(?:([a-z-]+)\.(?:m\.)?wikipedia\.org/wiki"
    r"|(?:([a-z-]+)\.)?dbpedia\.org/(?:resource|page)))/(.+)",
    re.DOTALL,
)
_ITEM = re.compile(
    r"(?:https?://(?:www\.|m\.)?wikidata\.org/(?:entity|wiki)/|wd:|[Ww]ikidata:)?([Qq]\d+)"
)
# An address that is no article's, such as that of a search, keeps its path in its normal form.
_ARTICLE_ENTITY = re.compile(r"([a-z-]+)\.wikipedia\.org/(?!w/|\?|$)")
_ITEM_ENTITY = re.compile(r"wikidata\.org/(Q\d+)")
_NIL_ADDRESS = re.compile(
    r"/notInWiki/|/NIL/|/wiki/NotInLexico$|^https?://(aksw\.org/unknown_entity|example\.org/unknown)/"
)
_NIL_WORD = re.compile(
    r"<?NIL([-_]?\d+)?>?|<NO_MAPPING>|--NME--|CUI-less|(?:\w+:)?-1(?:\.0)?|\w+:(?:NULL|NIL)"
)
ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|urn:|tag:|mailto:")
MISSING_VALUE = re.compile(r"None|none|nil|null|NULL|nan|N/A|n/a|NA|-|#[A-Z/0]+[!?]?|")
"""What programs write where they have no value."""
# This also matches characters that no title may hold.
NO_TITLE = re.compile(rf"^(?=.)({MISSING_VALUE.pattern})$|^[^:]*[|\[\]{{}}]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_WIKIPEDIA = re.compile(r"(?:https?://)?([a-z-]+?)(?:wiki|\.wikipedia\.org(?:/.*)?)")


@lru_cache(maxsize=1 << 18)
def normalize_link(link: str) -> str:
    """The normal form of a link: equal for two links exactly when they name the same entity.

    >>> normalize_link("http://dbpedia.org/resource/AC/DC")
    'en.wikipedia.org/AC/DC'
    >>> normalize_link("https://en.wikipedia.org/wiki/aC%2FDC")
    'en.wikipedia.org/AC/DC'
    """
    if article := _ARTICLE.fullmatch(link):
        title = _decode(article[3])
        if title == "NotInLexico":
            return NIL
        language = (article[1] or article[2] or "en").lower()
        if language == "wikidata":
            return f"{WIKIDATA}/{title}"
        return f"{language}.wikipedia.org/{_capitalize(title)}"
    if item := _ITEM.fullmatch(link):
        return f"{WIKIDATA}/{item[1].upper()}"
    if _NIL_ADDRESS.search(link):
        return NIL
    return _decode(re.sub(r"^https?://", "", link))


def _capitalize(title: str) -> str:
    # MediaWiki leaves a first letter alone if its capital is several letters, as that of ß is.
    capital = title[0].upper()
    return capital + title[1:] if len(capital) == 1 else title


def _decode(text: str) -> str:
    # Undecodable bytes stay distinct, so that two different mangled links never match.
    return normalize("NFC", unquote(text, errors="backslashreplace")).replace(" ", "_")


def find_knowledge_base(normal_form: str) -> str:
    """The host of an entity, such as `wikidata.org`, or the scheme of one that has none."""
    return normal_form.partition("/" if "/" in normal_form else ":")[0]


def list_knowledge_bases(entities: Iterable[str]) -> set[str]:
    return set(map(find_knowledge_base, entities)) - {NIL}


def is_wikimedia(knowledge_base: str) -> bool:
    return knowledge_base.endswith((".wikipedia.org", WIKIDATA))


def is_well_known(link: str) -> bool:
    return is_wikimedia(find_knowledge_base(normalize_link(link)))


def find_wikipedia(entity: str) -> str | None:
    """The language code of the Wikipedia that an entity is an article of."""
    found = _ARTICLE_ENTITY.match(entity)
    return found[1] if found else None


def find_title(entity: str) -> str | None:
    """The title of an entity that is a Wikipedia article.

    >>> find_title("en.wikipedia.org/Rachel_Carson"), find_title("wikidata.org/Q597")
    ('Rachel Carson', None)
    """
    found = _ARTICLE_ENTITY.match(entity)
    return entity[found.end() :].replace("_", " ") if found else None


def find_item(entity: str) -> str | None:
    """The Q-number of an entity that is a Wikidata item."""
    found = _ITEM_ENTITY.fullmatch(entity)
    return found[1] if found else None


def can_be_looked_up(entity: str) -> bool:
    return bool(find_wikipedia(entity) or find_item(entity))


def parse_kb(written: str) -> str:
    """What `--kb` names: a Wikipedia's language code, another name, or the start of some IRIs.

    >>> parse_kb("dewiki"), parse_kb("MeSH"), parse_kb("https://example.org/id/")
    ('de', 'mesh', 'https://example.org/id/')
    """
    written = written.strip()
    name = written.lower()
    if (found := _WIKIPEDIA.fullmatch(name)) and _LANGUAGE_CODE.fullmatch(found[1]):
        return found[1]
    if name in ("wikipedia", "dbpedia", "wikidata", "yago"):
        # Q-numbers need no option, and the ids of the other three are English titles.
        return "en"
    if ADDRESS.match(written) and is_iri(written):
        return written if written.endswith(("/", "#", ":", "=", "_")) else f"{written}/"
    if re.fullmatch(r"[a-z][a-z0-9._-]*", name):
        return name
    raise SettingError(
        f"{written!r} names no knowledge base. Give a Wikipedia's language code such as de, "
        "a name such as mesh, or the address that its ids follow."
    )


def has_titles(kb: str) -> bool:
    """Whether what `parse_kb` gave is a Wikipedia, whose bare links are titles and not ids."""
    return kb not in KNOWN_BASES and bool(_LANGUAGE_CODE.fullmatch(kb))


@lru_cache(maxsize=1 << 18)
def parse_link(written: str, kb: str = "en") -> str:
    """The IRI for an IRI, a Q-number, NIL, a prefixed id, or a bare title or id of `kb`.

    >>> parse_link("Q597"), parse_link("Tejo (rio)", "pt")
    ('http://www.wikidata.org/entity/Q597', 'https://pt.wikipedia.org/wiki/Tejo_(rio)')
    """
    written = written.strip()
    if nil := _NIL_WORD.fullmatch(written):
        return NIL_LINK + (nil[1] or "")
    if written.startswith("<") and written.endswith(">"):
        written = written[1:-1].strip()
    if re.match(r"([\w-]+\.)*(wikipedia|dbpedia|wikidata)\.org/", written):
        written = f"https://{written}"
    if ADDRESS.match(written):
        return written if is_iri(written) else repair_iri(written)
    if item := _ITEM.fullmatch(written):
        return PREFIXES["wd"] + item[1].upper()
    prefix, _, rest = written.partition(":")
    if prefix in ("dbr", "wiki") and rest:
        return repair_iri(PREFIXES[prefix] + rest)
    if prefixed := parse_prefixed_id(written):
        return prefixed
    return make_article_link(written, kb) if has_titles(kb) else make_id_link(written, kb)


def make_article_link(title: str, language: str) -> str:
    """The address of the article with this title in the Wikipedia of that language."""
    path = re.sub(r"[?#]", lambda mark: quote(mark[0]), title.replace(" ", "_"))
    return f"https://{language}.wikipedia.org/wiki/{escape_iri_part(path)}"


def make_link(entity: str) -> str:
    """The usual address of an entity that `can_be_looked_up`."""
    if language := find_wikipedia(entity):
        # A percent sign in a normal form is a real one, and must not be read as an escape.
        return make_article_link(entity.partition("/")[2].replace("%", "%25"), language)
    return PREFIXES["wd"] + entity.partition("/")[2]


def parse_yago_name(name: str, kb: str) -> str:
    """The link for a YAGO name, which is a Wikipedia title with escapes such as \\u0028."""
    units = re.sub(r"\\u([0-9A-Fa-f]{4})", lambda code: chr(int(code[1], 16)), name)
    title = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    title = title.removeprefix("YAGO:")
    return make_article_link(title, kb) if has_titles(kb) else parse_link(title, kb)


@lru_cache(maxsize=1 << 18)
def shorten_link(link: str, language: str | None) -> str:
    """A Q-number, NIL or a title in that language if one means the same, else the link."""
    base, _, name = normalize_link(link).partition("/")
    if base in (WIKIDATA, f"{language}.wikipedia.org"):
        is_plain = name.isprintable() and not name.startswith(NIL)
        is_plain &= base == WIKIDATA or not (NO_TITLE.search(name) or looks_like_id(name))
        if is_plain and normalize_link(parse_link(name, language or "en")) == normalize_link(link):
            return name
    return NIL if link == NIL_LINK else link
