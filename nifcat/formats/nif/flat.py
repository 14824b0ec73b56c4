"""NIF with one node for each mention and nothing else, as INCEpTION and GERBIL expect it.

INCEpTION fails on a link that has no context, as that of an annotation unit has none. GERBIL takes
every node that has a context for a mention, even a sentence.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from pyoxigraph import RdfFormat

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.ranking import rank_links
from nifcat.formats import traits
from nifcat.formats.declaration import Format, encode_lines
from nifcat.formats.nif import units
from nifcat.formats.nif.names import Names
from nifcat.formats.nif.writer import check_iris
from nifcat.rdf import turtle


def format_flat(corpus: Corpus) -> Iterator[str]:
    check_iris(corpus)
    names = Names(corpus)
    yield turtle.format_prefixes()
    for document in corpus.documents:
        context = names.name_context(document)
        yield turtle.format_block(context, units.describe_context(document, corpus.vocabulary))
        for span, on_span in groupby(names.name_annotations(document), attrgetter("span")):
            if links := [named.annotation for named in on_span if not named.annotation.part_of]:
                answers = rank_links(links)[0]
                yield turtle.format_block(span, _describe_mention(answers, document, names))


def _describe_mention(answers: list[Annotation], document: Document, names: Names) -> list[str]:
    first = answers[0]
    shared = [c for c in first.categories if all(c in other.categories for other in answers)]
    classes = ["nif:Phrase", "nif:String", "nif:RFC5147String"]
    classes += [turtle.shorten(f"<{category}>") for category in shared]
    return [
        f"a {', '.join(classes)}",
        *units.describe_words(names.name_context(document), document, first),
        *units.describe_answer(answers, names.name_type),
    ]


FORMATS = [
    Format(
        name="flat-nif",
        syntax=RdfFormat.TURTLE,
        write=encode_lines(format_flat),
        holds=frozenset(
            [
                traits.TEXTS,
                traits.CORPORA,
                traits.EMPTY_DOCUMENTS,
                traits.EVALUATION_SPANS,
                traits.PROTOCOLS,
                traits.UNPLACED,
                traits.CATEGORIES,
                traits.SEVERAL_TYPES,
            ]
        ),
    )
]
