"""For each rule, statements that pass it and statements that break it."""

from tests.support.basics import WIKI, context, mention

TEXT = context("Lisbon and Porto")
FOUR = "fel:FullProperForm, fel:SingularNounPhrasePoS, fel:NoOverlap, fel:DirectReference"


def lisbon(more="", link="wiki:Lisbon", categories=FOUR, name=None):
    classes = f"; a {categories} " if categories else ""
    return mention(0, 6, "Lisbon", link, name, more=classes + more)


def unit(link, categories=FOUR):
    return f"; nif:annotationUnit [ itsrdf:taIdentRef {link} ; a {categories} ]"


def sentence(begin):
    return context("and Porto", ":s", f"; nif:broaderContext :doc ; nif:beginIndex {begin}")


def nested(inner):
    outer = mention(0, 10, "Lisbon and", more="; a " + FOUR.replace("NoOverlap", "MaximalOverlap"))
    return TEXT + outer + lisbon(categories=FOUR.replace("NoOverlap", inner))


def part(parent=":whole", end=6):
    """The label "Lisbon and" as `:whole`, and a label that is a part of `parent`."""
    whole = mention(0, 10, "Lisbon and", name=":whole", more=f"; a {FOUR}")
    stated = f"; a {FOUR} ; nifcat:partOf {parent}"
    return TEXT + whole + mention(0, end, None, "wiki:A", name=":part", more=stated)


def twice(link, categories=FOUR):
    """ "Lisbon" twice in one text, where the second has this link, or none."""
    second = mention(11, 17, "Lisbon", link, more=f"; a {categories}") if link else ""
    return context("Lisbon and Lisbon") + lisbon() + second


def alone(words, link, categories=FOUR):
    """A mention of all but the last word of its text."""
    return context(f"{words} here") + mention(0, len(words), words, link, more=f"; a {categories}")


GOOD = TEXT + lisbon()
NUMBER = FOUR.replace("FullProperForm", "NumericTemporalForm")
SHORT = FOUR.replace("Full", "Short")
ANAPHOR = "fel:ProForm, fel:SingularNounPhrasePoS, fel:NoOverlap, fel:AnaphoricReference"
PRONOUN = FOUR.replace("FullProperForm", "ProForm")

FIXTURES = {
    "undeclared-prefix": (GOOD, GOOD + "wiki:Lisbon mnt:entityType mnt:Place .\n"),
    "malformed-iri": (TEXT + lisbon(link=f"<{WIKI}A%20b>"), TEXT + lisbon(link=f"<{WIKI}A b>")),
    "reused-iri": (GOOD + lisbon(), GOOD + mention(11, 16, "Porto", name=":m0-6")),
    "one-text": (GOOD + TEXT, GOOD + context("Lisbon")),
    "one-context": (GOOD, GOOD + context("Lisbon", ":b") + ":m0-6 nif:referenceContext :b ."),
    "one-anchor": (GOOD, TEXT + lisbon('; nif:anchorOf "Porto"')),
    "one-offset": (
        TEXT + lisbon('; nif:endIndex "6"^^xsd:long'),
        TEXT + lisbon("; nif:endIndex 10"),
    ),
    "missing-context": (TEXT + lisbon(unit("wiki:A")), GOOD + ":x itsrdf:taIdentRef wiki:A ."),
    "missing-offset": (GOOD, GOOD.replace("nif:endIndex 6 ;", "")),
    "context-exists": (GOOD, lisbon()),
    "context-text": (GOOD, ":doc a nif:Context .\n" + lisbon()),
    "offset-integer": (
        TEXT + mention('"0"^^xsd:int', '"6"^^xsd:unsignedByte', "Lisbon", name=":m"),
        TEXT + mention('"0"', "6.5", "Lisbon", name=":m"),
    ),
    "offset-order": (
        GOOD + ":w nif:referenceContext :doc ; nif:beginIndex 3 ; nif:endIndex 3 .",
        TEXT + mention(3, 3, None) + mention(6, 0, None),
    ),
    "offset-in-text": (TEXT + mention(11, 16, None), TEXT + mention(11, 17, None)),
    "anchor-text": (
        context("😀 Porto") + mention(2, 7, "Porto"),
        context("😀 Porto!") + mention(3, 8, "Porto"),
    ),
    "context-length": tuple(
        GOOD + f":doc nif:beginIndex 0 ; nif:endIndex {end} ." for end in (16, 15)
    ),
    "sentence-text": (GOOD + sentence(7), GOOD + sentence(6)),
    "span-whitespace": (GOOD, TEXT + mention(0, 7, "Lisbon ")),
    "span-mid-word": (
        context("里斯本和波尔图") + mention(1, 3, "斯本"),
        context("Évora") + mention(1, 5, "vora"),
    ),
    "iri-offsets": tuple(
        TEXT + lisbon(name=f"<http://example.org/doc#char={n},6>") for n in (0, 10)
    ),
    "unknown-nif-term": (TEXT + lisbon('; nif:lemma "x"'), TEXT + lisbon('; nif:anchorof "x"')),
    "link-is-iri": (TEXT + lisbon(link="[]"), TEXT + lisbon(link='"Lisbon"')),
    "link-well-formed": (GOOD, TEXT + lisbon(link=f"<{WIKI}>, <http:/e.org/a>")),
    "link-mangled": tuple(TEXT + lisbon(link=f"<{WIKI}{t}>") for t in ("São", "SÃ£o")),
    "link-encoded-twice": tuple(
        TEXT + lisbon(link=f"<{WIKI}{t}>") for t in ("100%25_Fun", "S%25C3%25A3o")
    ),
    "duplicate-link": (TEXT + lisbon(unit("wiki:Lisbon")), GOOD + lisbon(name=":twin")),
    "confidence-number": tuple(TEXT + lisbon(f"; itsrdf:taConfidence {c}") for c in (17, '"high"')),
    "degree-range": tuple(TEXT + lisbon(f"; nifcat:degree {degree}") for degree in (1, 1.5)),
    "no-categories": (GOOD, TEXT + lisbon(categories=None)),
    "categories-required": (GOOD, GOOD + mention(11, 16, "Porto")),
    "unknown-category": (
        TEXT
        + lisbon("; a fel:ProperForm ; itsrdf:taClassRef <http://e.org/el#Mnt-Full>, dbo:City"),
        TEXT + lisbon("; itsrdf:taClassRef el:Mnt-Ful"),
    ),
    "several-categories": (
        TEXT + lisbon("; itsrdf:taClassRef el:Mnt-Full"),
        TEXT + lisbon("; itsrdf:taClassRef el:Mnt-Short"),
    ),
    "missing-category": (
        TEXT
        + lisbon(
            unit("wiki:Lisbon", FOUR.replace("fel:NoOverlap,", "")), categories="fel:NoOverlap"
        ),
        TEXT + lisbon(categories="fel:FullProperForm"),
    ),
    "overlap-category": (
        nested("MinimalOverlap") + mention(7, 16, "and Porto", more=f"; a {FOUR}"),
        nested("NoOverlap"),
    ),
    "alternatives-overlap": tuple(
        GOOD + lisbon(link="wiki:A", name=":b", categories=FOUR.replace("NoOverlap", overlap))
        for overlap in ("NoOverlap", "MinimalOverlap")
    ),
    "pro-form-anaphoric": (
        TEXT + lisbon(categories=PRONOUN.replace("Direct", "Anaphoric")),
        TEXT + lisbon(categories=PRONOUN),
    ),
    "one-protocol": (
        GOOD + ":doc nifcat:protocol nifcat:HipeProtocol .",
        GOOD + ":doc nifcat:protocol nifcat:HipeProtocol, nifcat:PaperProtocol .",
    ),
    "unknown-protocol": tuple(
        GOOD + f":doc nifcat:protocol {protocol} ."
        for protocol in ("nifcat:ElevantProtocol", '"elevant"')
    ),
    "true-or-false": (
        TEXT + lisbon("; nifcat:optional true ; nifcat:metonymic false"),
        TEXT + lisbon('; nifcat:optional "perhaps" ; nifcat:metonymic wiki:Porto'),
    ),
    "rank-integer": tuple(TEXT + lisbon(f"; nifcat:rank {rank}") for rank in (2, 1.5)),
    "part-without-parent": (part(), part(":nothing")),
    "part-of-itself": (part(), part() + ":whole nifcat:partOf :part ."),
    "part-outside-parent": (part(end=10), part(end=16)),
    "link-placeholder": tuple(TEXT + lisbon(link=f"<{WIKI}{t}>") for t in ("Todo_Mundo", "%3F")),
    "link-not-article": tuple(
        TEXT + lisbon(link=f"<{WIKI}{title}>") for title in ("Portal:_Lisbon", "Category:Lisbon")
    ),
    "verb-as-name": (
        TEXT + lisbon(categories=FOUR.replace("SingularNounPhrase", "Adjective")),
        TEXT + lisbon("; itsrdf:taClassRef el:PoS-Verb", categories="fel:FullProperForm"),
    ),
    "span-punctuation": (alone(".NET", "wiki:NET"), alone("Lisbon,", "wiki:Lisbon")),
    "span-stray-mark": (alone("Calif.", "wiki:California"), alone("Lisbon.", "wiki:Lisbon")),
    "spans-cross": (
        nested("MinimalOverlap"),
        TEXT + mention(0, 10, "Lisbon and") + mention(7, 16, "and Porto"),
    ),
    "link-missing": (GOOD, GOOD + "dbr:Lisbon a nifcat:MissingPage ."),
    "link-redirect": (
        GOOD + "wiki:Lisboa dbo:wikiPageRedirects wiki:Lisbon .",
        GOOD + "wiki:Lisbon dbo:wikiPageRedirects wiki:Lisboa .",
    ),
    "link-to-section": (GOOD, GOOD + "wiki:Lisbon nifcat:redirectsToSection wiki:Portugal ."),
    "link-disambiguation": tuple(
        TEXT + lisbon(link=f"<{WIKI}Lisbon_({kind})>") for kind in ("film", "disambiguation")
    ),
    "link-language": tuple(
        GOOD
        + mention(7, 10, "and")
        + mention(11, 16, "Porto", f"<https://pt.wikipedia.org/wiki/Porto>{alternative}")
        for alternative in (", wiki:Porto", "")
    ),
    "nil-beside-link": tuple(
        TEXT + lisbon(link=f"wiki:Lisbon, {other}") for other in ("[]", "wiki:NotInLexico")
    ),
    "name-unlike-entity": (
        TEXT + lisbon(link="wd:Q1") + 'wd:Q1 rdfs:label "Capital" ; skos:altLabel "Lisboa" .',
        TEXT + lisbon(link="wd:Q1") + 'wd:Q1 rdfs:label "Capital" .',
    ),
    "name-linked-two-ways": (
        twice("wiki:Government", FOUR.replace("Direct", "Metonymic")),
        twice("wiki:Lisbon_Ohio"),
    ),
    "name-left-unlinked": (twice("dbr:Lisbon"), twice(None)),
    "pro-form-unnamed": (twice("dbr:Lisbon", ANAPHOR), twice("wiki:Porto", ANAPHOR)),
    "full-name-is-short": tuple(alone("Carson", "wiki:Rachel_Carson", c) for c in (SHORT, FOUR)),
    "name-as-number": tuple(alone(words, f"wiki:{words}", NUMBER) for words in ("May", "Paris")),
}
