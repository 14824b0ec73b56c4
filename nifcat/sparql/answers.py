"""What a query gives back, from any store."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pyoxigraph import (
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    Store,
    Triple,
)

from nifcat.runtime.notebooks import Tabular
from nifcat.sparql.queries import Row

Binding = dict[str, dict[str, str]]
"""One solution, as SPARQL's JSON results write it."""


@dataclass
class Answer(Tabular):
    """The solutions of a SELECT, the truth of an ASK, or the triples of a CONSTRUCT or DESCRIBE."""

    variables: list[str] = field(default_factory=list)
    bindings: list[Binding] = field(default_factory=list)
    truth: bool | None = None
    triples: list[Triple] | None = None
    names: dict[str, str] = field(default_factory=dict)
    """The labels that a table shows beside IRIs that say nothing to people, such as Q-numbers."""

    @classmethod
    def of_json(cls, content: bytes | str) -> "Answer":
        """Read SPARQL's JSON results, in the standard's form or in Virtuoso's."""
        results = json.loads(content, strict=False)
        if "boolean" in results:
            return cls(truth=bool(results["boolean"]))
        bindings = results["results"]["bindings"]
        if results["head"]["vars"] == ["__ASK_RETVAL"]:  # Virtuoso answers ASK as a SELECT.
            return cls(truth=any(row["__ASK_RETVAL"]["value"] == "1" for row in bindings))
        for term in (term for binding in bindings for term in binding.values()):
            # Virtuoso still writes a type from before the standard.
            if term["type"] == "typed-literal":
                term["type"] = "literal"
        return cls(results["head"]["vars"], bindings)

    @classmethod
    def of(cls, results: QuerySolutions | QueryBoolean | QueryTriples) -> "Answer":
        """Collect the results of a query on the embedded store."""
        if isinstance(results, QueryTriples):
            return cls(triples=list(results))
        # Serialising evaluates the whole query in one call, which releases the interpreter lock.
        return cls.of_json(results.serialize(format=QueryResultsFormat.JSON) or b"")

    def as_solutions(self) -> "Answer":
        """Turn any triples into solutions for `subject`, `predicate` and `object`."""
        if self.triples is None:
            return self
        store = Store()
        store.extend(Quad(t.subject, t.predicate, t.object) for t in self.triples)
        query = (
            "SELECT ?subject ?predicate ?object { ?subject ?predicate ?object } ORDER BY ?subject"
        )
        return Answer.of(store.query(query))

    @property
    def rows(self) -> list[Row]:
        """Each solution as plain strings by variable."""
        return [{name: term["value"] for name, term in row.items()} for row in self.bindings]

    def list_rows(self) -> list[dict[str, object]]:
        """The solutions with numbers as numbers, so that a DataFrame can add and sort them."""
        if self.truth is not None:
            return [{"answer": self.truth}]
        solutions = self.as_solutions()
        return [
            {name: _read_term(row.get(name)) for name in solutions.variables}
            for row in solutions.bindings
        ]

    def as_json(self) -> dict[str, Any]:
        """Give the answer of a SELECT or an ASK in the shape of SPARQL's JSON results."""
        if self.truth is not None:
            return {"head": {}, "boolean": self.truth}
        return {"head": {"vars": self.variables}, "results": {"bindings": self.bindings}}


def _read_term(term: dict[str, str] | None) -> object:
    if term is None:
        return None
    datatype = term.get("datatype", "").lower()
    with suppress(ValueError):
        if datatype.endswith(("integer", "#int", "#long")):
            return int(term["value"])
        if datatype.endswith(("#decimal", "#double", "#float")):
            return float(term["value"])
    return term["value"]
