"""What an evaluation says about its gold standard, in its heading, caveats and signature."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nifcat.corpus.protocols import Protocol
from nifcat.runtime.feedback import pluralize


@dataclass(frozen=True, kw_only=True)
class GoldFacts:
    name: str
    fingerprint: str
    suggestions: int
    joined_by: str
    """The signature of the files that made entities equal."""
    unplaced: int
    protocols: dict[Protocol, list[str]]
    """Each protocol in use, as the settings changed it, with the corpora that it is used for."""

    def describe_protocols(self) -> str:
        if len(self.protocols) == 1:
            return next(iter(self.protocols)).describe()
        return "; ".join(
            f"{protocol.describe()} for {', '.join(corpora)}"
            for protocol, corpora in self.protocols.items()
        )

    def list_caveats(self) -> Iterator[str]:
        if self.suggestions:
            categories = pluralize(self.suggestions, "category", "categories")
            yield f"{self.name} has {categories} that nifcat suggested and nobody confirmed."
        if self.unplaced:
            mentions = pluralize(self.unplaced, "mention")
            yield f"{self.name} has {mentions} that could not be placed. They count as missed."


def group_protocols(uses: Iterable[tuple[Protocol, str]]) -> dict[Protocol, list[str]]:
    """From the protocol and the corpus of each document, the corpora of each protocol."""
    grouped: dict[Protocol, list[str]] = {}
    for protocol, corpus in sorted(set(uses), key=lambda use: (use[0].name, use[1])):
        grouped.setdefault(protocol, []).append(corpus)
    return grouped
