"""Parsing one RDF file: its syntax, its undeclared prefixes and the lines of its triples."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from pyoxigraph import Quad, RdfFormat, parse

from nifcat.formats.nif.guards import guard_parser
from nifcat.formats.source import Source
from nifcat.rdf.namespaces import WELL_KNOWN
from nifcat.rdf.turtle import open_stream
from nifcat.runtime.errors import InputError

SYNTAXES = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}
_UNDECLARED = re.compile(r"The prefix (\S*): has not been declared")
_POSITION = re.compile(r"^Parser error (?:at|between) .*?\d+: ")


@dataclass
class RdfFile:
    """The parser has no way to load a document, so no address in a file is ever opened."""

    source: Source
    syntax: RdfFormat
    supplied: dict[str, int | None] = field(default_factory=dict)
    """The undeclared prefixes found so far, with the line that first uses each."""

    def quads(self, pieces: Iterable[str] | None = None) -> Iterator[Quad]:
        # On the file's own first line, so that line numbers stay true.
        prefixes = "".join(f"@prefix {p}: <{WELL_KNOWN[p]}> . " for p in self.supplied)
        text = chain(
            [prefixes],
            guard_parser(self.source.pieces(), self.syntax) if pieces is None else pieces,
        )
        return parse(open_stream(text), self.syntax, lenient=True, rename_blank_nodes=True)

    def recover(self, error: SyntaxError | MemoryError) -> None:
        """Supply the well-known prefix that `error` misses, or raise it as an `InputError`."""
        if isinstance(error, MemoryError):
            if "buffer" not in str(error):
                raise error
            raise self.source.error(
                None, "a string in it is over 16 MB, which is past nifcat's limit."
            ) from None
        undeclared = _UNDECLARED.search(error.msg)
        if not undeclared:
            raise self._explain(error) from None
        prefix = undeclared[1]
        if prefix not in WELL_KNOWN or prefix in self.supplied:
            raise self.source.error(
                error.lineno,
                f"the prefix {prefix}: is not declared. Add a line @prefix {prefix}: <…> .",
            ) from None
        self.supplied[prefix] = error.lineno

    def _explain(self, error: SyntaxError) -> InputError:
        cause = _POSITION.sub("", error.msg).rstrip(".")[:200]
        if cause.endswith("nifcat's limit"):
            return self.source.error(None, f"{cause}.")
        remedy = "Correct that line or the one before it."
        if "LoadDocumentCallback" in cause:
            cause = "its @context is an address, and nifcat opens none that a file names"
            remedy = "Put the context itself in the file."
        elif re.search(r"end of file|unexpected end|not closed", cause, re.IGNORECASE):
            remedy = "The file may be cut short."
        line = error.lineno or self._line_of_failure()
        return self.source.error(line, f"not valid {self.syntax.name}: {cause}. {remedy}")

    def _numbered(self, line: list[int]) -> Iterator[Quad]:
        """The quads, parsed from one line at a time while `line[0]` holds its number."""

        def lines() -> Iterator[str]:
            for line[0], text in enumerate(self.source.lines(), 1):
                yield text

        return self.quads(lines())

    def _line_of_failure(self) -> int | None:
        line = [0]
        try:
            for _ in self._numbered(line):
                pass
        except SyntaxError:
            return line[0]
        return None

    def lines_of(self, ordinals: Iterable[int]) -> dict[int, int]:
        """The line of each triple, given by its place among the file's triples."""
        line, seen, found, subjects = [0], 0, {}, {}
        quads = self._numbered(line)
        for ordinal in sorted(set(ordinals)):
            quad = next(islice(quads, ordinal - seen, None))
            found[ordinal], subjects[ordinal], seen = line[0], str(quad.subject)[1:-1], ordinal + 1
        if self.syntax == RdfFormat.JSON_LD:
            # Its parser gives no triple until it has read the whole document.
            ids = {
                name: number
                for number, text in enumerate(self.source.lines(), 1)
                for name in re.findall(r'"@id"\s*:\s*"([^"]*)"(?=\s*,)', text)
            }
            return {ordinal: ids.get(subject, 1) for ordinal, subject in subjects.items()}
        return found
