"""The one policy on defects: repair what has one provable reading, and stop at the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypedDict

from nifcat.corpus.links import parse_kb
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.parts import DEEPEST_PART, find_circular_parts
from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.runtime.errors import InputError, Place, SettingError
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
    "skipped": ("mention not placed", "mentions not placed"),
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
    """Read doubtful mentions as written, and count those that cannot be placed as wrong."""
    kb: str | None
    """What bare links belong to, such as `de` or `mesh`. The English Wikipedia by default."""
    vocabulary: Vocabulary | None
    predictions: bool
    """The sets are systems' output, so mentions with no offsets may be placed by their order."""


def announce_repairs(corpora: Sequence[Corpus]) -> None:
    if repaired := [corpus for corpus in corpora if corpus.repairs]:
        repairs = describe_repairs(sum((corpus.repairs for corpus in repaired), Counter()))
        where = repaired[0].name if len(repaired) == 1 else f"{len(repaired)} sets"
        notify(f"Repairs in {where}: {', '.join(repairs)}. `nifcat validate` shows where.")


Role = Literal["gold", "system", "first", "unknown"]
"""What a set is read as, which matters where a file has both labels and predictions.

The `first` of several sets that are published together is mostly their gold standard.
"""


@dataclass
class Reading:
    """The options for reading one set, and the tally of what had to be repaired."""

    vocabulary: Vocabulary
    keep_going: bool = False
    kb: str = "en"
    """What bare links belong to."""
    is_kb_given: bool = False
    role: Role = "unknown"
    has_predictions: bool = False
    """Whether the user or the file says that the set is a system's output."""
    allows_dummy_spans: bool = False
    """Take the span 0 to 0 for a place to list a document's entities."""
    needs_annotations: bool = True
    """Whether a set with no annotations is a mistake, and not a system that found nothing."""
    as_written: bool = False
    """Leave offsets and duplicates alone, so that `validate` sees them."""
    defects: list[tuple[Place, str]] = field(default_factory=list)
    """What would have stopped the read, had it not been `as_written`."""
    repairs: Counter[str] = field(default_factory=Counter)

    @property
    def is_system(self) -> bool:
        return self.role == "system" or (self.has_predictions and self.role != "gold")

    def complete(self, corpus: Corpus, place: str | None = None) -> Corpus:
        """The last step of reading any set. `place` is its path, if it has one."""
        # A system may have found nothing, but a file with only other triples is the wrong file.
        may_be_empty = self.is_system and bool(corpus.documents or not corpus.descriptions)
        if corpus.is_empty and self.needs_annotations and not (may_be_empty or self.defects):
            raise InputError(Place(place or corpus.name), NO_ANNOTATIONS)
        corpus.has_predictions |= self.has_predictions
        corpus.separate_documents()
        for document in corpus.documents:
            if not self.as_written:
                document.merge_duplicates(corpus.vocabulary)
            if any(annotation.part_of for annotation in document.annotations):
                self._check_parts(document)
        corpus.repairs = +self.repairs
        return corpus

    def doubt(self, locate: Callable[[], Place], cause: str) -> None:
        """Stop at a mention that can be placed, but perhaps wrongly."""
        if self._survive_defect(locate, cause, "read such mentions as written"):
            self.repairs["as-written"] += 1

    def skip(self, locate: Callable[[], Place], cause: str, document: Document) -> None:
        """Stop at a mention that cannot be placed.

        With `keep_going` the document keeps count of it, so that skipping never raises a score.
        """
        if self._survive_defect(locate, cause, "count such mentions as wrong"):
            self.repairs["skipped"] += 1
            document.unplaced += 1

    def _survive_defect(self, locate: Callable[[], Place], cause: str, effect: str) -> bool:
        """Raise an error, or note the defect for `validate`, or say that the read goes on."""
        # Finding a line in RDF costs a second parse, so it is put off until it is needed.
        if self.as_written:
            self.defects.append((locate(), cause))
            return False
        if not self.keep_going:
            raise InputError(locate(), f"{cause}. Correct it, or pass --keep-going to {effect}.")
        return True

    def _check_parts(self, document: Document) -> None:
        circular = find_circular_parts(document.annotations)
        if circular:
            first = circular[0]
            self.doubt(
                partial(Place, document.file or document.iri, first.line),
                f"the label at {first.begin} to {first.end} leads up to no mention: its parents "
                f"are parts of each other, or it lies over {DEEPEST_PART} deep",
            )
        for label in circular:
            label.part_of = ()


def start_reading(options: ReadOptions) -> Reading:
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    vocabulary = options.get("vocabulary") or load_default_vocabulary()
    if not isinstance(vocabulary, Vocabulary):
        raise SettingError("vocabulary takes a Vocabulary. For a file, pass Vocabulary(path).")
    return Reading(
        vocabulary=vocabulary,
        keep_going=options.get("keep_going", False),
        kb=parse_kb(options.get("kb") or "en"),
        is_kb_given=bool(options.get("kb")),
        has_predictions=options.get("predictions", False),
    )
