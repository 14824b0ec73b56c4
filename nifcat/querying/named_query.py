"""The queries that ship with nifcat, and filling in the parameters of any query."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.formats.source import Source
from nifcat.formats.typed_values import parse_number
from nifcat.rdf.terms import format_decimal, format_iri, format_literal
from nifcat.runtime.errors import SettingError
from nifcat.scoring.query_files import expand_includes
from nifcat.sparql.syntax import add_prefixes

_FOLDER = Path(__file__).with_name("named")
_PARAMETER = re.compile(r"VALUES \?(?P<name>\w+) \{ (?P<default>\S+) \}")


class NamedQuery(NamedTuple):
    """A query that ships with nifcat. Its text is standard SPARQL, with its prefixes."""

    name: str
    question: str
    text: str

    @property
    def parameters(self) -> dict[str, str]:
        """The default of each parameter, by its name."""
        return {found["name"]: found["default"] for found in _PARAMETER.finditer(self.text)}


def build_named_query(name: str, replacements: Mapping[str, str] | None = None) -> NamedQuery:
    """`replacements` are those of `expand_includes`."""
    return read_named_query(_FOLDER / f"{name}.rq", replacements)


def read_named_query(file: Path, replacements: Mapping[str, str] | None = None) -> NamedQuery:
    comment, _, body = file.read_text("utf-8").partition("\n")
    body = expand_includes(body, replacements)
    declarations = add_prefixes(body).removesuffix(body).replace("> ", ">\n")
    return NamedQuery(file.stem, comment.removeprefix("# "), f"{comment}\n{declarations}\n{body}")


_load_named_query = cache(build_named_query)


def named_queries() -> dict[str, NamedQuery]:
    """The queries that ship with nifcat, by name."""
    return {file.stem: _load_named_query(file.stem) for file in sorted(_FOLDER.glob("*.rq"))}


def query_text(query: str, bind: Mapping[str, str], vocabulary: Vocabulary | None = None) -> str:
    """The SPARQL for a query's name, a file or text, with its `VALUES ?name { … }` filled in."""
    return add_prefixes(fill_in_query(query, bind, vocabulary))


def fill_in_query(query: str, bind: Mapping[str, str], vocabulary: Vocabulary | None) -> str:
    """As `query_text`, but with no prefixes added, so that it reads as it was written."""
    text = _find_text(query)
    if unknown := bind.keys() - {found["name"] for found in _PARAMETER.finditer(text)}:
        raise SettingError(f"this query has no parameter {min(unknown)}. See nifcat query --list.")
    if not 0 <= (parse_number(bind.get("alpha", 0)) or 0) <= 1:
        raise SettingError("alpha must lie between 0 and 1.")

    def fill_in(found: re.Match[str]) -> str:
        name = found["name"]
        if name not in bind:
            return found[0]
        term = _format_like(found["default"], bind[name], vocabulary or load_default_vocabulary())
        return f"VALUES ?{name} {{ {term} }}"

    return _PARAMETER.sub(fill_in, text)


def _find_text(query: str) -> str:
    if named := named_queries().get(query):
        return named.text
    if re.search(r"[{<]|^\s*DESCRIBE\s", query, re.IGNORECASE):
        return query
    if Path(query).suffix or Path(query).exists():
        return Source(Path(query)).text
    raise SettingError(f"{query} is not a named query, a file or SPARQL. See nifcat query --list.")


def _format_like(default: str, value: str, vocabulary: Vocabulary) -> str:
    """The value as a term of the same kind as the default: a string, a category or a number."""
    if default.startswith('"'):
        return format_literal(value)
    if not default[0].isdigit():
        return format_iri(vocabulary.require(value))
    if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", value):
        raise SettingError(f"{value!r} is not a number.")
    return format_decimal(float(value))
