import re
import runpy
import shlex
from glob import glob

import pytest
import requests

import nifcat
from tests.support.basics import ROOT, SYSTEMS, needs, run, run_json
from tests.support.servers import PROGRAMS, triplestore

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def test_generated_files_are_current(here):
    runpy.run_path(ROOT / "docs/generate.py")["generate"](here)
    files = [file for file in here.rglob("*") if file.is_file()]
    assert files
    for file in files:
        name = file.relative_to(here)
        assert (ROOT / name).read_bytes() == file.read_bytes(), f"run docs/generate.py for {name}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_the_commands_of_a_page_run_in_the_examples_folder(example, page, request):
    """A `console` block is run, and any output that it shows must appear."""
    for block in blocks(page, "console"):
        if "nifcat categorize" in block:
            request.getfixturevalue("encoder")
        for command, shown in re.findall(
            r"^\$ nifcat ((?:.*\\\n)*.*)\n((?:[^$].*\n|\n)*)", block, re.M
        ):
            words = shlex.split(command.replace("\\\n", " "), comments=True)
            arguments = [name for word in words for name in sorted(glob(word)) or [word]]  # noqa: PTH207
            output = run(*arguments).output
            assert [line for line in shown.splitlines() if line.strip(" …") not in output] == []


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_of_a_page_runs(example, page):
    exec("".join(blocks(page, "python")), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_queries_give_their_rows_to_any_client_of_the_readmes_store(example):
    needs(PROGRAMS["oxigraph"], "oxigraph is not installed")
    pages = "".join(page.read_text("utf-8") for page in PAGES)
    options = re.findall(r"^oxigraph serve .*:7878(.*)", pages, re.M)[0].split()
    queries = re.findall(r"^\$ nifcat query '(.*)'", pages, re.M)
    with triplestore("oxigraph", *options) as url:
        nifcat.publish("gold.ttl", *SYSTEMS, endpoint=url)
        for query in [*queries, *nifcat.named_queries()]:
            pasted = {"query": run("query", query, "--show").stdout}
            rows = requests.post(url, pasted).json()["results"]["bindings"]
            expected = run_json("query", query, "gold.ttl", *SYSTEMS)["results"]["bindings"]
            assert len(rows) == len(expected) > 0, query
