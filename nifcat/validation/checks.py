"""The choice of rules for one validation."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath
from nifcat.validation.compiler import has_target
from nifcat.validation.rules import Shape, bundled_shapes


@dataclass(frozen=True, kw_only=True)
class Checks:
    """Which rules to run, and how."""

    ignore: Collection[str] = ()
    require_categories: bool = False
    strict: bool = False
    """Whether warnings fail the data too."""
    shapes: Collection[StrPath] = ()
    """Files of your own SHACL shapes, which pySHACL runs."""
    engine: Literal["sparql", "pyshacl"] = "sparql"

    def active_shapes(self, other_names: Iterable[str] = ()) -> list[Shape]:
        bundled = bundled_shapes()
        if unknown := set(self.ignore) - bundled.keys() - set(other_names):
            raise SettingError(
                f"no rule is called {min(unknown)}. Findings show their rules' names."
            )
        off = {name for name, shape in bundled.items() if shape.first("sh:deactivated") == "true"}
        if self.require_categories:
            off = off - {"categories-required"} | {"no-categories"}
        active = [shape for name, shape in bundled.items() if name not in off | set(self.ignore)]
        if not any(map(has_target, active)) and not self.shapes:
            raise SettingError("every rule is ignored, so nothing would be checked.")
        return active
