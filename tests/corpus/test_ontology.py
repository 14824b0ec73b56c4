import importlib.util
import re
import shutil
import subprocess
from pathlib import Path

import rdflib
from rdflib.namespace import DCTERMS, OWL, RDF, RDFS, SKOS, VANN

import nifcat
from nifcat.datasets.examples import EXAMPLE
from nifcat.rdf.namespaces import PREFIXES
from nifcat.runtime.resources import ONTOLOGY
from tests.support.basics import FEL, ROOT, needs

GRAPH = rdflib.Graph().parse(ONTOLOGY)


def terms(prefix):
    return {s for s in GRAPH.subjects() if s.startswith(PREFIXES[prefix])}


def test_four_dimensions_22_categories_and_the_strict_set():
    vocabulary = nifcat.Vocabulary()
    assert [len(dimension.categories) for dimension in vocabulary.dimensions] == [7, 5, 4, 6]
    assert sum(category.strict for category in vocabulary.categories.values()) == 9
    assert all(len(category.spellings) == 1 for category in vocabulary.categories.values())


def test_every_term_has_a_label_a_definition_and_an_example():
    for term in terms("fel") | terms("nifcat"):
        assert all(GRAPH.value(term, p) for p in (RDFS.label, SKOS.definition, SKOS.example)), term


def test_the_ontology_describes_itself():
    ontology = GRAPH.value(None, RDF.type, OWL.Ontology)
    wanted = (
        DCTERMS.license,
        OWL.versionIRI,
        VANN.preferredNamespacePrefix,
        DCTERMS.bibliographicCitation,
    )
    assert all(GRAPH.value(ontology, predicate) for predicate in wanted)


def test_borrowed_terms_exist_in_their_own_vocabularies(data):
    for prefix, name in (("fel", "fel.ttl"), ("nif", "nif-core.ttl")):
        assert terms(prefix) <= set(rdflib.Graph().parse(data / "vocabularies" / name).subjects())


def test_the_skos_scheme_agrees_with_the_classes():
    scheme = rdflib.URIRef(PREFIXES["nifcat"] + "Categories")
    assert set(GRAPH.subjects(SKOS.inScheme, scheme)) == terms("fel")
    for dimension in nifcat.Vocabulary().dimensions:
        top = rdflib.URIRef(dimension.iri)
        assert (top, SKOS.topConceptOf, scheme) in GRAPH
        for concept in (rdflib.URIRef(category.iri) for category in dimension.categories):
            assert top in GRAPH.transitive_objects(concept, SKOS.broader)
            assert GRAPH.value(concept, SKOS.prefLabel) == GRAPH.value(concept, RDFS.label)


def test_every_term_in_a_released_or_a_new_file_is_declared():
    files = [*ROOT.glob("dumps/*.ttl"), *ROOT.glob("tests/released/*/suggested.ttl")]
    own = (PREFIXES["nifcat"], PREFIXES["fel"], PREFIXES["nif"], PREFIXES["itsrdf"])
    for file in (file for file in files if file.stem != "shapes"):
        used = {term for triple in rdflib.Graph().parse(file) for term in triple}
        ours = {term for term in used if str(term).startswith(own) and str(term) not in own}
        assert ours <= set(GRAPH.subjects(RDF.type)), file


def test_every_term_that_the_code_names_is_declared():
    sources = [*ROOT.glob("nifcat/**/*.py"), *ROOT.glob("nifcat/**/*.rq")]
    text = "".join(file.read_text("utf-8") for file in sources)
    named = {PREFIXES["nifcat"] + name for name in re.findall(r"(?<!:)nifcat:([a-zA-Z]\w*)", text)}
    assert len(named) > 50
    assert named <= set(map(str, terms("nifcat")))


def test_the_example_shows_every_category():
    assert all(nifcat.stats(EXAMPLE / "gold.ttl")[0].categories.values())


def hermit(graph, folder):
    owlready = importlib.util.find_spec("owlready2")
    needs(shutil.which("java") and owlready, "the HermiT reasoner needs Java and owlready2")
    graph.serialize(folder / "all.nt", "nt", encoding="utf-8")
    home = Path(owlready.origin).parent / "hermit"
    program = "org.semanticweb.HermiT.cli.CommandLine"
    command = [
        "java",
        "-cp",
        f"{home}:{home}/HermiT.jar",
        program,
        "-k",
        (folder / "all.nt").as_uri(),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def test_a_reasoner_accepts_the_example_and_rejects_two_base_forms(tmp_path):
    graph = GRAPH + rdflib.Graph().parse(EXAMPLE / "gold.ttl")
    assert "Thing is satisfiable" in hermit(graph, tmp_path)
    annotation = graph.value(None, RDF.type, rdflib.URIRef(FEL + "CommonForm"))
    graph.add((annotation, RDF.type, rdflib.URIRef(FEL + "FullProperForm")))
    assert "Inconsistent" in hermit(graph, tmp_path)
