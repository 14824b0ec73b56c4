"""The formats by name and by extension. It imports nothing heavy, so `--help` can list them."""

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
