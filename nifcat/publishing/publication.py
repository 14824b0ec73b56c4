"""What a publisher says of their data. Nothing here has a made-up default."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from difflib import get_close_matches

from nifcat.formats.source import read_toml
from nifcat.publishing import identifiers
from nifcat.publishing.identifiers import Creator
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.output import StrPath

_OTHER_SPELLINGS = {"licence": "license", "creators": "creator", "language": "languages"}
_LISTS = ("creator", "languages")


@dataclass(frozen=True, kw_only=True)
class Publication:
    """The metadata of a site or an upload."""

    title: str | None = None
    description: str | None = None
    creator: str | Sequence[str] | None = None
    """One or several. Each is a name, an address, or a name followed by an ORCID."""
    license: str | None = None
    """The SPDX name of a licence, or its address, or else any words."""
    base: str | None = None
    """The IRI that everything which nifcat mints starts with."""
    version: str | None = None
    date: str | None = None
    """When this version was issued: a year, a month or a day, as in `2024-03-31`."""
    doi: str | None = None
    citation: str | None = None
    """How to cite the data. Without it, the index makes a citation of the other fields."""
    source: str | None = None
    """Where the texts came from, as an address or in words."""
    languages: Sequence[str] = ()
    """Codes such as `en` and `pt-BR`."""

    def __post_init__(self) -> None:
        """Check each value and give it its usual form, so that equal metadata compare equal."""
        creators = tuple(map(str, self.creators))
        # An option that is given empty removes what was published before.
        no_creator = None if self.creator in (None, (), []) else ""
        usual = {
            "creator": creators if len(creators) > 1 else next(iter(creators), no_creator),
            "license": self.license and (identifiers.find_spdx_name(self.license) or self.license),
            "base": self.base and _parse_base(self.base),
            "date": self.date and identifiers.parse_date(self.date),
            "doi": self.doi and identifiers.parse_doi(self.doi),
            "languages": "" if self.languages in ("", ("",)) else _parse_languages(self.languages),
        }
        for name, value in usual.items():
            object.__setattr__(self, name, value)

    @classmethod
    def from_file(cls, path: StrPath) -> "Publication":
        """Read a TOML file with any of this class's fields."""
        stated = {_OTHER_SPELLINGS.get(key, key): value for key, value in read_toml(path).items()}
        try:
            return cls(**{key: _read_value(key, value) for key, value in stated.items()})  # type: ignore[arg-type]
        except SettingError as error:
            raise InputError(Place(str(path)), str(error)) from None

    @property
    def creators(self) -> list[Creator]:
        written = [self.creator] if isinstance(self.creator, str) else self.creator or ()
        return list(dict.fromkeys(identifiers.parse_creator(c) for c in written if c.strip()))

    @property
    def license_address(self) -> str | None:
        if self.license and identifiers.find_spdx_name(self.license):
            return identifiers.SPDX + self.license
        return self.license if identifiers.is_web_address(self.license or "") else None

    @property
    def doi_address(self) -> str | None:
        return self.doi and identifiers.make_doi_address(self.doi)

    def format_citation(self) -> str | None:
        """The stated citation, or one in the style of DataCite if there is enough to make one."""
        if self.citation or not (self.creator and self.title):
            return self.citation
        names = "; ".join(creator.name or str(creator) for creator in self.creators)
        year = f" ({self.date[:4]})" if self.date else ""
        version = f" Version {self.version}." if self.version else ""
        address = self.doi_address or self.base or ""
        return f"{names}{year}. {self.title.rstrip('.')}.{version} Dataset. {address}".strip()

    def override_with(self, other: "Publication") -> "Publication":
        """Return a copy with each field that `other` states. An empty text empties a field."""
        stated = {name: value for name, value in asdict(other).items() if value not in (None, ())}
        return replace(self, **stated)


def _parse_base(base: str) -> str:
    format_iri(base)  # This raises an error unless it is an IRI.
    if "#" in base or "?" in base:
        raise SettingError("a base IRI has no # and no ?, since file names follow it.")
    return base if base.endswith(("/", ":")) else f"{base}/"


def _parse_languages(written: Sequence[str]) -> tuple[str, ...]:
    codes = re.findall(r"[^\s,;]+", written if isinstance(written, str) else " ".join(written))
    for code in codes:
        if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", code):
            raise SettingError(f"{code!r} is not a language code such as en or pt-BR.")
    return tuple(dict.fromkeys(codes))


def _read_value(key: str, value: object) -> str | list[str]:
    """The value of one key of a TOML file, as the field of that name takes it."""
    known = [field.name for field in fields(Publication)]
    if key not in known:
        guesses = get_close_matches(key.lower(), [*known, *_OTHER_SPELLINGS], 1)
        advice = f"Did you mean {guesses[0]}?" if guesses else f"Use {', '.join(known)}."
        raise SettingError(f"{key} is no key of the metadata. {advice}")
    if key in _LISTS and isinstance(value, list | dict):
        items = value if isinstance(value, list) else [value]
        return [_read_creator(i) if isinstance(i, dict) else _read_text(key, i) for i in items]
    return _read_text(key, value)


def _read_creator(table: dict[str, object]) -> str:
    if not table or not table.keys() <= {"name", "orcid"}:
        raise SettingError("a creator has a name and an orcid, and no other keys.")
    name, orcid = (_read_text(key, table.get(key, "")) for key in ("name", "orcid"))
    if orcid and identifiers.parse_creator(orcid).name:
        raise SettingError(f"{orcid} is not a valid ORCID. Check it for a typo.")
    return f"{name} {orcid}"


def _read_text(key: str, value: object) -> str:
    # A number with a point is refused, because TOML reads the version 1.10 as 1.1.
    if type(value) not in (str, int, datetime.date):
        raise SettingError(f"write the value of {key} as text in quotes.")
    return str(value)
