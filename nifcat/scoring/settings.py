"""Everything that decides a score, apart from the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nifcat.digests import file_sha256
from nifcat.errors import SettingError
from nifcat.output import StrPath


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's."""

    alphas: Sequence[float] = (0.0, 0.5, 1.0)
    """The weights of the categories outside the strict set, one fuzzy score for each."""
    weights: str | None = None
    """`stated` for the gold standard's own degrees, in place of α."""
    nil: Literal["link", "ignore"] = "link"
    """Whether NIL is a link like any other, or NIL mentions and predictions are left out."""
    same_as: Sequence[StrPath] = ()
    """Files that make links equal: owl:sameAs or redirect triples, SSSOM, or two columns."""

    def __post_init__(self) -> None:
        for alpha in self.alphas:
            if not 0 <= alpha <= 1:
                raise SettingError(f"alpha must lie between 0 and 1, and {alpha} does not.")

    def signature(self) -> dict[str, str]:
        stated = (
            {"weights": self.weights}
            if self.weights
            else {"alpha": ",".join(f"{a:g}" for a in self.alphas)}
        )
        return (
            stated
            | {"nil": self.nil}
            | (
                {"same-as": "+".join(file_sha256(f)[:8] for f in self.same_as)}
                if self.same_as
                else {}
            )
        )
