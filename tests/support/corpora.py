"""Seeded synthetic corpora: nested mentions and alternatives, in Latin, Cyrillic, Han and emoji."""

import random
import sys
from pathlib import Path

from nifcat import Annotation, Corpus, Document, Vocabulary
from nifcat.corpus.links import parse_link
from nifcat.rdf.terms import format_literal
from nifcat.rdf.turtle import format_prefixes, shorten

ALPHABETS = ["abcdefghilmnoprstu"] * 3 + ["абвгдеклмнопрст", "山川田人口日月木水火", "😀🚀🌍"]
FORMS, PARTS, (ALONE, OUTER, _, INNER), REFERENCES = (
    [c.iri for c in dimension.categories] for dimension in Vocabulary().dimensions
)


def generate(annotations, per_document=25, seed=7):
    """A valid gold standard of about that many annotations, and a system that gets half right."""
    rng = random.Random(seed)
    words = [
        "".join(rng.choices(rng.choice(ALPHABETS), k=rng.randint(2, 9))) for _ in range(20_000)
    ]
    # Each name has five entities, as Mercury has a planet and an element.
    names = rng.choices(words, k=max(20, annotations // 50))
    meanings = {name: [parse_link(f"{name} ({n})") for n in range(5)] for name in names}
    links = [link for of_name in meanings.values() for link in of_name]
    kinds = {}

    def categories(overlap):
        form = rng.choice(FORMS)
        reference = (
            REFERENCES[1] if form == FORMS[-1] else rng.choice(REFERENCES[:1] + REFERENCES[2:])
        )
        kind = form, rng.choice(PARTS[:3] if form in FORMS[:4] else PARTS), overlap, reference
        return kinds.setdefault(kind, kind)

    gold, system = Corpus("gold"), Corpus("system")
    for number in range(max(1, annotations // per_document)):
        pieces, at, truth, answers = [], 0, [], []
        while len(truth) < min(per_document, annotations):
            first, (second, *filler) = rng.choice(names), rng.choices(words, k=rng.randint(2, 6))
            short, long = (at, at + len(first)), (at, at + len(first) + 1 + len(second))
            spans = [(long, OUTER), (short, INNER)] if rng.random() < 0.2 else [(short, ALONE)]
            for span, overlap in spans:
                chosen = rng.sample(meanings[first], 1 + (rng.random() < 0.1))
                truth += [Annotation(*span, link, categories(overlap)) for link in chosen]
                link = chosen[0] if rng.random() < 0.6 else rng.choice(links)
                place = span if rng.random() < 0.85 else (span[0] + 1, span[1])
                answers.append(Annotation(*place, link, confidence=round(rng.random(), 3)))
            pieces.append(" ".join([first, second, *filler]) + rng.choice([" ", ". "]))
            at += len(pieces[-1])
        iri, text = f"https://example.org/texts/{number}", "".join(pieces)
        gold.documents.append(Document(iri, text, truth))
        system.documents.append(Document(iri, text, answers))
    return gold, system


def write_plain_nif(corpus, path):
    """NIF as most producers write it: one node for each link, with no units."""
    with Path(path).open("w", encoding="utf-8") as out:
        out.write(format_prefixes())
        for document in corpus.documents:
            out.write(
                f"<{document.iri}> a nif:Context ; nif:isString {format_literal(document.text)} .\n"
            )
            for number, a in enumerate(document.annotations):
                classes = "".join(f", {shorten(f'<{c}>')}" for c in a.categories)
                score = "" if a.confidence is None else f" ;\n  itsrdf:taConfidence {a.confidence}"
                out.write(
                    f"<{document.iri}#char={a.begin},{a.end};{number}>\n"
                    f"  a nif:Phrase, nif:RFC5147String{classes} ;\n"
                    f"  nif:referenceContext <{document.iri}> ;\n"
                    f"  nif:anchorOf {format_literal(document.anchor(a))} ;\n"
                    f'  nif:beginIndex "{a.begin}"^^xsd:nonNegativeInteger ;\n'
                    f'  nif:endIndex "{a.end}"^^xsd:nonNegativeInteger ;\n'
                    f"  itsrdf:taIdentRef <{a.link}>{score} .\n"
                )
    return path


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    for generated in generate(*map(int, sys.argv[2:]), seed=2027):
        write_plain_nif(generated, Path(sys.argv[1], f"{generated.name}.ttl"))
