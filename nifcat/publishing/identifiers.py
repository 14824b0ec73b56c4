"""The identifiers that make data citable, as people type them: ORCID, DOI, SPDX and dates."""

import datetime
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from nifcat.rdf.terms import is_iri
from nifcat.runtime.errors import SettingError

ORCID = "https://orcid.org/"
DOI = "https://doi.org/"
SPDX = "https://spdx.org/licenses/"

_ORCID = re.compile(
    r"(?<![^\s,])[<(\[]?(?:ORCID:?\s*)?(?:(?:https?://)?(?:www\.)?orcid\.org/)?"
    r"(\d{4}(?:-\w{3,5}){3})/?[>)\]]?$",
    re.IGNORECASE,
)
_ADDRESS_AFTER_NAME = re.compile(r"<(https?://\S+)>$")
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


class Creator(NamedTuple):
    """A person or an organisation. It has a name, an address or both."""

    name: str | None
    address: str | None

    def __str__(self) -> str:
        if self.name and self.address:
            return f"{self.name} <{self.address}>"
        return self.name or self.address or ""


def is_web_address(text: str) -> bool:
    return text.startswith(("http://", "https://")) and is_iri(text)


def parse_creator(written: str) -> Creator:
    """Read a name, an address, or a name with an ORCID or an `<address>` after it."""
    written = written.strip()
    if orcid := _ORCID.search(written):
        name = written[: orcid.start()].strip(" ,")
        return Creator(name or None, ORCID + _check_orcid(orcid[1].upper()))
    if (found := _ADDRESS_AFTER_NAME.search(written)) and is_iri(found[1]):
        return Creator(written[: found.start()].strip() or None, found[1])
    return Creator(None, written) if is_web_address(written) else Creator(written, None)


def _check_orcid(orcid: str) -> str:
    """The last character is a check digit by ISO 7064, so a typo cannot credit someone else."""
    digits = orcid.replace("-", "")
    if re.fullmatch(r"[0-9]{15}[0-9X]", digits):
        total = 0
        for digit in digits[:-1]:
            total = (total + int(digit)) * 2
        if "0123456789X"[(12 - total % 11) % 11] == digits[-1]:
            return orcid
    raise SettingError(f"{orcid} is not a valid ORCID. Check it for a typo.")


def parse_doi(written: str) -> str:
    """The bare DOI, such as `10.5281/zenodo.1`."""
    found = _DOI.fullmatch(written.strip())
    if not found:
        raise SettingError(f"{written!r} is not a DOI such as 10.5281/zenodo.1234.")
    return unquote(found[1]) if "doi.org" in written.lower() else found[1]


def make_doi_address(doi: str) -> str:
    return DOI + quote(doi, safe="/:;()")


def parse_date(written: str | int | datetime.date) -> str:
    """A year, a month or a day, as ISO 8601 writes it."""
    text = str(written).strip()
    try:
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            datetime.date.fromisoformat(f"{text}-01-01"[:10])
            return text
    except ValueError:
        pass
    raise SettingError(f"{text!r} is not a date such as 2024-03-31, 2024-03 or 2024.")


def find_spdx_name(licence: str) -> str | None:
    """The SPDX name of a licence that is written as one, give or take spaces and letter case."""
    candidate = re.sub(r"\s+", "-", licence.strip().removeprefix(SPDX))
    try:
        name = canonicalize_license_expression(candidate)
    except InvalidLicenseExpression:
        return None
    is_listed = re.fullmatch(r"[\w.+-]+", name) and not name.startswith("LicenseRef-")
    return name if is_listed else None
