import shutil
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import run, run_json
from tests.validation.test_mistakes import MISTAKES

LIST = Path("nifcat-accepted.txt")


@pytest.fixture(autouse=True)
def sheet(here):
    """It has one warning, on "planet,", and one note."""
    shutil.copy(MISTAKES / "trailing-comma.csv", "in.csv")


def list_rules(*arguments):
    return [finding["rule"] for finding in run_json("validate", *arguments)["findings"]]


def test_an_accepted_warning_stays_quiet_and_fails_nothing():
    warning = run_json("validate", "in.csv", "--strict", status=1)["findings"][0]
    assert f"[{warning['id']}]" in run("validate", "in.csv").stdout
    assert "Added 1 finding" in run("validate", "in.csv", "--accept", warning["id"]).stderr
    assert list_rules("in.csv", "--strict") == ["name-left-unlinked"]
    assert "Not shown: 1 accepted finding" in run("validate", "in.csv").stdout
    assert warning["message"] in LIST.read_text("utf-8")


def test_it_outlasts_new_rows_a_new_name_and_another_format():
    run("validate", "in.csv", "--accept", "span-punctuation", "--accept", "name-left-unlinked")
    header, *rows = Path("in.csv").read_text("utf-8").splitlines()
    added = "d0,0,6,Lisbon,Lisbon,Full name,Singular noun,No overlap,Direct,Lisbon"
    Path("next.csv").write_text("\n".join([header, added, *rows]), "utf-8")
    run("convert", "next.csv", "-o", "next.ttl")
    assert list_rules("next.csv") == list_rules("next.ttl") == []


def test_accepting_a_rule_does_not_cover_its_later_findings():
    run("validate", "in.csv", "--accept", "name-left-unlinked")
    assert list_rules(MISTAKES / "missed-repeat.csv") == ["name-left-unlinked"]


def test_reasons_in_the_list_are_kept():
    run("validate", "in.csv", "--accept", "span-punctuation")
    LIST.write_text(LIST.read_text("utf-8").rstrip() + " # As printed.", "utf-8-sig")
    run("validate", "in.csv", "--accept", "name-left-unlinked")
    assert "# As printed.\n" in LIST.read_text("utf-8")
    assert list_rules("in.csv") == []


def test_mistakes_in_accepting_change_nothing():
    wrong = MISTAKES / "wrong-overlap.csv"
    assert (
        "is a violation" in run("validate", wrong, "--accept", "overlap-category", status=2).stderr
    )
    assert "no finding" in run("validate", "in.csv", "--accept", "0123456789", status=2).stderr
    assert "typo.txt" in run("validate", "in.csv", "--accepted", "typo.txt", status=2).stderr
    before = Path("in.csv").read_bytes()
    run("validate", "in.csv", "--accepted", "in.csv", "--accept", "span-punctuation", status=2)
    assert Path("in.csv").read_bytes() == before and not LIST.exists()


def test_a_violation_in_the_list_still_fails():
    wrong = MISTAKES / "wrong-overlap.csv"
    LIST.write_text("\n".join(finding.id for finding in nifcat.validate(wrong).findings))
    run("validate", wrong, status=1)


def test_the_library_reads_only_the_list_that_it_is_given():
    rest = nifcat.accept(nifcat.validate("in.csv"), ["span-punctuation"], LIST)
    assert len(nifcat.validate("in.csv").findings) == 2
    assert nifcat.validate("in.csv", checks=nifcat.Checks(accepted=LIST)) == rest


def test_two_findings_in_one_short_text_have_two_ids():
    rows = [
        {"text": "In Bern, Rome, Oslo", "mention": w, "link": w[:-1]} for w in ("Bern,", "Rome,")
    ]
    findings = nifcat.validate(nifcat.from_rows("in", rows)).findings
    assert len({finding.id for finding in findings}) == len(findings) == 3
