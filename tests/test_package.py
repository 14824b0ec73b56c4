import doctest
import os
import pickle
import re
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

import nifcat
from nifcat.cli import main
from tests.support.basics import ROOT, run, save
from tests.validation.rule_fixtures import FIXTURES

LAYERS = """runtime rdf corpus formats sparql entities pages scoring diffing validation annotation
linking querying publishing reporting datasets cli __main__ __init__"""


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_the_demo_runs_from_a_wheel_in_any_folder(here):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", here, cwd=ROOT)
    zipfile.ZipFile(next(here.glob("*.whl"))).extractall("site")
    environment = os.environ | {"PYTHONPATH": str(here / "site")}
    home = python("-c", "import nifcat.runtime.resources as r; print(r.ONTOLOGY)", env=environment)
    assert home.startswith(str(here))
    assert "EndToEnd" in python("-m", "nifcat", "demo", env=environment)


def test_the_demo_can_run_twice_but_keeps_edited_files(here):
    run("demo", "d")
    assert "$ nifcat evaluate" in run("demo", "d").stdout
    Path("d/gold.ttl").write_text("mine")
    run("demo", "d", status=2)
    assert Path("d/gold.ttl").read_text() == "mine"


def test_help_loads_no_heavy_library():
    loaded = python("-c", "import sys, nifcat.cli; print(*sys.modules)").split()
    assert not {"rdflib", "numpy", "pyoxigraph", "requests", "rich"} & set(loaded)


def test_every_public_name_loads_and_is_documented():
    manual = (ROOT / "docs/python.md").read_text()
    for name in nifcat.__all__:
        assert getattr(nifcat, name).__doc__, name
        assert f"`{name}" in manual, name


WITHOUT_UNIX = """
import os, sys
sys.modules["resource"] = None
del os.fork, os.register_at_fork, os.sched_getaffinity
from nifcat import *
import nifcat.cli
from nifcat.runtime.parallel import map_in_two_processes

with allow_speedups():
    assert map_in_two_processes(abs, [-1, -2], [1, 1]) == [1, 2]
    assert validate("gold.ttl").conforms
try:
    serve("gold.ttl", port=0)
except NifcatError as error:
    print(error)
"""


def test_every_public_name_loads_without_fork_and_resource(example):
    assert "needs Linux or macOS" in python("-c", WITHOUT_UNIX, timeout=60)


def test_errors_can_be_pickled(here):
    with pytest.raises(nifcat.InputError) as missing:
        nifcat.read("missing.ttl")
    with pytest.raises(nifcat.InvalidDataError) as invalid:
        nifcat.publish(save("gold.ttl", FIXTURES["several-categories"][1]), to="site")
    for error in (missing.value, invalid.value, nifcat.SettingError("wrong")):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


@pytest.mark.parametrize("query", ["mentions", "ASK {}", "CONSTRUCT WHERE { ?s nif:anchorOf ?o }"])
def test_answers_can_be_pickled(example, query):
    answer = nifcat.query(query, "gold.ttl")
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_every_command_is_documented():
    readme = (ROOT / "README.md").read_text()
    assert [name for name in main.commands if f"`nifcat {name}" not in readme] == []


def test_docstring_examples():
    files = [file for file in (ROOT / "nifcat").rglob("*.py") if ">>>" in file.read_text("utf-8")]
    assert files
    for file in files:
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        results = doctest.testmod(import_module(name))
        assert results.attempted and not results.failed, name


def test_the_test_oracles_are_never_imported():
    for file in (ROOT / "nifcat").rglob("*.py"):
        assert not re.search(r"^\s*(from|import) (scipy|nltk)", file.read_text("utf-8"), re.M), file


def test_imports_point_one_way():
    layers = LAYERS.split()
    package = ROOT / "nifcat"
    for file in package.rglob("*.py"):
        own = layers.index(file.relative_to(package).parts[0].removesuffix(".py"))
        for used in re.findall(r"^\s*from nifcat\.(\w+)", file.read_text("utf-8"), re.M):
            assert layers.index(used) <= own, f"{file} imports {used}"
