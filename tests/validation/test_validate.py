import json
import pickle
from collections import Counter
from pathlib import Path

import click
import pytest
import rdflib
from rdflib.namespace import SH

import nifcat
from tests.support.basics import FEL, context, mention, needs, run, run_json, save, spans
from tests.support.servers import PROGRAMS, triplestore
from tests.validation.rule_fixtures import FIXTURES, FOUR, GOOD, TEXT, lisbon

pytestmark = pytest.mark.usefixtures("here")


def violations(*sets, **options):
    findings = nifcat.validate(*sets, **options).findings
    return Counter(f.rule for f in findings if f.severity == "violation")


def test_the_papers_gold_standard_before_and_after_fixing(data):
    found = {"several-categories": 3, "overlap-category": 7, "malformed-iri": 1}
    assert violations(data / "paper/gold") == found | {"undeclared-prefix": 6}
    assert (
        run("convert", data / "paper/gold", "-o", "fixed.ttl", "--fix").stderr.count("Fixed ") == 7
    )
    left = [f for f in nifcat.validate("fixed.ttl").findings if f.severity == "violation"]
    assert [(f.rule, f.excerpt.span) for f in left] == [("several-categories", "Palestinians")] * 3


WILD = {
    "voxel-en.excerpt.ttl": {},
    "n3-reuters-128.ttl": {},
    "n3-news-100.nt": {},
    "istex-test.ttl": {},
    "freme-ner-nif21.ttl": {},
    "lynx-nl.ttl": {},
    "gerbil-babelfy-msnbc.ttl": {},
    "eaglet.jsonld": {},
    "kit-domain-mix.ttl": {},
    "nif21-spec-example.ttl": {},
    "kore50-dywc-wikidata.ttl": {},
    "fel-example.excerpt.ttl": {"undeclared-prefix": 1},
    "kore50-gerbil.ttl": {"anchor-text": 5},
    "kore50-datahub.ttl": {"anchor-text": 82, "context-length": 1, "offset-in-text": 1},
    "spotlight-gerbil.ttl": {"context-exists": 1, "anchor-text": 1},
    "oke2015-t1-eval.ttl": {"anchor-text": 4, "one-anchor": 1},
    "indqel-mag-output.ttl": {"malformed-iri": 3271},
    "dbpedia-textext-obama.ttl": {"anchor-text": 6},
    "dbpedia-links-fr.ttl": {"context-exists": 1407},
}


@pytest.mark.parametrize("name", WILD)
def test_files_from_other_producers(data, name):
    encoding = "latin-1" if "dywc" in name else None
    assert violations(data / "wild" / name, encoding=encoding) == WILD[name]


def test_numbers_in_iris_that_are_not_offsets_get_a_warning(data):
    findings = nifcat.validate(data / "wild/kit-domain-mix.ttl").findings
    assert sum(finding.rule == "iri-offsets" for finding in findings) == 36


def test_a_finding_shows_the_place_the_text_and_the_remedy():
    save(
        "in.ttl",
        TEXT,
        lisbon(),
        mention(10, 15, "Porto").replace("; nif:anchorOf", ";\nnif:anchorOf"),
    )
    assert (
        "violation anchor-text (1)\n"
        '  in.ttl:5: Expected "Porto" at 10 to 15, found " Port".\n'
        "    | Lisbon and Porto\n"
        "    |           ^^^^^\n"
        "  Remedy: Correct the offsets"
    ) in run("validate", "in.ttl", status=1).stdout


@pytest.mark.parametrize(
    ("rule", "guess"),
    [("unknown-category", "FullProperForm"), ("unknown-nif-term", "nif:anchorOf")],
)
def test_a_typo_gets_a_suggestion(rule, guess):
    (finding,) = nifcat.validate(save("in.ttl", FIXTURES[rule][1])).findings
    assert (finding.line, finding.message.endswith(f"Did you mean {guess}?")) == (3, True)


def test_only_the_first_few_of_a_kind_are_shown():
    save("in.ttl", TEXT, *(mention(0, 6, "Faro", f"wiki:A{n}", f":m{n}") for n in range(5)))
    assert "and 2 more" in run("validate", "in.ttl", status=1).stdout
    assert run("validate", "in.ttl", "--limit", 0, status=1).stdout.count("Faro") == 5


def test_strict_ignore_and_required_categories():
    save("in.ttl", FIXTURES["span-whitespace"][1])
    assert [f["severity"] for f in run_json("validate", "in.ttl")["findings"]] == [
        "warning",
        "info",
    ]
    run("validate", "in.ttl", "--strict", status=1)
    run("validate", "in.ttl", "--strict", "--ignore", "span-whitespace")
    run("validate", "in.ttl", "--require-categories", status=1)
    assert "no rule is called" in run("validate", "in.ttl", "--ignore", "typo", status=2).stderr


def test_a_file_in_which_nothing_was_checked_never_passes():
    run("validate", save("empty.ttl"), status=2)
    save("in.ttl", GOOD.replace("taIdentRef", "taIdentref"))
    assert "Did you mean itsrdf:taIdentRef?" in run("validate", "in.ttl", status=2).stderr


def test_machine_formats():
    save("my file.ttl", FIXTURES["anchor-text"][1])
    output = {
        f: run("validate", "my file.ttl", "--format", f, status=1).stdout
        for f in ("turtle", "sarif")
    }
    report = rdflib.Graph().parse(data=output["turtle"])
    assert [value.value for value in report.objects(None, SH.conforms)] == [False]
    result = report.value(None, SH.resultSeverity, SH.Violation)
    assert report.value(result, SH.sourceShape).endswith("#anchor-text")
    assert str(report.value(result, SH.focusNode)) == "http://example.org/m3-8"
    first = json.loads(output["sarif"])["runs"][0]["results"][0]
    assert (first["ruleId"], first["level"]) == ("anchor-text", "error")
    location = {"artifactLocation": {"uri": "my%20file.ttl"}, "region": {"startLine": 3}}
    assert first["locations"] == [{"physicalLocation": location}]


def test_a_users_shapes_are_added():
    shape = (
        ":typed sh:targetSubjectsOf itsrdf:taIdentRef ; sh:property [ sh:path itsrdf:taClassRef ;"
    )
    arguments = (
        "validate",
        save("in.ttl", GOOD),
        "--shapes",
        save("mine.ttl", shape, "sh:minCount 1 ]."),
    )
    (finding,) = run_json(*arguments, status=1)["findings"]
    assert (finding["rule"], finding["line"]) == ("typed", 3)
    run(*arguments, "--ignore", "typed")
    assert "no shape here has a target" in run(*arguments[:3], "in.ttl", status=2).stderr


def test_terminal_codes_in_a_corpus_stay_text():
    save("in.ttl", context("\x1b[2Ja"), mention(0, 5, "x"))
    assert "\x1b[2J" not in nifcat.format_findings(nifcat.validate("in.ttl"))


def test_findings_have_ansi_codes_only_if_asked():
    validation = nifcat.validate(save("in.ttl", FIXTURES["anchor-text"][1]))
    plain, colored = (nifcat.format_findings(validation, color=color) for color in (False, True))
    assert nifcat.format_findings(validation) == plain
    assert "\x1b" not in plain and "\x1b[1;31m" in colored
    assert click.unstyle(colored) == plain


def test_an_unknown_format_or_engine_is_refused():
    validation = nifcat.validate(save("in.ttl", GOOD))
    with pytest.raises(nifcat.SettingError, match=r"unknown format 'xml'\. Choose from text, json"):
        nifcat.format_findings(validation, "xml")
    with pytest.raises(nifcat.SettingError, match="unknown engine 'jena'"):
        nifcat.Checks(engine="jena")


def test_results_can_be_pickled():
    validation = nifcat.validate(save("in.ttl", FIXTURES["anchor-text"][1]))
    assert validation.findings[0].excerpt
    assert pickle.loads(pickle.dumps(validation)) == validation
    with pytest.raises(nifcat.InvalidDataError) as refusal:
        nifcat.publish(save("in.ttl", FIXTURES["several-categories"][1]), to="site")
    assert pickle.loads(pickle.dumps(refusal.value.validation)) == refusal.value.validation


@pytest.mark.parametrize("make_endpoint", [str, nifcat.Endpoint])
def test_an_endpoint_is_given_as_an_object_or_a_url(make_endpoint):
    needs(PROGRAMS["oxigraph"], "oxigraph is not installed")
    nifcat.write(nifcat.read(save("in.ttl", FIXTURES["several-categories"][1])), "set.ttl")
    with triplestore("oxigraph") as url:
        nifcat.publish("set.ttl", endpoint=url, force=True)
        validation = nifcat.validate("set", endpoint=make_endpoint(url))
    assert [finding.rule for finding in validation.findings] == ["several-categories"]


def test_fix_corrects_only_what_has_one_right_answer():
    classes = "; a " + FOUR.replace("fel:NoOverlap,", "").replace("DirectRef", "directRef")
    save("in.ttl", TEXT, mention(0, 11, "Lisbon and ", more=classes), lisbon("; a fel:Drect"))
    corpus, changes = nifcat.convert("in.ttl", "out.ttl", fix=True)
    assert [change.description for change in changes] == [
        "trimmed white space",
        "directReference → DirectReference",
        "no overlap category → MaximalOverlap",
        "NoOverlap → MinimalOverlap",
    ]
    assert spans(corpus) == [(0, 6, "Lisbon"), (0, 10, "Lisbon")]
    assert FEL + "Drect" in corpus.documents[0].annotations[1].categories
    assert nifcat.convert("out.ttl", "again.ttl", fix=True).changes == []
    assert Path("again.ttl").read_bytes() == Path("out.ttl").read_bytes()


def test_the_summary_counts_annotations_as_the_reader_does(data):
    assert nifcat.validate(data / "paper" / "gold").checked == 4830


def test_files_that_each_number_their_documents_from_one_are_checked_apart(here):
    for name, word in (("news", "Lisbon"), ("tweets", "Oporto")):
        save(
            f"set/{name}.ttl", context(word, "<1>"), mention(0, 6, word, name="<1#m>", within="<1>")
        )
    validation = nifcat.validate("set")
    assert validation.checked == 2
    assert [finding for finding in validation.findings if finding.severity != "info"] == []


def test_a_users_shape_sees_categories_however_they_are_given():
    case = Path(__file__).with_name("own-shape")
    Path("tags.ttl").write_text(
        (case / "raw.ttl").read_text().replace("fel:ProForm", "el:Mnt-ProForm")
    )
    for file in (case / "raw.ttl", "tags.ttl"):
        findings = run_json("validate", file, "--shapes", case / "shape.ttl", status=1)["findings"]
        assert "no-pronouns" in [finding["rule"] for finding in findings]
    shapes = nifcat.Checks(shapes=[case / "shape.ttl"], ignore=["pro-form-unnamed"])
    assert "sh:value" in nifcat.format_findings(nifcat.validate(file, checks=shapes), "turtle")


@pytest.mark.parametrize("has_own_file", [True, False])
def test_the_subfolders_of_a_folder_are_checked(has_own_file):
    good, bad = FIXTURES["anchor-text"]
    save("data/a/one.ttl", good)
    save("data/b/deep/two.ttl", bad)
    save("data/meta/shape.ttl", ":a a sh:NodeShape .")
    save("data/.hidden/three.ttl", "not Turtle")
    Path("data/b/up").symlink_to(Path("data").resolve())
    if has_own_file:
        save("data/top.ttl", good)
    result = run("validate", "data", status=1)
    assert "two.ttl" in result.stdout and f"in {2 + has_own_file} annotations" in result.stdout
    assert "did not read" not in result.stderr


def test_every_sarif_result_has_a_region():
    save("in.ttl", FIXTURES["no-categories"][1])
    (result,) = json.loads(run("validate", "in.ttl", "--format", "sarif").stdout)["runs"][0][
        "results"
    ]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("link-is-iri", rdflib.Literal("Lisbon")),
        ("degree-range", rdflib.Literal("1.5", datatype=rdflib.XSD.decimal)),
        ("link-redirect", rdflib.URIRef("https://en.wikipedia.org/wiki/Lisbon")),
        ("span-whitespace", rdflib.URIRef("http://example.org/m0-7")),
        ("one-anchor", None),
    ],
)
def test_the_w3c_report_gives_the_value_as_shacl_defines_it(rule, value):
    validation = nifcat.validate(save("in.ttl", FIXTURES[rule][1]))
    report = rdflib.Graph().parse(data=nifcat.format_findings(validation, "turtle"))
    result = report.value(None, rdflib.SH.sourceShape, rdflib.URIRef(validation.rules[rule].iri))
    assert report.value(result, rdflib.SH.value) == value
