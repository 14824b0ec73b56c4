"""Rewrites what is generated: python docs/generate.py. A test fails when any of it is stale."""

from itertools import groupby
from pathlib import Path

import nifcat
from nifcat.datasets.examples import EXAMPLE
from nifcat.validation.rules import load_shapes

ROOT = Path(__file__).parent.parent
TOPICS = {"categories": "Categories", "files": "Files", "links": "Links", "nif": "Texts and spans"}
TOPICS["names"] = "Entities, names and consistency"
TOPICS["scoring"] = "Protocols, optional labels, parts and ranks"
"""The heading for each file in shapes/, where its name is not enough."""
INTRODUCTION = """# Rules

[`nifcat validate`](validation.md) checks these rules. A violation fails the data, a warning fails
it only with `--strict`, and an info is only a note. `docs/generate.py` writes this page from the
files in [`shapes/`](../shapes)."""


def format_rule_reference():
    lines = [INTRODUCTION]
    for topic, shapes in groupby(load_shapes().values(), lambda shape: shape.topic):
        heading = TOPICS.get(topic, topic.capitalize())
        lines += ["", f"## {heading}", "", "| Rule | Severity | What must hold | Remedy |"]
        lines.append("|---|---|---|---|")
        for rule in (shape.rule for shape in shapes):
            row = f"| `{rule.name}` | {rule.severity} | {rule.summary} | {rule.remedy} |"
            lines.append(row.replace("<", "&lt;"))
    return "\n".join(lines) + "\n"


def generate(root):
    (root / "docs").mkdir(exist_ok=True)
    (root / "docs/rules.md").write_text(format_rule_reference(), "utf-8")
    sets = [EXAMPLE / "gold.ttl", *sorted(EXAMPLE.glob("systems/*"))]
    about = nifcat.Publication.from_file(EXAMPLE / "metadata.toml")
    nifcat.publish(*sets, to=root / "dumps", publication=about)


if __name__ == "__main__":
    generate(ROOT)
