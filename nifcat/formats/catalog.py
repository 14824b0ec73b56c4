"""The formats by name and by extension. It imports nothing heavy, so `--help` can list them."""

RDF_FORMATS = {
    "turtle": (".ttl", ".nif", ".n3", ".turtle"),
    "ntriples": (".nt",),
    "nquads": (".nq",),
    "trig": (".trig",),
    "rdfxml": (".rdf", ".xml", ".owl"),
    "jsonld": (".jsonld", ".json"),
}
READABLE = RDF_FORMATS
WRITABLE = RDF_FORMATS
BY_EXTENSION = {suffix: name for name, suffixes in READABLE.items() for suffix in suffixes}
