"""An evaluation as an RDF Data Cube."""

from collections.abc import Iterator, Mapping, Sequence

from nifcat.rdf import turtle
from nifcat.rdf.terms import format_decimal, format_literal
from nifcat.runtime.digests import digest
from nifcat.scoring.scores import ALL, END_TO_END, Evaluation

_RATIOS = ("precision", "recall", "f1")


def cube(evaluation: Evaluation) -> str:
    """A data set each for the scores by category, those by slice, and the fuzzy ones."""
    base = f"urn:nifcat:scores:{digest(repr(evaluation), 8)}"
    rows = {c.name: f"<{c.iri}>" for c in evaluation.vocabulary.categories.values()}
    rows |= {ALL: "nifcat:All", END_TO_END: "nifcat:EndToEnd"}
    data = evaluation.as_json()
    crisp, slices = (
        [{**row, "category": turtle.shorten(rows[row["category"]])} for row in data.get(name, ())]
        for name in ("scores", "slices")
    )
    measures = ("gold", "predicted", "correct", *_RATIOS)
    return "".join(
        [
            turtle.format_prefixes([*turtle.NIF_PREFIXES, "qb"]),
            *_data_set(f"{base}:crisp", evaluation, crisp, ("category",), measures),
            *_data_set(f"{base}:slices", evaluation, slices, ("category",), measures),
            *_data_set(f"{base}:fuzzy", evaluation, data["fuzzy"], ("alpha",), _RATIOS),
        ]
    )


def _data_set(
    iri: str,
    evaluation: Evaluation,
    rows: Sequence[Mapping[str, object]],
    dimensions: Sequence[str],
    measures: Sequence[str],
) -> Iterator[str]:
    if not rows:
        return
    dimensions = [d for d in ("system", "slice", *dimensions) if rows[0].get(d) is not None]
    about = ["a qb:DataSet", f"nifcat:signature {format_literal(evaluation.signature)}"]
    yield turtle.format_block(f"<{iri}>", [*about, f"qb:structure <{iri}:structure>"])
    components = ", ".join(f"<{iri}:{name}>" for name in (*dimensions, *measures))
    yield turtle.format_block(
        f"<{iri}:structure>", ["a qb:DataStructureDefinition", f"qb:component {components}"]
    )
    for kind, names in (("dimension", dimensions), ("measure", measures)):
        for name in names:
            yield turtle.format_block(f"<{iri}:{name}>", [f"qb:{kind} nifcat:{name}"])
            yield turtle.format_block(f"nifcat:{name}", [f"a qb:{kind.capitalize()}Property"])
    for number, row in enumerate(rows, 1):
        clauses = [f"nifcat:{name} {_value(name, row[name])}" for name in (*dimensions, *measures)]
        yield turtle.format_block(
            f"<{iri}:{number}>", ["a qb:Observation", f"qb:dataSet <{iri}>", *clauses]
        )


def _value(name: str, value: object) -> str:
    if isinstance(value, float):
        return format_decimal(round(value, 12))
    return format_literal(value) if isinstance(value, str) and name != "category" else str(value)
