"""Namespaces, and the terms that nifcat uses, in N-Triples form."""

PREFIXES = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    # The authors never declared el:, so this namespace is nifcat's own.
    "el": "https://w3id.org/nifcat/el#",
    "fel": "http://w3id.org/vcb/fel#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "nifcat": "https://w3id.org/nifcat#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "qb": "http://purl.org/linked-data/cube#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "rule": "https://w3id.org/nifcat/shapes#",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "spdx": "http://spdx.org/rdf/terms#",
    "void": "http://rdfs.org/ns/void#",
    "wd": "http://www.wikidata.org/entity/",
    "wiki": "https://en.wikipedia.org/wiki/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

# What the authors wrote as mnt:entityType in their corpora is fel:entityType in their vocabulary.
WELL_KNOWN = PREFIXES | {
    "mnt": PREFIXES["fel"],
    "dbpedia": PREFIXES["dbr"],
    "dcterms": PREFIXES["dct"],
}

DOCUMENTS = "urn:nifcat:doc:"
"""The base of document ids that are not IRIs, and of relative IRIs."""
SETS = "urn:nifcat:set:"
"""The base of sets that were given no address."""


def expand(name: str) -> str:
    """The IRI for a prefixed name such as `nif:anchorOf`."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


def term(name: str) -> str:
    return f"<{expand(name)}>"


def prefixed(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace) and iri != namespace:
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


TYPE = term("rdf:type")
LABEL = term("rdfs:label")
SAME_AS = term("owl:sameAs")

TEXT = term("nif:isString")
ANCHOR = term("nif:anchorOf")
BEGIN = term("nif:beginIndex")
END = term("nif:endIndex")
CONTEXT = term("nif:referenceContext")
BROADER = term("nif:broaderContext")
UNIT = term("nif:annotationUnit")
LINK = term("itsrdf:taIdentRef")
CLASS = term("itsrdf:taClassRef")
CONFIDENCE = term("itsrdf:taConfidence")
SENTENCE = term("nif:Sentence")

DEGREE = term("nifcat:degree")
SUGGESTION = term("nifcat:suggestion")
IN_SET = term("nifcat:inSet")
CORPUS = term("nifcat:corpus")
EVALUATION_BEGIN = term("nifcat:evaluationBegin")
EVALUATION_END = term("nifcat:evaluationEnd")

DERIVED = frozenset(
    term(f"nifcat:{name}")
    for name in (
        "key",
        "mentionKey",
        "documentKey",
        "textDigest",
        "outranked",
        "knowledgeBase",
        "fingerprint",
        "suggestions",
        "module",
    )
)
"""Properties that the writer computes, and the reader therefore never trusts."""
