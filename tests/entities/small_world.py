"""A few made-up pages and items, with one of each thing that a link can turn out to be."""

import csv
from pathlib import Path

PAGES = {
    "Lisbon": {"wikibase_item": "Q1", "wikibase-shortdesc": "Capital of Portugal"},
    "Lisboa": {"to": "Lisbon"},
    "Olisipo": {"to": "Lisboa"},
    "Alfama": {"to": "Lisbon#Old town"},
    "Porto": {"wikibase_item": "Q2"},
    "Évora": {"wikibase_item": "Q3"},
    "AC/DC": {"wikibase_item": "Q4"},
    "Bon Scott": {"to": "AC/DC", "wikibase_item": "Q5"},
    "Mercury": {"disambiguation": "", "wikibase_item": "Q6"},
    "Mercure": {"to": "Mercury"},
    "100% Fun?": {},
    "Ping": {"to": "Pong"},
    "Pong": {"to": "Ping"},
    "United States": {"wikibase_item": "Q30"},
    "USA": {"to": "United States"},
    "Rachel Carson": {"wikibase_item": "Q31"},
    "Paris": {"wikibase_item": "Q32"},
}
ITEMS = """
wd:Q1 rdfs:label "Lisbon"@en, "Lissabon"@de ; skos:altLabel "City of Seven Hills"@en ;
    schema:description "a \\"white\\" city"@en .
wd:Q2 rdfs:label "Porto"@mul .
wd:Q4 rdfs:label "AC/DC"@en .
wd:Q5 rdfs:label "Bon Scott"@en .
wd:Q6 rdfs:label "Mercury"@en ; wdt:P31 wd:Q4167410 .
wd:Q7 rdfs:label "Aldeia"@pt .
wd:Q8 owl:sameAs wd:Q1 .
wd:Q30 rdfs:label "United States"@en ; skos:altLabel "America"@en .
wiki:Lisbon schema:about wd:Q1 ; schema:isPartOf <https://en.wikipedia.org/> .
wiki:Porto schema:about wd:Q2 ; schema:isPartOf <https://en.wikipedia.org/> .
<https://en.wikipedia.org/wiki/%C3%89vora> schema:about wd:Q3 ;
    schema:isPartOf <https://en.wikipedia.org/> .
wiki:Bon_Scott schema:about wd:Q5 ; schema:isPartOf <https://en.wikipedia.org/> .
<https://de.wikipedia.org/wiki/Lissabon> schema:about wd:Q1 ;
    schema:isPartOf <https://de.wikipedia.org/> .
"""


def save_links(name, *links):
    """A sheet with one document, whose words w0, w1 and so on have these links."""
    text = " ".join(f"w{number % 10}" for number in range(max(10, len(links))))
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        rows = [["d", 3 * n, 3 * n + 2, link, "" if n else text] for n, link in enumerate(links)]
        csv.writer(file).writerows([["document", "begin", "end", "link", "text"], *rows])
    return name
