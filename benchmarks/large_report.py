"""A report on 30 systems and 20 benchmarks: how long it takes to write, to open and to answer."""

import random
import shutil
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

import nifcat
from benchmarks.harness import NIFCAT, heading, process, row
from tests.support.corpora import generate

# Each is a thing to do in the browser, and what to click for it.
STEPS = {
    "Open a benchmark's categories": "#benchmarks .cell >> nth=45",
    "Choose a cell": "#heat .cell >> nth=200",
    "List all outcomes": 'a[href="#view=outcomes"]',
    "Filter them to the errors": 'a[href="#view=outcomes&outcome=errors"]',
    "Group them by confusion": 'a[href="#view=outcomes&group=confusion"]',
    "Open the pooled categories": 'a[href="#view=categories"]',
    "Compare two systems": 'a[href="#view=compare"]',
    "Open a mention's document": ".place >> nth=0",
}
ADD_LINKS = """addresses => document.querySelector("footer").append(...addresses.map(
    href => Object.assign(document.createElement("a"), { href, textContent: "step " })))"""
TIME_CLICK = """link => new Promise(done => {
    const start = performance.now();
    const afterPainting = () => setTimeout(() => done(performance.now() - start));
    const finish = () => requestAnimationFrame(afterPainting);
    addEventListener("hashchange", finish, { once: true });
    link.click();
})"""


def save_sets(benchmarks=20, systems=30, annotations=1000):
    """Each system drops a fifth of the answers, and gives a tenth a link of its own."""
    rng = random.Random(2027)
    for number in range(benchmarks):
        gold, answers = generate(annotations, seed=number)
        for document in (*gold.documents, *answers.documents):
            document.iri += f"-{number}"
        nifcat.write(gold, f"many/gold/{number}.jsonl")
        links = [annotation.link for annotation in gold.annotations()]
        for system in range(systems):
            own = answers.copy()
            for document in own.documents:
                document.annotations = [
                    replace(answer, link=rng.choice(links)) if rng.random() < 0.1 else answer
                    for answer in document.annotations
                    if rng.random() < 0.8
                ]
            nifcat.write(own, f"many/systems/system-{system}/{number}.jsonl")
    return "many/gold", *sorted(Path("many/systems").iterdir())


def large_report():
    path = Path("large.html").resolve()
    writing = process(*NIFCAT, "report", *save_sets(), "-o", path, patience=900)
    heading("30 systems, 20 benchmarks", "Result")
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    row("Write the report", f"{writing}, {writing.megabytes / 1000:.2f} GB of memory, {size}")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("#benchmarks")
        row("Open it", f"{time.perf_counter() - start:.2f} s")
        addresses = [target.split('"')[1] for target in STEPS.values() if "href" in target]
        page.evaluate(ADD_LINKS, addresses)
        for step, target in STEPS.items():
            row(step, f"{page.locator(target).last.evaluate(TIME_CLICK):.0f} ms")


SECTIONS = [large_report]
