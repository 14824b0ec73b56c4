"""The formats by name and by extension. It imports nothing heavy, so `--help` can list them."""

from pathlib import Path

from nifcat.runtime.errors import OutputError
from nifcat.runtime.output import StrPath

RDF_FORMATS = {
    "turtle": (".ttl", ".nif", ".n3", ".turtle"),
    "ntriples": (".nt",),
    "nquads": (".nq",),
    "trig": (".trig",),
    "rdfxml": (".rdf", ".xml", ".owl"),
    "jsonld": (".jsonld", ".json"),
}
WRITABLE: dict[str, tuple[str, ...]] = RDF_FORMATS | {
    "jsonl": (".jsonl", ".ndjson"),
    "elevant-predictions": (),
    "simple-jsonl": (),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx",),
    "neleval": (".neleval",),
}
READABLE = WRITABLE | {"conll": (".conll",), "hipe": ()}
BY_EXTENSION = {suffix: name for name, suffixes in READABLE.items() for suffix in suffixes}


def get_extension(path: Path) -> str:
    """The extension that tells the format, seen through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def choose_output_format(path: StrPath, chosen: str | None = None) -> str:
    name = chosen or BY_EXTENSION.get(get_extension(Path(path)))
    if name not in WRITABLE:
        raise OutputError(
            f"cannot tell which format to write to {path}. End its name in .ttl, say, "
            f"or pass --to, one of {', '.join(WRITABLE)}."
        )
    return name
