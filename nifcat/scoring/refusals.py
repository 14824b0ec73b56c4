"""Refusing comparisons whose zeros would mean nothing, and the caveats that go with the rest.

Files and endpoints gather their facts differently, and both judge them here.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from nifcat.corpus.links import is_wikimedia
from nifcat.corpus.model import Document
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import pluralize

DocumentName = TypeVar("DocumentName")


@dataclass(kw_only=True)
class Coverage:
    """How much of a gold standard one system answered."""

    gold: str
    system: str
    shared: int
    """How many gold documents the system has."""
    unanswered: dict[str, int]
    """How many gold documents it lacks, by corpus."""
    corpora_not_run: list[str]
    """The corpora of the gold standard for which it has no file and no document."""
    borrowed: dict[str, str]
    """The corpora that it answered only under another name, each with that name."""
    unscored: int
    """How many of its documents the gold standard lacks."""
    ties: int
    """How many of its spans have several links in first place."""
    unplaced: int
    is_empty: bool = False
    """Whether it has no prediction at all."""

    def check(self) -> None:
        if not self.shared and (self.unscored or not self.is_empty):
            raise MismatchError(
                f"{self.system} shares no document with {self.gold}: none has the same id or the "
                "same text. Check that it was run on this corpus."
            )

    @property
    def corpora_without_file(self) -> list[str]:
        """Those that get a dash in a table by corpus."""
        return [*self.corpora_not_run, *self.borrowed]

    def list_caveats(self, by_corpus: bool) -> Iterator[str]:
        system, gold = self.system, self.gold
        if self.is_empty:
            yield f"{system} has no predictions, so it scores 0."
            return
        # A table by corpus shows this with its dashes.
        if self.corpora_not_run and not by_corpus:
            corpora = ", ".join(self.corpora_not_run)
            yield f"{system} was not run on {corpora}, so it misses all of their mentions."
        for corpus, other in self.borrowed.items():
            effect = "Give it that name to score it there" if by_corpus else "It is scored as that"
            yield f"{system} has no {corpus}, but its {other} has the same documents. {effect}."
        if missed := sum(n for c, n in self.unanswered.items() if c not in self.corpora_not_run):
            documents = pluralize(missed, "document")
            yield (
                f"{system} has no answer for {documents} of {gold}. Their mentions count as missed."
            )
        if self.unscored:
            documents = pluralize(self.unscored, "document")
            yield f"{system} has {documents} that {gold} lacks. They are not scored."
        if self.ties:
            yield (
                f"{system} has {pluralize(self.ties, 'span')} with several links and nothing to "
                "rank them by. Each is correct only if all of its links are."
            )
        if self.unplaced:
            predictions = pluralize(self.unplaced, "prediction")
            yield f"{system} has {predictions} that could not be placed. They count as wrong."


def check_coverages(coverages: Sequence[Coverage], by_corpus: bool) -> None:
    """In a table by corpus, a system that was run on none of them is just a row of dashes."""
    if not (by_corpus and any(coverage.shared for coverage in coverages)):
        for coverage in coverages:
            coverage.check()


def find_borrowed_corpora(pairs: Iterable[tuple[Document, Document]]) -> dict[str, str]:
    """Given each gold document with a system's, the gold corpora that only another one answers.

    Benchmarks may share their texts. A system whose other files are named after their benchmarks
    was probably not run on such a one.
    """
    names = {
        # An address of its own says which document is meant, whatever file it is in.
        (gold.corpus, gold.corpus if _have_same_address(gold, own) else own.corpus)
        for gold, own in pairs
    }
    named_alike = {corpus for corpus, own in names if corpus == own}
    return {
        corpus: own
        for corpus, own in sorted(names, key=str)
        if named_alike and corpus and own and corpus not in named_alike
    }


def _have_same_address(gold: Document, own: Document) -> bool:
    return gold.iri == own.iri and not gold.iri.startswith(DOCUMENTS)


def check_knowledge_bases(
    gold: str, system: str, in_gold: set[str], in_system: set[str], resolve_command: str
) -> None:
    if not in_gold or not in_system or not in_gold.isdisjoint(in_system):
        return
    problem = (
        f"{gold} links to {', '.join(sorted(in_gold)[:3])} and {system} to "
        f"{', '.join(sorted(in_system)[:3])}, so no link could match. Pass --same-as FILE with a "
        "mapping between them, or --kb if titles are in another language."
    )
    if all(any(map(is_wikimedia, bases)) for bases in (in_gold, in_system)):
        problem += (
            f" Or look the entities up, and pass the file as --entities:\n  {resolve_command}"
        )
    raise MismatchError(problem)


def may_have_shifted_ends(spans: int, exact: int) -> bool:
    """Whether so few of a system's spans are gold spans that `check_ends` could refuse it."""
    return _outweighs(spans, exact)


def check_ends(
    gold: str,
    system: str,
    gold_spans: Collection[tuple[DocumentName, int, int]],
    system_spans: Iterable[tuple[DocumentName, int, int]],
) -> None:
    """Offsets with no anchor to check them by may all count their ends the other way."""
    fits = dict.fromkeys((0, 1, -1), 0)
    for document, begin, end in system_spans:
        for shift in fits:
            fits[shift] += (document, begin, end - shift) in gold_spans
    for shift, side in ((1, "after"), (-1, "before")):
        if _outweighs(fits[shift], fits[0]):
            raise MismatchError(
                f"nearly all spans of {system} end one character {side} those of {gold}. "
                "Ends are inclusive in neleval's format, and exclusive in every other."
            )


def _outweighs(shifted: int, exact: int) -> bool:
    return shifted >= 3 + 10 * exact
