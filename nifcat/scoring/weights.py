"""The weight of each category in fuzzy recall."""

from pathlib import Path

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.catalog import get_extension
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.source import Source, read_toml
from nifcat.formats.typed_values import parse_number
from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import read_value
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath

STATED = "stated"
PROFILES = {file.stem: file for file in sorted(Path(__file__).parent.glob("profiles/*.toml"))}
_DEFAULT = "default"

Weights = dict[str, float] | None
"""By category IRI; or None, to use the degrees that the gold standard states."""


def load_weights(chosen: StrPath | None, vocabulary: Vocabulary) -> Weights:
    """With none chosen, the weights at α = 0. They tell strict mentions, so they serve every α."""
    if not chosen:
        return {iri: float(category.strict) for iri, category in vocabulary.categories.items()}
    if chosen == STATED:
        return None
    source = Source(PROFILES.get(str(chosen), Path(chosen)))
    if not source.path.exists():
        raise SettingError(f"{chosen} is not a file, nor one of {', '.join([STATED, *PROFILES])}.")
    stated = _read_weights(source, vocabulary)

    def find_weight(category: str) -> float:
        nearest_first = (*vocabulary.with_ancestors([category]), _DEFAULT)
        return next((stated[name] for name in nearest_first if name in stated), 1.0)

    return {category: find_weight(category) for category in vocabulary.categories}


def _read_weights(source: Source, vocabulary: Vocabulary) -> dict[str, float]:
    stated = {}
    for name, value in _read_entries(source).items():
        weight = parse_number(value)
        if weight is None or not 0 <= weight <= 1:
            raise source.error(None, f"the weight of {name} must be a number from 0 to 1.")
        try:
            stated[name if name == _DEFAULT else vocabulary.require(name)] = weight
        except SettingError as error:
            raise source.error(None, str(error)) from None
    if not stated:
        raise source.error(None, "it gives no category a weight.")
    return stated


def _read_entries(source: Source) -> dict[str, object]:
    entries: dict[str, object] = {}
    if get_extension(source.path) in (".ttl", ".nt"):
        for node in Graph([RdfFile(source, RdfFormat.TURTLE)]).nodes.values():
            for weight in node[expand_term("nifcat:weight")]:
                entries[read_value(node.subject)] = read_value(weight)
        return entries
    for name, value in read_toml(source.path).items():
        # A table such as [weights] only groups its entries.
        entries |= value if isinstance(value, dict) else {name: value}
    return entries
