import gzip
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib
from pynif import NIFCollection
from rdflib.namespace import DCTERMS, PROV, VOID

import nifcat
from nifcat.rdf.namespaces import PREFIXES
from tests.support.basics import MARKUP, ROOT, SYSTEMS, run, save
from tests.validation.rule_fixtures import FIXTURES, GOOD

DCAT, NIFCAT, QB, SPDX = (rdflib.Namespace(PREFIXES[p]) for p in ("dcat", "nifcat", "qb", "spdx"))
GOLD = rdflib.URIRef("urn:nifcat:set:gold")


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def void():
    return rdflib.Graph().parse("site/void.ttl")


def test_counts_and_checksums_are_those_of_the_files(example):
    run("publish", "gold.ttl", *SYSTEMS, "--to", "site", "--nquads", "--gzip")
    graph, files = void(), contents("site")
    assert graph.value(GOLD, VOID.triples).value == len(rdflib.Graph().parse("site/gold.ttl"))
    assert gzip.decompress(files["gold.nq.gz"]) == files["gold.nq"]
    distributions = list(graph.objects(None, DCAT.distribution))
    assert len(distributions) == 12
    for node in distributions:
        content = files[graph.value(node, DCAT.downloadURL).rpartition("/")[2]]
        assert graph.value(node, DCAT.byteSize).value == len(content)
        stated = graph.value(graph.value(node, SPDX.checksum), SPDX.checksumValue)
        assert str(stated) == hashlib.sha256(content).hexdigest()


def test_two_runs_give_the_same_bytes(example):
    save("blank.ttl", GOOD, ":a :b [ :c [ :d 1 ] ], [ :e 2 ] .")
    for folder in "ab":
        command = ["publish", "gold.ttl", "blank.ttl", "--to", folder, "--gzip", "--nquads"]
        subprocess.run([sys.executable, "-m", "nifcat", *command], check=True, capture_output=True)
    assert contents("a") == contents("b")


def test_pynif_reads_every_mentions_link(example):
    nifcat.publish("gold.ttl", to="site")
    contexts = NIFCollection.loads(Path("site/gold.ttl").read_text("utf-8")).contexts
    found = {
        (c.mention, p.beginIndex, p.endIndex): p.taIdentRef for c in contexts for p in c.phrases
    }
    for document in nifcat.read("gold.ttl").documents:
        for span, annotations in document.mentions().items():
            assert found[document.text, *span] in [a.link for a in annotations]


def test_provenance_names_sources_and_repairs_and_no_licence_is_invented(here):
    source = save("gold.ttl", FIXTURES["undeclared-prefix"][1])
    run("publish", here / source, "--to", "site")
    graph = void()
    checksum = graph.value(graph.value(GOLD, PROV.wasDerivedFrom), SPDX.checksum)
    assert (
        str(graph.value(checksum, SPDX.checksumValue))
        == hashlib.sha256(Path(source).read_bytes()).hexdigest()
    )
    assert [str(r) for r in graph.objects(None, NIFCAT.repair)] == ["1 undeclared prefix supplied"]
    assert (None, DCTERMS.license, None) not in graph
    assert str(here).encode() not in b"".join(contents("site").values())


def test_options_override_the_metadata_file(example):
    run("publish", "gold.ttl", "--to", "site", "--metadata", "metadata.toml", "--title", 'A "b"')
    assert (
        str(void().value(rdflib.URIRef("https://example.org/nifcat/gold"), DCTERMS.title))
        == 'A "b": gold'
    )
    Path("bad.toml").write_text('titel = "x"')
    assert (
        "titel"
        in run("publish", "gold.ttl", "--to", "x", "--metadata", "bad.toml", status=2).stderr
    )


def test_violations_are_refused_unless_forced_and_then_recorded(here):
    save("gold.ttl", FIXTURES["several-categories"][1])
    assert "several-categories" in run("publish", "gold.ttl", "--to", "site", status=1).stderr
    assert not Path("site").exists()
    run("publish", "gold.ttl", "--to", "site", "--force")
    assert void().value(GOLD, NIFCAT.violations).value == 1
    assert "1 violation of several-categories: An" in Path("site/index.html").read_text()


def test_publishing_again_replaces_only_nifcats_own_files(example):
    nifcat.publish("gold.ttl", *SYSTEMS, to="site")
    Path("site/notes.txt").write_text("mine")
    nifcat.publish("gold.ttl", to="site", remove=["Namely"])
    assert {"notes.txt", "Namely.ttl"} & set(contents("site")) == {"notes.txt"}
    Path("site/index.html").write_text("edited")
    before = contents("site")
    assert "index.html" in run("publish", "gold.ttl", *SYSTEMS, "--to", "site", status=2).stderr
    assert contents("site") == before
    assert "is an input" in run("publish", "gold.ttl", "--to", ".", status=2).stderr


@pytest.mark.parametrize("name", ["../../out", "/out", "..", "a> <b"])
def test_a_name_cannot_leave_the_folder(example, name):
    before = set(example.rglob("*"))
    nifcat.publish(f"{name}=gold.ttl", to="deep/er/site")
    new = {path for path in set(example.rglob("*")) - before if path.is_file()}
    assert all(path.is_relative_to(example / "deep/er/site") for path in new)
    assert len([path for path in new if path.name == "annotations.csv"]) == 1


def test_scores_are_a_data_cube_that_can_be_published(example):
    Path("scores.ttl").write_text(
        run("evaluate", "gold.ttl", *SYSTEMS, "--format", "turtle").stdout
    )
    run("publish", "gold.ttl", "scores.ttl", "--to", "site")
    cube = rdflib.Graph().parse("site/scores.ttl")
    observations = list(cube.subjects(rdflib.RDF.type, QB.Observation))
    assert len(observations) == 2 * (24 + 3)
    for observation in observations:
        components = list(cube.objects(observation, QB.dataSet / QB.structure / QB.component))
        assert all(
            cube.value(observation, cube.value(c, QB.dimension | QB.measure)) is not None
            for c in components
        )
    overall = {
        cube.value(o, NIFCAT.correct).value for o in cube.subjects(NIFCAT.category, NIFCAT.All)
    }
    assert overall == {
        s.correct for s in nifcat.evaluate("gold.ttl", *SYSTEMS).scores if s.category == "All"
    }


def test_the_pages_in_a_browser(example, page):
    about = nifcat.Publication(title=MARKUP, creator="javascript:alert(1)")
    nifcat.publish("gold.ttl", to="site", publication=about)
    page.goto((example / "site/index.html").as_uri())
    assert page.inner_text("h1") == MARKUP
    assert all(
        (example / "site" / a.get_attribute("href")).exists() for a in page.locator("a").all()
    )
    page.click("text=The vocabulary")
    assert "stands for a more specific one" in page.inner_text("#MetonymicReference")


def test_publishing_one_set_keeps_the_others_and_the_metadata(example):
    Path("scores.ttl").write_text(
        run("evaluate", "gold.ttl", *SYSTEMS, "--format", "turtle").stdout
    )
    save("my draft.ttl", FIXTURES["several-categories"][1], FIXTURES["undeclared-prefix"][1])
    sets = ["gold.ttl", *SYSTEMS, "my draft.ttl", "scores.ttl"]
    run("publish", *sets, "--to", "site", "--metadata", "metadata.toml", "--gzip", "--force")
    whole = contents("site")
    run("publish", "gold.ttl", "--to", "site")
    assert contents("site") == whole
    run("publish", "--remove", "my draft", "--to", "site", "--title", "Fewer")
    assert {"my-draft.ttl", "my-draft.ttl.gz"} < whole.keys() - contents("site").keys()
    assert not Path("site/my draft").exists()
    assert "my draft" not in Path("site/index.html").read_text()
    titles = {str(title) for title in void().objects(None, DCTERMS.title)}
    assert {"Fewer", "Fewer: Namely"} < titles


def test_a_site_without_a_base_can_be_emptied_and_filled_again(example):
    nifcat.publish("gold.ttl", SYSTEMS[0], to="site", publication=nifcat.Publication(creator="A"))
    whole = contents("site")
    nifcat.publish(SYSTEMS[0], to="site")
    assert contents("site")["gold.ttl"] == whole["gold.ttl"]
    nifcat.publish(to="site", remove=["gold", "Namely"])
    nifcat.publish("gold.ttl", SYSTEMS[0], to="site")
    assert contents("site") == whole


def test_a_site_of_format_version_1_takes_a_new_set(example):
    shutil.copytree(ROOT / "tests/released/1/site", "site")
    before = contents("site")
    run("publish", f"third={SYSTEMS[0]}", "--to", "site")
    assert all(contents("site")[name] == before[name] for name in ("gold.ttl", "Namely.nq"))
    assert len(list(void().objects(None, DCAT.dataset))) == 4
    assert "The nifcat example" in Path("site/index.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--remove", "nothing"], "It has gold, Namely"),
        (["gold.ttl", "--remove", "gold"], "both published and removed"),
        (["gold.ttl", "--base", "https://example.org/else/"], "with another base"),
        (["gold.ttl", "--license", "CC0-1.0"], "Namely with another license"),
        (["gold.ttl", "--creator", "A library"], "Namely with another creator"),
        (["namely=gold.ttl"], "needs the name namely"),
        (["doc=gold.ttl"], "needs the name doc"),
        (["index.html=gold.ttl"], "needs the name index.html"),
        (["gold.ttl", "--system", "nothing"], "no set is called nothing"),
    ],
)
def test_an_update_that_would_harm_the_site_changes_nothing(example, arguments, message):
    nifcat.publish("gold.ttl", SYSTEMS[0], to="site")
    before = contents("site")
    assert message in run("publish", *arguments, "--to", "site", status=2).stderr
    assert contents("site") == before


def test_an_edited_dump_is_neither_kept_nor_deleted(example):
    nifcat.publish("gold.ttl", SYSTEMS[0], to="site")
    Path("site/Namely.ttl").write_text("# Edited")
    assert "Namely.ttl was edited" in run("publish", "gold.ttl", "--to", "site", status=2).stderr
    assert "still in the folder" in run("publish", "--remove", "Namely", "--to", "site").stderr
    assert Path("site/Namely.ttl").read_text() == "# Edited"


def test_a_folder_of_the_site_that_leads_elsewhere_is_not_written_to(example):
    Path("mine").mkdir()
    Path("site").mkdir()
    Path("site/gold").symlink_to(example / "mine")
    assert "not a plain folder" in run("publish", "gold.ttl", "--to", "site", status=2).stderr
    assert contents("mine") == contents("site") == {}


@pytest.mark.parametrize("is_first_run", [True, False])
@pytest.mark.parametrize("last", ["gold.ttl", "void.ttl", "site/index.html"])
def test_the_next_run_finishes_one_that_was_interrupted(example, monkeypatch, is_first_run, last):
    def replace_and_stop(draft, target):
        draft.rename(target)
        if target.match(last):
            raise KeyboardInterrupt

    if not is_first_run:
        nifcat.publish(f"gold={SYSTEMS[0]}", to="site")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_and_stop)
        nifcat.publish(f"gold={SYSTEMS[1]}", to="site")
    for folder in ("site", "fresh"):
        nifcat.publish("gold.ttl", to=folder)
    assert contents("site") == contents("fresh")


def test_a_publisher_chooses_the_rules(here):
    save("gold.ttl", FIXTURES["several-categories"][1])
    shape = save("shape.ttl", ":none a sh:NodeShape ; sh:targetClass fel:ProperForm ; sh:in () .")
    command = ["publish", "gold.ttl", "--to", "site", "--ignore", "several-categories"]
    assert "violation none" in run(*command, "--shapes", shape, status=1).stderr
    run(*command)


def test_a_folder_is_looked_through_once(example, notices):
    Path("corpus").mkdir()
    Path("gold.ttl").rename("corpus/gold.ttl")
    Path("corpus/notes.txt").touch()
    nifcat.publish("corpus", to="site")
    assert notices.text.count("did not read notes.txt") == 1
