"""The files that tell nifcat about entities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath

Paths = StrPath | Sequence[StrPath]
"""One file or several."""


@dataclass(frozen=True, kw_only=True)
class EntityFiles:
    entities: tuple[Path, ...] = ()
    """What `nifcat resolve` wrote."""
    same_as: tuple[Path, ...] = ()
    """Mappings between equal links, which may be very large."""
    labels: tuple[Path, ...] = ()

    @classmethod
    def gather(cls, entities: Paths = (), same_as: Paths = (), labels: Paths = ()) -> "EntityFiles":
        return cls(
            entities=_list_paths("entities", entities),
            same_as=_list_paths("same_as", same_as),
            labels=_list_paths("labels", labels),
        )

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.entities, *self.same_as, *self.labels)

    @cached_property
    def signature(self) -> str:
        """Their part of a signature. Labels cannot change a score, and so have none."""
        fields = {"same-as": self.same_as, "entities": self.entities}
        return "|".join(
            f"{name}:{'+'.join(hash_file(file)[:8] for file in files)}"
            for name, files in fields.items()
            if files
        )


def _list_paths(name: str, files: Paths | None) -> tuple[Path, ...]:
    if isinstance(files, str | PathLike):
        return (Path(files),)
    if not isinstance(files or (), Iterable):
        raise SettingError(f"{name} takes a file, or a list of files.")
    return tuple(map(Path, files or ()))
