"""The one policy on defects: repair what has one provable reading, and stop at the rest."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.errors import InputError, Place
from nifcat.feedback import plural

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
        plural(count, *_REPAIRS[kind])
        if kind in _REPAIRS
        else f"{plural(count, 'span')} recounted from {kind}"
        for kind, count in repairs.items()
        if count
    ]


@dataclass
class Reading:
    """The options for reading one set, and the tally of what had to be repaired."""

    vocabulary: Vocabulary
    keep_going: bool = False
    wiki: str = "en"
    repairs: Counter[str] = field(default_factory=Counter)

    def doubt(self, where: Callable[[], Place], cause: str) -> None:
        """Stop at a mention that can be placed, but perhaps wrongly."""
        self._defect(where, cause, "as-written", "read such mentions as written")

    def skip(self, where: Callable[[], Place], cause: str) -> None:
        """Stop at a mention that cannot be placed."""
        self._defect(where, cause, "skipped", "skip such mentions")

    def _defect(self, where: Callable[[], Place], cause: str, kind: str, effect: str) -> None:
        # Finding a line in RDF costs a second parse, so it is put off until it is needed.
        if not self.keep_going:
            raise InputError(where(), f"{cause}. Correct it, or pass --keep-going to {effect}.")
        self.repairs[kind] += 1
