"""The list of findings that were judged fine. It is plain text, to be kept beside the data."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from nifcat.formats.declaration import number_lines
from nifcat.formats.source import Source
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath, write_text
from nifcat.runtime.terminal import strip_controls
from nifcat.validation.findings import ID_LENGTH, Finding, Validation

_HEADING = (
    "# Findings that were judged fine, and that nifcat validate keeps quiet about.\n"
    "# Only the id at the start of a line counts, so you may add your reason after it.\n"
)
_ID = re.compile(rf"""[\s"'\[]*([0-9a-f]{{{ID_LENGTH}}})\b""", re.IGNORECASE)


def read_accepted(path: StrPath) -> set[str]:
    source, ids = Source(Path(path)), set()
    for number, line in number_lines(source.text):
        if found := _ID.match(line):
            ids.add(found[1].lower())
        elif line.strip() and not line.lstrip().startswith("#"):
            raise source.error(number, "expected the id of a finding, or # before a comment.")
    return ids


def set_aside(validation: Validation, ids: Collection[str]) -> Validation:
    """The validation with these findings moved to `accepted`. A violation always stays."""
    if not ids:
        return validation
    findings: list[Finding] = []
    accepted = list(validation.accepted)
    for finding in validation.findings:
        is_accepted = finding.severity != "violation" and finding.id in ids
        (accepted if is_accepted else findings).append(finding)
    return replace(validation, findings=findings, accepted=accepted)


def accept(validation: Validation, which: Iterable[str], path: StrPath) -> Validation:
    """Add warnings and notes to the list in this file, and return the validation without them.

    Each of `which` is the id of a finding, or the name of a rule for all of its present findings.
    """
    wanted = {name.strip("[]") for name in ([which] if isinstance(which, str) else which)}
    chosen = [f for f in validation.findings if f.id in wanted or f.rule in wanted]
    known = {name for f in (*chosen, *validation.accepted) for name in (f.id, f.rule)}
    if unknown := wanted - known:
        raise SettingError(f"no finding here has the id or the rule {min(unknown)}.")
    if violation := next((f for f in chosen if f.severity == "violation"), None):
        raise SettingError(f"{violation.rule} is a violation, which cannot be accepted.")
    # Reading the ids also makes sure that the file is such a list, and not someone's data.
    listed = read_accepted(path) if Path(path).exists() else None
    earlier = _HEADING if listed is None else Source(Path(path)).text.rstrip("\r\n") + "\n"
    lines = {
        finding.id: f"{finding.id}  {finding.rule}  {strip_controls(finding.message)}\n"
        for finding in chosen
        if finding.id not in (listed or ())
    }
    write_text(path, earlier + "".join(lines.values()))
    return set_aside(validation, {finding.id for finding in chosen})
