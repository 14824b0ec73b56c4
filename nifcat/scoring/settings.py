"""Everything that decides a score, apart from the data."""

from collections.abc import Sequence
from dataclasses import dataclass

from nifcat.errors import SettingError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's."""

    alphas: Sequence[float] = (0.0, 0.5, 1.0)
    """The weights of the categories outside the strict set, one fuzzy score for each."""

    def __post_init__(self) -> None:
        for alpha in self.alphas:
            if not 0 <= alpha <= 1:
                raise SettingError(f"alpha must lie between 0 and 1, and {alpha} does not.")

    def signature(self) -> dict[str, str]:
        return {"alpha": ",".join(f"{alpha:g}" for alpha in self.alphas)}
