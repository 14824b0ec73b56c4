import gzip
from pathlib import Path

import pyoxigraph
import pytest
import rdflib

import nifcat
from nifcat.rdf.namespaces import PREFIXES
from tests.support.basics import context, mention, run, save

NIF = rdflib.Namespace(PREFIXES["nif"])
SUFFIXES = ["ttl", "nt", "nq", "trig", "rdf", "jsonld"]


@pytest.mark.parametrize("suffix", [*SUFFIXES, "ttl.gz", "nq.gz"])
def test_every_syntax_holds_the_whole_corpus(example, suffix):
    run("convert", "gold.ttl", "-o", f"a.{suffix}")
    run("convert", f"a.{suffix}", "-o", f"b.{suffix}")
    run("convert", f"b.{suffix}", "-o", "back.ttl")
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()
    assert Path("back.ttl").read_bytes() == Path("gold.ttl").read_bytes()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_strict_parsers_accept_the_output(example, suffix):
    nifcat.convert("gold.ttl", f"a.{suffix}")
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(f"a.{suffix}")
    assert len(list(pyoxigraph.parse(path=f"a.{suffix}"))) == len(dataset) > 500


def test_gzip_output_is_gzip(example):
    nifcat.convert("gold.ttl", "a.ttl.gz")
    assert gzip.decompress(Path("a.ttl.gz").read_bytes()) == Path("gold.ttl").read_bytes()


def test_references_to_a_mention_follow_it_to_its_new_name(here):
    word = ":w a nif:Word ; nif:referenceContext :doc ; nif:beginIndex 7 ; "
    word += "nif:endIndex 10 ; nif:previousWord :m0-6 ."
    note = ":review :about :m0-6 ; :by [ :name 'a tool' ] ."
    nifcat.convert(
        save("in.ttl", context("Lisbon and"), mention(0, 6, "Lisbon"), word, note), "out.ttl"
    )
    graph = rdflib.Graph().parse("out.ttl")
    span = rdflib.URIRef("http://example.org/doc#char=0,6")
    assert set(graph.subjects(None, span)) == {
        rdflib.URIRef(f"http://example.org/{n}") for n in ("w", "review")
    }
    assert (None, None, rdflib.Literal("a tool")) in graph
    assert (None, rdflib.RDF.type, NIF.Word) in graph


def test_a_mention_of_the_whole_text_does_not_become_its_own_context(here):
    name = "<http://example.org/d#char=0,6>"
    save("in.ttl", context("Lisbon", name), mention(0, 6, "Lisbon", name=name, within=name))
    nifcat.convert("in.ttl", "out.ttl")
    ((span, document),) = rdflib.Graph().parse("out.ttl").subject_objects(NIF.referenceContext)
    assert span != document


def test_documents_that_differ_only_in_their_fragment_stay_apart(here):
    names = [f"<http://example.org/d#char=0,{n}>" for n in (3, 4)]
    mentions = [mention(0, 2, "ab", name=f":m{i}", within=name) for i, name in enumerate(names)]
    save("in.ttl", context("abc", names[0]), context("abcd", names[1]), *mentions)
    nifcat.convert("in.ttl", "out.nt")
    assert [len(document.annotations) for document in nifcat.read("out.nt").documents] == [1, 1]


@pytest.mark.parametrize("target", ["gold.ttl", "./systems/../gold.ttl", "alias.ttl"])
def test_an_input_is_never_overwritten(example, target):
    Path("alias.ttl").symlink_to("gold.ttl")
    before = Path("gold.ttl").read_bytes()
    assert "is an input" in run("convert", "gold.ttl", "-o", target, status=2).stderr
    assert Path("gold.ttl").read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(example):
    corpus = nifcat.read("gold.ttl")
    corpus.documents[-1].annotations[-1].origin = "not an origin"
    Path("out").mkdir()
    Path("out/a.ttl").write_text("old")
    with pytest.raises(AttributeError):
        nifcat.write(corpus, "out/a.ttl")
    assert [(file.name, file.read_text()) for file in Path("out").iterdir()] == [("a.ttl", "old")]


def test_rdf_xml_keeps_line_ends_and_refuses_what_xml_cannot_hold(here):
    nifcat.convert(save("a.ttl", context("a\r\nb"), mention(3, 4, "b")), "a.rdf")
    assert [str(text) for text in rdflib.Graph().parse("a.rdf").objects(None, NIF.isString)] == [
        "a\r\nb"
    ]
    save("b.ttl", context("a\fb"), mention(0, 1, "a"))
    save("c.ttl", context("a"), mention(0, 1, "a", more="; <http://example.org/1> 1"))
    for name in ("b.ttl", "c.ttl"):
        assert "Write Turtle" in run("convert", name, "-o", "out.rdf", status=2).stderr


def test_a_vocabulary_is_an_input_too(example):
    arguments = "convert", "gold.ttl", "--vocabulary", save("mine.ttl"), "-o", "mine.ttl"
    assert "is an input" in run(*arguments, status=2).stderr


def test_a_link_built_in_python_cannot_become_syntax(here):
    document = nifcat.Document(
        "urn:d", "a", [nifcat.Annotation(0, 1, "urn:a> . <urn:b> <urn:c> <urn:d")]
    )
    with pytest.raises(nifcat.SettingError, match="not an absolute IRI"):
        nifcat.write(nifcat.Corpus("c", [document]), "out.ttl")


def test_fixing_leaves_the_given_corpus_alone(here):
    wrong = mention(0, 7, "Lisbon ", more="; a fel:MinimalOverlap")
    path = save("in.ttl", context("Lisbon and"), wrong)
    corpus = nifcat.read(path)
    fixed, changes = nifcat.convert(corpus, "out.ttl", fix=True)
    assert changes and fixed != corpus
    assert corpus == nifcat.read(path)


@pytest.mark.parametrize(
    "call",
    [
        lambda: nifcat.read("gold.ttl", format="sgml"),
        lambda: nifcat.write(nifcat.read("gold.ttl"), "out.ttl", "sgml"),
        lambda: nifcat.convert("gold.ttl", "out.ttl", "sgml"),
        lambda: nifcat.convert("gold.ttl", "out.ttl", "hipe"),
    ],
    ids=["read", "write", "convert", "only readable"],
)
def test_an_unknown_format_is_a_setting_error(example, call):
    with pytest.raises(nifcat.SettingError, match="Choose from turtle"):
        call()
    assert not Path("out.ttl").exists()
