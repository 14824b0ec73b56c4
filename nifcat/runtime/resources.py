"""Where the files that ship with nifcat are."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent

# A wheel carries these two folders inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "ontology").is_dir() else PACKAGE.parent
ONTOLOGY = _ROOT / "ontology" / "nifcat.ttl"
SHAPES = _ROOT / "shapes"
