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

_UNDECLARED = re.compile(r"The prefix (\S*): has not been declared")
_POSITION = re.compile(r"^Parser error (?:at|between) .*?\d+: ")
_JSON_ID = re.compile(r'"@id"\s*:\s*"([^"]*)"(?=\s*,)')
"""An `@id` that other members follow, and which so describes a node and does not just name it."""


class _CountedLines:
    """The lines of a file, with the number of the last one that was read.

    The parser gives no line numbers for triples. But when it is fed a line at a time, it gives
    each triple as soon as it has read the line that completes it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self.number = 0

    def __iter__(self) -> Iterator[str]:
        for line in self._source.lines():
            self.number += 1
            yield line


@dataclass
class RdfFile:
    """An RDF file. The parser cannot load documents, so no address in a file is ever opened."""

    source: Source
    syntax: RdfFormat
    supplied: dict[str, int | None] = field(default_factory=dict)
    """The undeclared prefixes found so far, with the line that first uses each."""

    def quads(self) -> Iterator[Quad]:
        return self._parse(guard_parser(self.source.pieces(), self.syntax))

    def _parse(self, pieces: Iterable[str]) -> Iterator[Quad]:
        # The supplied prefixes go on the file's own first line, so that line numbers stay true.
        prefixes = "".join(f"@prefix {p}: <{WELL_KNOWN[p]}> . " for p in self.supplied)
        stream = open_stream(chain([prefixes], pieces))
        return parse(stream, self.syntax, lenient=True, rename_blank_nodes=True)

    def recover(self, error: SyntaxError | MemoryError) -> None:
        """Supply the well-known prefix that `error` misses, or raise it as an `InputError`."""
        if isinstance(error, MemoryError):
            if "buffer" not in str(error):  # The machine is out of memory, not the parser's buffer.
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
        line = error.lineno or self._find_line_of_failure()
        return self.source.error(line, f"not valid {self.syntax.name}: {cause}. {remedy}")

    def _find_line_of_failure(self) -> int | None:
        lines = _CountedLines(self.source)
        try:
            for _ in self._parse(lines):
                pass
        except SyntaxError:
            return lines.number
        return None

    def find_lines(self, positions: Iterable[int]) -> dict[int, int]:
        """The line of each triple, which is given by its position among the file's triples."""
        lines = _CountedLines(self.source)
        quads = self._parse(lines)
        found, subjects = {}, {}
        read_so_far = 0
        for position in sorted(set(positions)):
            quad = next(islice(quads, position - read_so_far, None))
            read_so_far = position + 1
            found[position] = lines.number
            subjects[position] = str(quad.subject)[1:-1]
        if self.syntax != RdfFormat.JSON_LD:
            return found
        # The JSON-LD parser gives no triple until it has read the whole document. So the best
        # line that can be had is that of the subject's @id.
        id_lines = {
            iri: number
            for number, line in enumerate(self.source.lines(), 1)
            for iri in _JSON_ID.findall(line)
        }
        return {position: id_lines.get(subject, 1) for position, subject in subjects.items()}
