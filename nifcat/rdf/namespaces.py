"""Namespaces, and the terms that nifcat uses, in N-Triples form."""

PREFIXES = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "dc": "http://purl.org/dc/elements/1.1/",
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
    "schema": "http://schema.org/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "spdx": "http://spdx.org/rdf/terms#",
    "void": "http://rdfs.org/ns/void#",
    "wd": "http://www.wikidata.org/entity/",
    "wiki": "https://en.wikipedia.org/wiki/",
    "wikibase": "http://wikiba.se/ontology#",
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


def expand_term(name: str) -> str:
    return f"<{expand(name)}>"


def abbreviate(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace) and iri != namespace:
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


TYPE = expand_term("rdf:type")
LABEL = expand_term("rdfs:label")
TITLE = expand_term("dct:title")
LICENCE = expand_term("dct:license")
SAME_AS = expand_term("owl:sameAs")

TEXT = expand_term("nif:isString")
ANCHOR = expand_term("nif:anchorOf")
BEGIN = expand_term("nif:beginIndex")
END = expand_term("nif:endIndex")
CONTEXT = expand_term("nif:referenceContext")
BROADER = expand_term("nif:broaderContext")
UNIT = expand_term("nif:annotationUnit")
LINK = expand_term("itsrdf:taIdentRef")
CLASS = expand_term("itsrdf:taClassRef")
CONFIDENCE = expand_term("itsrdf:taConfidence")
SENTENCE = expand_term("nif:Sentence")

DEGREE = expand_term("nifcat:degree")
SUGGESTION = expand_term("nifcat:suggestion")
IN_SET = expand_term("nifcat:inSet")
BASE = expand_term("nifcat:base")
DOCUMENT_ID = expand_term("nifcat:documentId")
CORPUS = expand_term("nifcat:corpus")
EVALUATION_BEGIN = expand_term("nifcat:evaluationBegin")
EVALUATION_END = expand_term("nifcat:evaluationEnd")
PROTOCOL = expand_term("nifcat:protocol")
UNPLACED = expand_term("nifcat:unplaced")
OMITS_EMPTY = expand_term("nifcat:omitsEmptyDocuments")
OPTIONAL = expand_term("nifcat:optional")
PART_OF = expand_term("nifcat:partOf")
METONYMIC = expand_term("nifcat:metonymic")
RANK = expand_term("nifcat:rank")
CANDIDATE = expand_term("nifcat:candidate")

DERIVED = frozenset(
    expand_term(f"nifcat:{name}")
    for name in (
        "key",
        "mentionKey",
        "documentKey",
        "textDigest",
        "alignedTo",
        "wordKey",
        "hasWordKeys",
        "outranked",
        "excused",
        "hasRequiredPart",
        "choiceKey",
        "wholeKey",
        "parentKey",
        "ancestorKey",
        "ignoresNil",
        "widensSpans",
        "knowledgeBase",
        "joinedBy",
        "unmappedBase",
        "fingerprint",
        "suggestions",
        "module",
        "formatVersion",
    )
)
"""Properties that the writer computes, and the reader therefore never trusts."""
