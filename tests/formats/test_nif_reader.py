import gzip
from pathlib import Path

import pytest

import nifcat
from nifcat.corpus.links import NIL, normalize_link
from tests.support.basics import FEL, HEADER, WIKI, context, mention, run, save, spans
from tests.support.servers import http_server

pytestmark = pytest.mark.usefixtures("here")
TEXT = context("Lisbon and Porto")
LISBON = mention(0, 6, "Lisbon")


def read(*statements, **options):
    return nifcat.read(save("in.ttl", *statements), **options)


def sentence(name, begin, text):
    return context(text, name, f"; nif:broaderContext :doc ; nif:beginIndex {begin}")


def test_well_known_prefixes_are_supplied_and_a_declared_one_wins():
    body = TEXT + mention(0, 6, "Lisbon", more="; itsrdf:taClassRef el:Mnt-Full")
    Path("in.ttl").write_text(
        "@prefix : <http://e.org/> . @prefix wiki: <http://my.org/> .\n" + body
    )
    (annotation,) = nifcat.read("in.ttl").annotations()
    assert annotation.link == "http://my.org/Lisbon"
    assert annotation.categories == (FEL + "FullProperForm",)


def test_an_unknown_prefix_is_an_error():
    with pytest.raises(nifcat.InputError, match=r"in.ttl:3: the prefix kb: is not declared"):
        read(TEXT, mention(0, 6, "Lisbon", "kb:Lisbon"))


def test_bad_iris_are_trimmed_or_escaped():
    corpus = read(TEXT, mention(0, 6, None, f"< {WIKI}A b>, <{WIKI}Per\ufffdn>"))
    assert spans(corpus) == [(0, 6, "A%20b"), (0, 6, "Per%EF%BF%BDn")]


@pytest.mark.parametrize("between", ["", ":x :y :z .\n"])
def test_mentions_under_one_iri_are_kept_apart_by_order(between):
    porto = mention(11, 16, "Porto", "wiki:Porto", ":m")
    corpus = read(TEXT, mention(0, 6, "Lisbon", name=":m"), between, porto)
    assert spans(corpus) == [(0, 6, "Lisbon"), (11, 16, "Porto")]


def test_mentions_that_order_cannot_tell_apart_stop_the_read():
    merged = mention("0, 11", "6, 16", None, "wiki:Lisbon, wiki:Porto", ":m")
    with pytest.raises(nifcat.InputError, match=r"in.ttl:3: .*does not tell.*--keep-going"):
        read(TEXT, merged, LISBON)
    corpus = read(TEXT, merged, LISBON, keep_going=True)
    assert (spans(corpus), corpus.repairs) == ([(0, 6, "Lisbon")], {"skipped": 1})


@pytest.mark.parametrize("document", [TEXT, ""])
def test_sentence_offsets_are_placed_in_the_document(document):
    corpus = read(document, sentence(":s", 7, "and Porto"), mention(4, 9, "Porto", within=":s"))
    assert spans(corpus) == [(11, 16, "Lisbon")]
    assert [(s.begin, s.end, s.is_sentence) for s in corpus.documents[0].segments] == [
        (7, 16, True)
    ]


def test_document_offsets_under_a_sentence_are_recognised():
    corpus = read(TEXT, sentence(":s", 7, "and Porto"), mention(11, 16, "Porto", within=":s"))
    assert spans(corpus) == [(11, 16, "Lisbon")]


def test_parts_that_all_start_at_zero_are_documents_of_their_own():
    parts = sentence(":a", 0, "Lisbon"), sentence(":b", 0, "Porto")
    corpus = read(*parts, mention(0, 6, "Lisbon", within=":a"), mention(0, 5, "Porto", within=":b"))
    assert [document.text for document in corpus.documents] == ["Lisbon", "Porto"]


def test_three_ways_to_write_alternatives():
    corpus = read(
        TEXT,
        mention(
            0,
            6,
            "Lisbon",
            "wiki:A, wiki:B",
            more="; nif:annotationUnit [ itsrdf:taIdentRef wiki:C ]",
        ),
        mention(0, 6, "Lisbon", "wiki:D", ":other"),
        mention(0, 6, "Lisbon", "wiki:D", ":again"),
    )
    assert spans(corpus) == [(0, 6, link) for link in "ABCD"]


def test_categories_and_entity_types_are_told_apart():
    more = "; a fel:ProperForm, fel:AliasProperForm ; itsrdf:taClassRef el:Olp-None, dbo:Place"
    (annotation,) = read(TEXT, mention(0, 6, "Lisbon", more=more)).annotations()
    assert annotation.categories == (FEL + "AliasProperForm", FEL + "NoOverlap")
    assert annotation.types == ("http://dbpedia.org/ontology/Place",)


@pytest.mark.parametrize("link", ["[]", "<NIL>", '"--NME--"', "<http://aksw.org/notInWiki/X>"])
def test_spellings_of_nil(link):
    (annotation,) = read(TEXT, mention(0, 6, "Lisbon", link)).annotations()
    assert normalize_link(annotation.link) == NIL


@pytest.mark.parametrize(
    ("text", "shift", "explanation"),
    [
        ("😀😀 Bo Bo Bo", 2, "UTF-16 units"),
        ("é漢 Bo Bo Bo", 3, "UTF-8 bytes"),
        ('"" Bo Bo Bo', 2, "escaped quotes"),
        ("\n\n Bo Bo Bo", 2, "two-character line ends"),
    ],
)
def test_an_explanation_that_fits_the_whole_document_is_applied(text, shift, explanation):
    corpus = read(context(text), *(mention(n + shift, n + shift + 2, "Bo") for n in (3, 6, 9)))
    assert [span[0] for span in spans(corpus)] == [3, 6, 9]
    assert corpus.repairs == {explanation: 3}


def test_an_explanation_that_fits_only_some_mentions_is_a_coincidence():
    statements = context("é Bo Bo Al"), mention(3, 5, "Bo"), mention(8, 10, "Al")
    with pytest.raises(nifcat.InputError, match=r"in.ttl:3: the anchor is 'Bo' but 3 to 5 is 'o '"):
        read(*statements)
    assert read(*statements, keep_going=True).repairs == {"as-written": 1}


def test_a_lone_mention_moves_to_its_only_nearby_anchor():
    assert spans(read(TEXT, LISBON, mention(9, 14, "Porto")))[1][:2] == (11, 16)


@pytest.mark.parametrize("offsets", [(6, 0), (0, 99), (-1, 3), ('"x"', 3)])
def test_a_span_that_cannot_be_placed_stops_the_read(offsets):
    with pytest.raises(nifcat.InputError, match=r"in.ttl:3: "):
        read(TEXT, mention(*offsets, None, name=":m"))


def test_a_set_may_span_files_or_lack_its_text():
    save("set/links.ttl", LISBON)
    assert nifcat.read("set").documents[0].text is None
    save("set/text.ttl", TEXT)
    (document,) = nifcat.read("set").documents
    assert (document.text, len(document.annotations)) == ("Lisbon and Porto", 1)


def test_byte_order_mark_gzip_and_windows_line_ends():
    text = ':doc nif:isString """a\nb\nLisbon""" ; nif:endIndex 10 .\n'
    content = (HEADER + text + mention(4, 10, "Lisbon")).replace("\n", "\r\n")
    Path("in.ttl.gz").write_bytes(gzip.compress(content.encode("utf-8-sig")))
    corpus = nifcat.read("in.ttl.gz")
    assert (corpus.name, corpus.documents[0].text) == ("in", "a\nb\nLisbon")


def test_circular_contexts_are_an_error():
    loop = context("ab", ":doc", "; nif:broaderContext :s ; nif:beginIndex 0")
    with pytest.raises(nifcat.InputError, match="circle"):
        read(loop, sentence(":s", 0, "ab"), mention(0, 1, "a"))


def test_two_sets_in_one_file_are_refused():
    with pytest.raises(nifcat.InputError, match="two annotation sets"):
        read(TEXT, LISBON, ":a a nifcat:AnnotationSet . :b a nifcat:AnnotationSet .")


def test_no_address_in_a_file_is_opened():
    asked = []
    with http_server(lambda request: asked.append(request.path) or (200, "{}")) as url:
        Path("a.jsonld").write_text(f'{{"@context": "{url}/context", "@id": "http://e.org/a"}}')
        Path("b.rdf").write_text(
            f'<!DOCTYPE r [<!ENTITY x SYSTEM "{url}/entity">]>\n<rdf:RDF '
            'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">&x;</rdf:RDF>'
        )
        assert "Put the context itself" in run("stats", "a.jsonld", status=2).stderr
        run("stats", "b.rdf", status=2)
        read(TEXT, LISBON, f":doc owl:imports <{url}/import> .")
    assert not asked


WHOLE = (HEADER + TEXT + LISBON).encode()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.ttl", WHOLE + b":a :b ; .", "in.ttl:4: not valid Turtle"),
        ("in.ttl", WHOLE[:-30], "in.ttl:3: not valid Turtle"),
        ("in.ttl", b"", "no annotations"),
        ("in.ttl", (HEADER + TEXT).encode(), "no annotations"),
        ("in.ttl", b"\x89PNG\r\n\x1a\n\0\0", "in.ttl:1: this is not UTF-8 text"),
        ("in.ttl", WHOLE + "# é".encode("latin-1"), "in.ttl:4: this is not UTF-8 text"),
        ("in.ttl", WHOLE.decode().encode("utf-16"), "--encoding"),
        ("in.ttl", WHOLE.decode().encode("utf-16-le"), "--encoding"),
        ("in.ttl.gz", gzip.compress(WHOLE)[:-20], "damaged gzip"),
        ("in.rdf", b"<a>\n<b>\n</a>", "not valid RDF/XML"),
        ("in.jsonld", b'{"a":\n[', "in.jsonld:2: not valid JSON-LD"),
        ("in.docx", b"x", "--from"),
        ("in.ttl", None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_clear_message(name, content, message):
    if content is not None:
        Path(name).write_bytes(content)
    result = run("stats", name, status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


def test_a_folder_of_folders_suggests_the_star():
    save("systems/a/in.ttl", TEXT, LISBON)
    assert "systems/*" in run("stats", "systems", status=2).stderr


def test_sets_are_named_after_their_files_unless_told():
    paths = save("a/out.ttl", TEXT, LISBON), save("b/out.ttl", TEXT, LISBON)
    names = [corpus.name for corpus in nifcat.read_all([*paths, "a", "mine=b/out.ttl"])]
    assert names == ["a/out.ttl", "b/out.ttl", "a", "mine"]
