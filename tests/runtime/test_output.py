"""Standard output as an output, and what an output may replace."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import SYSTEMS, run

TO_STANDARD_OUTPUT = [sys.executable, "-m", "nifcat", "convert", "gold.ttl", "--to", "ntriples"]
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture
def triples(example):
    nifcat.convert("gold.ttl", "expected.nt")
    return Path("expected.nt").read_bytes()


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_data_and_notices_can_share_a_file(triples, name):
    with Path("both").open("wb") as both:
        subprocess.run([*TO_STANDARD_OUTPUT, "-o", name], stdout=both, stderr=both, check=True)
    assert Path("both").read_bytes() == triples + b"Wrote 50 annotations to standard output.\n"


def test_standard_output_can_be_a_socket(triples):
    ours, theirs = socket.socketpair()
    with ours, subprocess.Popen([*TO_STANDARD_OUTPUT, "-o", "-"], stdout=theirs) as process:
        theirs.close()
        assert ours.makefile("rb").read() == triples
    assert process.returncode == 0


def test_standard_output_is_not_appended_to_an_input(example):
    before = Path("gold.ttl").read_bytes()
    with Path("gold.ttl").open("ab") as gold:
        assert subprocess.run([*TO_STANDARD_OUTPUT, "-o", "-"], stdout=gold).returncode == 2
    assert Path("gold.ttl").read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_gives_one_message(example):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*TO_STANDARD_OUTPUT, "-o", "-"], stdout=full, stderr=subprocess.PIPE, env=BUFFERED
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_a_report_can_go_to_standard_output(example):
    assert run("report", "gold.ttl", *SYSTEMS, "-o", "-").stdout.startswith("<!doctype html>")
    assert not Path("-").exists()


def write_sets(*paths):
    """Different annotations of the same documents, as a wildcard would list them."""
    for path, source in zip(paths, ["gold.ttl", *SYSTEMS], strict=False):
        nifcat.convert(source, path)
    return paths


def assert_refused(first, *arguments, message):
    before = Path(first).read_bytes()
    assert message in run(*arguments, status=2).stderr
    assert Path(first).read_bytes() == before


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_an_error_list_replaces_only_an_error_list(example, suffix):
    files = write_sets(f"S/a.{suffix}", f"S/b.{suffix}")
    assert_refused(files[0], "evaluate", "gold.ttl", "--errors", *files, message="not an error")
    errors = Path(f"errors.{suffix}")
    errors.touch()
    run("evaluate", "gold.ttl", SYSTEMS[0], "--errors", errors)
    run("evaluate", "gold.ttl", SYSTEMS[1], "--errors", errors)
    assert "Linkmore" in errors.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_a_report_and_its_figures_replace_only_their_own_kind(example, suffix):
    assert_refused(SYSTEMS[0], "report", "gold.ttl", "-o", *SYSTEMS, message="not a report")
    assert_refused(SYSTEMS[0], "report", "gold.ttl", "--plots", *SYSTEMS, message="cannot write")
    command = ["report", "gold.ttl", "--plots", "plots", "--plot-format", suffix]
    run(*command, SYSTEMS[0])
    run(*command, SYSTEMS[1])
    figure = f"plots/comparison.{suffix}"
    nifcat.convert("gold.ttl", figure, "rdfxml")
    assert_refused(figure, *command, SYSTEMS[0], message="not a figure")


@pytest.mark.parametrize(
    "files",
    [
        ("A/a.csv", "A/b.csv", "A/c.csv"),
        ("A/a.jsonl", "A/b.ttl", "A/c.csv"),
        ("A/ana.csv", "A/Bo.csv", "A/cy.csv"),
        ("A/Éva.csv", "A/flo.csv", "A/gil.csv"),
        ("ana/ana.csv", "bo/bo.csv", "cy/cy.csv"),
    ],
    ids=lambda files: files[0],
)
def test_a_merge_never_replaces_the_first_match_of_a_wildcard(example, files):
    assert_refused(files[0], "merge", "-o", *write_sets(*files), message="wildcard")


@pytest.mark.parametrize("command", ["convert", "categorize", "link --with silent:find"])
def test_no_other_command_replaces_the_first_match_either(example, request, command):
    if command == "categorize":
        request.getfixturevalue("encoder")
    Path("silent.py").write_text("def find(text): return []")
    files = write_sets("A/a.csv", "A/b.csv")
    assert_refused(files[0], *command.split(), "--output", *files, message="wildcard")


def test_a_result_can_be_written_again_and_replaced_on_purpose(example):
    files = write_sets("A/b.csv", "A/c.csv", "A/d.csv")
    for _ in range(2):
        run("merge", "-o", "A/all.csv", *files)
    of_three = Path("A/all.csv").read_bytes()
    run("merge", *files[1:], "-o", "A/all.csv")
    assert Path("A/all.csv").read_bytes() != of_three
    for output in ("merged.csv", "A/merged.csv"):
        run("merge", "-o", output, *files[1:])
        run("merge", "-o", output, *files)
        assert Path(output).read_bytes() == of_three
