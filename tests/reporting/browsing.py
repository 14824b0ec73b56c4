"""Opening a report, and reading what it shows."""

import csv
from pathlib import Path
from urllib.parse import urlencode


def visit(page, path="report.html", **state):
    page.goto("about:blank")
    page.goto(f"{Path(path).resolve().as_uri()}#{urlencode(state)}")
    page.wait_for_selector("nav a")


def download(page, name):
    """The rows of the file that a download button gives."""
    with page.expect_download() as started:
        page.click(f"text=Download {name}.csv")
    with Path(started.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_count(page):
    return int(page.inner_text("#count").split()[0].replace(",", ""))


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def is_in_sight(locator):
    return locator.evaluate(
        """node => {
            const box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.x + 3, box.y + box.height / 2));
        }"""
    )
