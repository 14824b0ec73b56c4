"""What a publisher says of their data. Nothing here has a made-up default."""

from dataclasses import asdict, dataclass, fields, replace

from nifcat.formats.source import read_toml
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.output import StrPath


@dataclass(frozen=True, kw_only=True)
class Publication:
    """The metadata of a site or an upload."""

    title: str | None = None
    description: str | None = None
    creator: str | None = None
    license: str | None = None
    """The address of a licence, or its name."""
    base: str | None = None
    """The IRI that the sets' names are appended to."""

    def __post_init__(self) -> None:
        if self.base:
            format_iri(self.base)  # This raises an error unless it is an IRI.
            if "#" in self.base or "?" in self.base:
                raise SettingError("a base IRI has no # and no ?, since file names follow it.")
            if not self.base.endswith(("/", ":")):
                object.__setattr__(self, "base", self.base + "/")

    @classmethod
    def from_file(cls, path: StrPath) -> "Publication":
        """Read a TOML file with any of this class's fields."""
        values = read_toml(path)
        if "licence" in values:
            values["license"] = values.pop("licence")
        known = [field.name for field in fields(cls)]
        for key, value in values.items():
            if key not in known or not isinstance(value, str):
                raise InputError(
                    Place(str(path)),
                    f"{key} must be one of {', '.join(known)}, with text in quotes.",
                )
        return cls(**values)

    def override_with(self, other: "Publication") -> "Publication":
        """Return a copy in which each field that `other` states has its value from there."""
        return replace(self, **{name: value for name, value in asdict(other).items() if value})
