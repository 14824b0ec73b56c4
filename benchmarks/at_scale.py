"""Every feature on corpora of growing size, against the floor of only parsing their files."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.harness import (
    DATA,
    GOLD,
    HERE,
    NIFCAT,
    PEER,
    SYSTEMS,
    api,
    call,
    heading,
    process,
    row,
)
from tests.support.servers import free_port, running

# Each job's command line, and the same through the Python API.
JOBS = {
    "stats": ("stats {gold}", "stats(gold)"),
    "validate": ("validate {gold}", "validate(gold)"),
    "convert": ("convert {gold} -o out.ttl", "convert(gold, 'out.ttl')"),
    "evaluate": ("evaluate {gold} {system}", "evaluate(gold, system)"),
    "convert to xlsx": ("convert {gold} -o out.xlsx", "convert(gold, 'out.xlsx')"),
    "report": ("report {gold} {system}", "report(gold, system, output='report.html')"),
    "publish --to": ("publish {gold} --to site --force", "publish(gold, to='site', force=True)"),
    "query scores": ("query scores {gold} {system}", "query('scores', gold, system)"),
    "merge": ("merge {gold} {system} -o out.ttl", "write(merge(gold, system).corpus, 'out.ttl')"),
}
CORE = list(JOBS)[:4]


def generated(annotations, per_document=25):
    """Made by another process, so that this one stays small. The seed is used nowhere else."""
    folder = Path(f"{annotations}-{per_document}")
    if not folder.exists():
        subprocess.run(
            [
                sys.executable,
                HERE.parent / "tests/support/corpora.py",
                folder,
                str(annotations),
                str(per_document),
            ],
            check=True,
        )
    return folder / "gold.ttl", folder / "system.ttl"


def command(job, gold, system):
    words = [word.format(gold=gold, system=system) for word in JOBS[job][0].split()]
    return process(*NIFCAT, *words, statuses=(0, 1), patience=900)


def features():
    corpora = {
        "Paper": (GOLD, SYSTEMS[-1]),
        "5,000": generated(5000),
        "50,000": generated(50_000),
        "Book of 2,000": generated(2000, 2000),
        "Book of 20,000": generated(20_000, 20_000),
    }
    heading("Seconds: command / API", *corpora, "Growth, documents", "Growth, book")
    for job, (_, statement) in JOBS.items():
        times = [
            (command(job, *sets).seconds, api(statement, *sets).seconds)
            for sets in corpora.values()
        ]
        growth = (f"{times[n + 1][0] / times[n][0]:.1f}×" for n in (1, 3))
        row(f"`{job}`", *(f"{ours:.2f} / {inside:.2f}" for ours, inside in times), *growth)
    floors = (process(*PEER, "parse", *sets).seconds for sets in list(corpora.values())[1:])
    row("Parsing both sets", "", *(f"{seconds:.2f}" for seconds in floors), "", "")


def million():
    sizes = generated(100_000), generated(1_000_000)
    floors = [[process(*PEER, "parse", file).seconds for file in sets] for sets in sizes]
    heading("Command", "100,000", "× floor", "1,000,000", "× floor", "Growth", "Peak memory")
    for job in CORE:
        times = [command(job, *sets) for sets in sizes]
        cells = []
        for timing, (gold, system) in zip(times, floors, strict=True):
            cells += [timing, f"{timing.seconds / (gold + system * (job == 'evaluate')):.1f}"]
        row(
            f"`{job}`",
            *cells,
            f"{times[1].seconds / times[0].seconds:.1f}×",
            f"{times[1].megabytes / 1000:.2f} GB",
        )


def others():
    heading("Job", "Result")
    for name in ("elevant", "hipe"):
        folder = DATA / "benchmarks" / name
        sets = [folder / "gold", *sorted(folder.glob("systems/*"))]
        timing = process(*NIFCAT, "evaluate", *sets, "--by", "corpus")
        row(f"`evaluate --by corpus` on all of `benchmarks/{name}`", timing)
    bare = process(sys.executable, "-c", "pass").seconds
    row(
        "`nifcat --help`, beyond a bare Python start",
        f"{process(*NIFCAT, '--help').seconds - bare:.3f} s",
    )
    with Path("same.tsv").open("w") as mapping:
        mapping.writelines(f"Q{n}\tArticle_{n}\n" for n in range(10_000_000))
    joined = process(*NIFCAT, "evaluate", GOLD, SYSTEMS[-1], "--same-as", "same.tsv", patience=900)
    row("`--same-as` with 10,000,000 rows", f"{joined}, {joined.megabytes / 1000:.2f} GB")
    port = free_port()
    url = f"http://127.0.0.1:{port}/sparql"
    with (
        running([*NIFCAT, "serve", GOLD, "--port", str(port)], url),
        ThreadPoolExecutor(32) as pool,
    ):
        query = {"query": "SELECT (COUNT(*) AS ?n) { ?a a fel:ProperForm }"}
        served = call(lambda: list(pool.map(lambda _: requests.get(url, query).json(), range(320))))
    row(
        "`serve`, 32 clients, the paper's gold standard",
        f"{320 / served.seconds:.0f} queries a second",
    )


SECTIONS = [features, million, others]
