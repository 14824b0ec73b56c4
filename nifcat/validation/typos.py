"""Guessing what a misspelt category or NIF term was meant to be."""

from difflib import get_close_matches

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf import namespaces as ns
from nifcat.rdf.turtle import shorten
from nifcat.validation.findings import UnplacedFinding

_USUAL_TERMS = [ns.TEXT, ns.ANCHOR, ns.BEGIN, ns.END, ns.CONTEXT, ns.BROADER, ns.UNIT, ns.SENTENCE]
_USUAL_TERMS += [ns.LINK, ns.CLASS, ns.CONFIDENCE, ns.expand_term("nif:Phrase")]
_BY_LOWER_CASE = {name.lower(): name for name in map(shorten, _USUAL_TERMS)}


def add_guess(finding: UnplacedFinding, vocabulary: Vocabulary) -> str:
    """The finding's message, followed by "Did you mean …?" if there is a good guess."""
    guess = None
    if finding.rule == "unknown-category" and finding.value:
        guess = vocabulary.nearest(finding.value)
    elif finding.rule == "unknown-nif-term":
        written = shorten(f"<{finding.value}>").lower()
        if close := get_close_matches(written, _BY_LOWER_CASE, n=1, cutoff=0.85):
            guess = _BY_LOWER_CASE[close[0]]
    return f"{finding.message} Did you mean {guess}?" if guess else finding.message
