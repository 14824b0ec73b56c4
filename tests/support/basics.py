"""What several test modules share: small NIF files and the command line."""

import csv
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from nifcat.cli import main
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.turtle import format_prefixes

ROOT = Path(__file__).parents[2]
HEADER = format_prefixes(PREFIXES).replace("\n", " ") + "@prefix : <http://example.org/> .\n"
WIKI = PREFIXES["wiki"]
FEL = PREFIXES["fel"]
MARKUP = "<img src=x onerror=alert(1)></script>"
SYSTEMS = ["systems/Namely.ttl", "systems/Linkmore.ttl"]


def needs(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, status=0):
    return json.loads(run(*arguments, "--format", "json", status=status).stdout)


def context(text, name=":doc", more=""):
    return f"{name} nif:isString {json.dumps(text, ensure_ascii=False)} {more} .\n"


def mention(begin, end, anchor, link="wiki:Lisbon", name=None, within=":doc", more=""):
    stated = f"; nif:anchorOf {json.dumps(anchor, ensure_ascii=False)}" if anchor else ""
    return (
        f"{name or f':m{begin}-{end}'} nif:referenceContext {within} ; nif:beginIndex {begin} ; "
        f"nif:endIndex {end} {stated} ; itsrdf:taIdentRef {link} {more} .\n"
    )


def save(name, *statements):
    """A Turtle file whose prefixes take line 1, and whose statements take a line each."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(HEADER + "".join(statements), "utf-8")
    return name


def spans(corpus):
    return sorted((a.begin, a.end, a.link.removeprefix(WIKI)) for a in corpus.annotations())


def table(path):
    with Path(path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def counts(scores):
    return {(s.system, s.category): (s.gold, s.predicted, s.correct) for s in scores}


def expected_counts(data):
    rows = table(data / "paper/expected/by-category.tsv")
    assert len(rows) == 144
    return {
        (row["system"], row["category"]): tuple(
            int(row[n]) for n in ("gold", "predicted", "correct")
        )
        for row in rows
    }
