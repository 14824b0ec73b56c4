"""How a benchmark counts. The protocols themselves are listed in the ontology."""

from dataclasses import dataclass

DEFAULT_PROTOCOL = "paper"


@dataclass(frozen=True)
class Protocol:
    iri: str
    name: str
    """What files and `--protocol` call it, such as `elevant`."""
    label: str
    ignores_nil: bool
    widens_spans: bool
    ignores_metonyms: bool

    def describe(self) -> str:
        """The protocol in words, for the heading of a table."""
        rules = [
            "NIL is ignored" if self.ignores_nil else "NIL is a link",
            "spans are widened to words" if self.widens_spans else "spans are exact",
        ]
        if self.ignores_metonyms:
            rules.append("only literal links count")
        return f"{self.label} ({', '.join(rules)})"
