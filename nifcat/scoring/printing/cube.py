"""An evaluation as an RDF Data Cube."""

from collections.abc import Iterator, Sequence

from nifcat.rdf import turtle
from nifcat.rdf.namespaces import abbreviate, expand
from nifcat.rdf.terms import format_decimal, format_literal
from nifcat.runtime.digests import digest
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.scores import ALL, END_TO_END, FuzzyScore, Score

SCORES = "urn:nifcat:scores:"
"""What the IRIs of a cube start with, until it is published under a base."""
_DIMENSIONS = ("system", "slice", "category", "alpha")
_RATIOS = ("precision", "recall", "f1")
_COUNTS = ("gold", "predicted", "correct")


def format_cube(evaluation: Evaluation) -> str:
    """A data set each for the scores by category, those by slice, and the fuzzy ones."""
    base = f"{SCORES}{digest(repr(evaluation), 8)}"
    return "".join(
        [
            turtle.format_prefixes([*turtle.NIF_PREFIXES, "qb", "skos"]),
            *_format_data_set(f"{base}:crisp", evaluation, evaluation.scores, _COUNTS + _RATIOS),
            *_format_data_set(f"{base}:slices", evaluation, evaluation.slices, _COUNTS + _RATIOS),
            *_format_data_set(f"{base}:fuzzy", evaluation, evaluation.fuzzy, _RATIOS),
            *_declare_components(evaluation),
        ]
    )


def _format_data_set(
    iri: str, evaluation: Evaluation, rows: Sequence[Score | FuzzyScore], measures: Sequence[str]
) -> Iterator[str]:
    if not rows:
        return
    dimensions = [name for name in _DIMENSIONS if vars(rows[0]).get(name) is not None]
    yield turtle.format_block(
        f"<{iri}>",
        [
            "a qb:DataSet",
            f"nifcat:signature {format_literal(evaluation.signature)}",
            f"rdfs:comment {format_literal(evaluation.protocol)}",
            *(f"nifcat:caveat {format_literal(note)}" for note in evaluation.notes),
            f"qb:structure <{iri}:structure>",
        ],
    )
    yield from _format_structure(iri, dimensions, measures)
    codes = _list_codes(evaluation)
    for number, row in enumerate(rows, 1):
        clauses = ["a qb:Observation", f"qb:dataSet <{iri}>"]
        for name in (*dimensions, *measures):
            value = vars(row)[name]
            term = codes[value] if name == "category" else _format_value(value)
            clauses.append(f"nifcat:{name} {term}")
        yield turtle.format_block(f"<{iri}:{number}>", clauses)


def _format_structure(
    iri: str, dimensions: Sequence[str], measures: Sequence[str]
) -> Iterator[str]:
    components = ", ".join(f"<{iri}:{name}>" for name in (*dimensions, *measures))
    clauses = ["a qb:DataStructureDefinition", f"qb:component {components}"]
    yield turtle.format_block(f"<{iri}:structure>", clauses)
    for kind, names in (("dimension", dimensions), ("measure", measures)):
        for name in names:
            yield turtle.format_block(
                f"<{iri}:{name}>", ["a qb:ComponentSpecification", f"qb:{kind} nifcat:{name}"]
            )


def _list_codes(evaluation: Evaluation) -> dict[str, str]:
    """The term for each value of a score's `category`."""
    categories = evaluation.vocabulary.categories.values()
    codes = {category.name: turtle.shorten(f"<{category.iri}>") for category in categories}
    return codes | {ALL: "nifcat:All", END_TO_END: "nifcat:EndToEnd"}


def _declare_components(evaluation: Evaluation) -> Iterator[str]:
    """Repeat what the integrity constraints ask of the vocabulary, so the cube stands alone."""
    for name in (*_DIMENSIONS, *_COUNTS, *_RATIOS):
        kind = "qb:DimensionProperty" if name in _DIMENSIONS else "qb:MeasureProperty"
        values = evaluation.vocabulary.values(expand(f"nifcat:{name}"), "rdfs:range")[0]
        clauses = [f"a {kind}", f"rdfs:range {abbreviate(values)}"]
        if name == "category":
            clauses.append("qb:codeList nifcat:ScoreRows")
        yield turtle.format_block(f"nifcat:{name}", clauses)
    yield turtle.format_block("nifcat:ScoreRows", ["a skos:ConceptScheme"])
    for code in _list_codes(evaluation).values():
        yield turtle.format_block(code, ["a skos:Concept", "skos:inScheme nifcat:ScoreRows"])


def _format_value(value: object) -> str:
    if isinstance(value, float):
        return format_decimal(round(value, 12))
    return format_literal(value) if isinstance(value, str) else str(value)
