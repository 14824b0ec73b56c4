"""The choice of rules for one validation."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath
from nifcat.validation.rules import Shape, load_shapes

Engine = Literal["sparql", "pyshacl"]


@dataclass(frozen=True, kw_only=True)
class Checks:
    """Which rules to run, and how."""

    ignore: Collection[str] = ()
    """The names of the rules to leave out."""
    require_categories: bool = False
    """Whether every annotation must have categories."""
    strict: bool = False
    """Whether warnings fail the data too."""
    shapes: Collection[StrPath] = ()
    """Files of your own SHACL shapes, which pySHACL runs."""
    accepted: StrPath | None = None
    """A file that lists the findings which were judged fine. `accept` writes it."""
    engine: Engine = "sparql"
    """What runs nifcat's own shapes. `pyshacl` is the slow reference."""

    def __post_init__(self) -> None:
        if isinstance(self.ignore, str) or isinstance(self.shapes, str):
            raise SettingError("ignore and shapes each take a list.")
        if self.engine not in get_args(Engine):
            choices = ", ".join(get_args(Engine))
            raise SettingError(f"unknown engine {self.engine!r}. Choose from {choices}.")

    def select_shapes(self, user_rules: Iterable[str] = ()) -> list[Shape]:
        """nifcat's shapes that are on. `user_rules` are further names that may be ignored."""
        shapes = load_shapes()
        if unknown := set(self.ignore) - shapes.keys() - set(user_rules):
            raise SettingError(
                f"no rule is called {min(unknown)}. Findings show their rules' names."
            )
        off = {name for name, shape in shapes.items() if shape.get("sh:deactivated") == "true"}
        if self.require_categories:
            off.discard("categories-required")
            off.add("no-categories")
        off.update(self.ignore)
        selected = [shape for name, shape in shapes.items() if name not in off]
        if not self.shapes and not any(shape.has_target for shape in selected):
            raise SettingError("every rule is ignored, so nothing would be checked.")
        return selected
