"""Limits, and a machine that does not play along. Each command runs as a process of its own."""

import gzip
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import nifcat
from nifcat.formats import source
from tests.support.basics import HEADER, SYSTEMS, context, mention, save
from tests.support.corpora import generate, write_plain_nif

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
COMMAND = [sys.executable, "-m", "nifcat"]
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e/">'
ENTITIES = "".join(f'<!ENTITY a{n} "{f"&a{n - 1};" * 10}">' for n in range(1, 11))


def capped(*arguments, limits=(), **options):
    def cap():
        for kind, limit in [(resource.RLIMIT_DATA, 2**31), (resource.RLIMIT_CPU, 40), *limits]:
            resource.setrlimit(kind, (limit, limit))

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    done = subprocess.run([*COMMAND, *arguments], text=True, preexec_fn=cap, **streams | options)
    assert "Traceback" not in done.stderr
    return done


PAST_A_LIMIT = {
    "terms.ttl": lambda: HEADER + ":a :b " + "<<( :a :b " * 100_000 + ":c" + " )>>" * 100_000 + ".",
    "contexts.jsonld": lambda: (
        '{"@context":' + '{"a":{"@context":' * 20_000 + "{}" + "}}" * 20_000 + "}"
    ),
    "objects.jsonld": lambda: '{"http://e/a":' * 300 + "1" + "}" * 300,
    "elements.rdf": lambda: RDF + "<e:a><e:b>" * 100_000,
    "entities.rdf": lambda: f'<!DOCTYPE r [<!ENTITY a0 "aaaa">{ENTITIES}]>{RDF}&a10;</rdf:RDF>',
    "string.ttl": lambda: HEADER + ':a :b "' + "x" * 20_000_000 + '" .',
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap(here, name):
    Path(name).write_text(PAST_A_LIMIT[name]())
    done = capped("stats", name)
    assert (done.returncode, "past nifcat's limit" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["a.ttl.gz", "a.csv.gz"])
def test_a_file_that_unpacks_too_far_is_refused(here, name):
    Path(name).write_bytes(gzip.compress((b" " * 999 + b"\n") * 10_000) * 1000)
    assert "unpacks to over" in capped("stats", name).stderr


def test_a_line_past_the_limit_is_refused(example, monkeypatch):
    monkeypatch.setattr(source, "LONGEST_LINE", 100)
    Path("same.tsv").write_text("a\tb\n" + "x" * 200)
    with pytest.raises(nifcat.InputError, match=r"same.tsv:2: this line has over"):
        nifcat.evaluate("gold.ttl", *SYSTEMS, settings=nifcat.Settings(same_as=["same.tsv"]))


def test_one_mention_over_a_whole_book_is_checked_and_a_pile_of_them_is_refused(here):
    gold, _ = generate(5000, per_document=5000)
    (book,) = gold.documents
    book.annotations.append(nifcat.Annotation(0, len(book.text) - 2, book.annotations[0].link))
    done = capped("validate", write_plain_nif(gold, "book.ttl"))
    assert "overlap-category (4," in done.stdout
    save("pile.ttl", context("x" * 3000), *(mention(n, 3000, None) for n in range(1100)))
    assert "mentions overlap here" in capped("validate", "pile.ttl").stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "gold.ttl", "-o", "out/old.ttl"],
        ["convert", "gold.ttl", "-o", "out/new.rdf"],
        ["convert", "gold.ttl", "-o", "out/new.xlsx"],
        ["publish", "gold.ttl", "--to", "out"],
        ["evaluate", "gold.ttl", *SYSTEMS, "--errors", "out/errors.csv"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_a_disk_that_fills_up_leaves_nothing_half_written(example, arguments):
    Path("out").mkdir()
    Path("out/old.ttl").write_text("old")
    done = capped(*arguments, limits=[(resource.RLIMIT_FSIZE, 5000)])
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert {file.name: file.read_text() for file in Path("out").iterdir()} == {"old.ttl": "old"}


def test_standard_output_that_is_full_or_closed(example):
    with Path("/dev/full").open("w") as full:
        done = capped("stats", "gold.ttl", stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (
        ["stats", "gold.ttl"],
        ["convert", "gold.ttl", "-o", "-", "--to", "ntriples"],
    ):
        done = capped(*arguments, stdout=writer)
        assert (done.returncode, done.stderr) == (2, "")
    os.close(writer)


def test_a_read_only_folder(example):
    corpus, user = nifcat.read("gold.ttl"), os.geteuid()
    nifcat.write(corpus, "loads-the-writer.ttl")
    Path("locked").mkdir(0o555)
    os.seteuid(user or 65534)  # Root may write anywhere.
    try:
        with pytest.raises(nifcat.OutputError, match="Permission denied"):
            nifcat.write(corpus, "locked/out.ttl")
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_while_reading_or_writing_leaves_the_old_file(here, ending):
    write_plain_nif(generate(20_000)[0], "in.ttl")
    Path("out.nt").write_text("old")

    def is_reading(process):
        with suppress(FileNotFoundError):  # A file may be closed while the list is read.
            return any(
                fd.resolve().name == "in.ttl" for fd in Path(f"/proc/{process.pid}/fd").iterdir()
            )

    for moment in (is_reading, lambda _: list(here.glob(".*.part"))):
        arguments = [*COMMAND, "convert", "in.ttl", "-o", "out.nt"]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not moment(process):
                time.sleep(0.01)
            process.send_signal(ending)
            assert process.stderr.read().endswith("Interrupted.\n")
        assert process.returncode == 2
        assert sorted(file.name for file in here.iterdir()) == ["in.ttl", "out.nt"]
        assert Path("out.nt").read_text() == "old"
