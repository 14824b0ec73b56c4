"""The one policy on defects: repair what has one provable reading, and stop at the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from nifcat.corpus.links import parse_wiki_language
from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import notify, pluralize

NO_ANNOTATIONS = (
    "no annotations found. Each needs a document, offsets and a link (itsrdf:taIdentRef)."
)

_REPAIRS = {
    "undeclared-prefix": ("undeclared prefix supplied", "undeclared prefixes supplied"),
    "malformed-iri": ("malformed IRI escaped", "malformed IRIs escaped"),
    "reused-iri": ("mention with a reused IRI kept apart", "mentions with reused IRIs kept apart"),
    "literal-link": ("link written as a string read", "links written as strings read"),
    "offsets-from-iri": ("span placed by its IRI", "spans placed by their IRIs"),
    "moved": ("span moved to its anchor", "spans moved to their anchors"),
    "graphs-merged": ("named graph merged", "named graphs merged"),
    "as-written": ("doubtful mention read as written", "doubtful mentions read as written"),
    "skipped": ("mention skipped", "mentions skipped"),
}


def describe_repairs(repairs: Counter[str]) -> list[str]:
    """One phrase for each kind. A kind that is not listed above is a way of counting offsets."""
    return [
        pluralize(count, *_REPAIRS[kind])
        if kind in _REPAIRS
        else f"{pluralize(count, 'span')} recounted from {kind}"
        for kind, count in repairs.items()
        if count
    ]


class ReadOptions(TypedDict, total=False):
    format: str | None
    """The format's name, where the extension does not tell."""
    encoding: str | None
    keep_going: bool
    """Read doubtful mentions as written, and skip those that cannot be placed."""
    kb: str | None
    """The Wikipedia that bare titles belong to, such as `de`. English by default."""
    vocabulary: Vocabulary | None


def announce_repairs(corpora: Sequence[Corpus]) -> None:
    if repaired := [corpus for corpus in corpora if corpus.repairs]:
        repairs = describe_repairs(sum((corpus.repairs for corpus in repaired), Counter()))
        where = repaired[0].name if len(repaired) == 1 else f"{len(repaired)} sets"
        notify(f"Repairs in {where}: {', '.join(repairs)}. `nifcat validate` shows where.")


@dataclass
class Reading:
    """The options for reading one set, and the tally of what had to be repaired."""

    vocabulary: Vocabulary
    keep_going: bool = False
    wiki: str = "en"
    prefers_gold: bool = False
    """Of a file that holds gold labels beside its predictions, read the labels."""
    needs_annotations: bool = True
    as_written: bool = False
    """Leave offsets and duplicates alone, so that `validate` sees them."""
    defects: list[tuple[Place, str]] = field(default_factory=list)
    """What would have stopped the read, had it not been `as_written`."""
    repairs: Counter[str] = field(default_factory=Counter)

    def completed(self, corpus: Corpus, place: str | None = None, announce: bool = False) -> Corpus:
        if self.needs_annotations and not corpus.size and not self.defects:
            raise InputError(Place(place or corpus.name), NO_ANNOTATIONS)
        for document in () if self.as_written else corpus.documents:
            document.merge_duplicates(corpus.vocabulary)
        corpus.repairs = +self.repairs
        if announce:
            announce_repairs([corpus])
        return corpus

    def doubt(self, where: Callable[[], Place], cause: str) -> None:
        """Stop at a mention that can be placed, but perhaps wrongly."""
        self._defect(where, cause, "as-written", "read such mentions as written")

    def skip(self, where: Callable[[], Place], cause: str) -> None:
        """Stop at a mention that cannot be placed."""
        self._defect(where, cause, "skipped", "skip such mentions")

    def _defect(self, where: Callable[[], Place], cause: str, kind: str, effect: str) -> None:
        # Finding a line in RDF costs a second parse, so it is put off until it is needed.
        if self.as_written:
            self.defects.append((where(), cause))
            return
        if not self.keep_going:
            raise InputError(where(), f"{cause}. Correct it, or pass --keep-going to {effect}.")
        self.repairs[kind] += 1


def start_reading(options: ReadOptions) -> Reading:
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    vocabulary = options.get("vocabulary") or load_default_vocabulary()
    return Reading(
        vocabulary, options.get("keep_going", False), parse_wiki_language(options.get("kb") or "en")
    )
