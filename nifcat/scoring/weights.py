"""The weight of each category in fuzzy recall."""

from pathlib import Path

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.builder import parse_number
from nifcat.formats.catalog import get_extension
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.source import Source, read_toml
from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import read_value
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath
from nifcat.runtime.resources import PACKAGE

STATED = "stated"
PROFILES = {file.stem: file for file in sorted(PACKAGE.glob("scoring/profiles/*.toml"))}

Weights = dict[str, float] | None
"""By category IRI; or None, to use the degrees that the gold standard states."""


def weights_for(chosen: StrPath | None, vocabulary: Vocabulary) -> Weights:
    """With none chosen, the weights at α = 0: fuzzy sums are linear in α, so they serve for all."""
    if not chosen:
        return {iri: float(category.strict) for iri, category in vocabulary.categories.items()}
    if chosen == STATED:
        return None
    source = Source(PROFILES.get(str(chosen), Path(chosen)))
    if not source.path.exists():
        raise SettingError(f"{chosen} is not a file, nor one of {', '.join([STATED, *PROFILES])}.")
    stated = {}
    for name, value in _entries(source).items():
        weight = parse_number(value)
        if weight is None or not 0 <= weight <= 1:
            raise source.error(None, f"the weight of {name} must be a number from 0 to 1.")
        try:
            stated[name if name == "default" else vocabulary.require(name)] = weight
        except SettingError as error:
            raise source.error(None, str(error)) from None
    if not stated:
        raise source.error(None, "it gives no category a weight.")
    return {
        iri: next(
            (stated[c] for c in (*vocabulary.with_ancestors([iri]), "default") if c in stated), 1.0
        )
        for iri in vocabulary.categories
    }


def _entries(source: Source) -> dict[str, object]:
    if get_extension(source.path) in (".ttl", ".nt"):
        nodes = Graph([RdfFile(source, RdfFormat.TURTLE)]).nodes.values()
        return {
            read_value(n.subject): read_value(w)
            for n in nodes
            for w in n[expand_term("nifcat:weight")]
        }
    # Tables such as [weights] only group the entries.
    tables = (v if isinstance(v, dict) else {k: v} for k, v in read_toml(source.path).items())
    return {name: value for table in tables for name, value in table.items()}
