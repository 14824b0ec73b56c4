"""Random corpora for the property tests."""

from hypothesis import strategies as st

from nifcat import Annotation, Corpus, Document
from nifcat.corpus.links import NIL_LINK
from nifcat.corpus.vocabulary import load_default_vocabulary
from tests.support.basics import WIKI

texts = st.text("ab c\n\"'\\é漢😀<&=,;\t", min_size=4, max_size=30).map(lambda t: f"x{t}y")
links = st.sampled_from([WIKI + "A", WIKI + "B", WIKI + "AC/DC", WIKI + "Évora", NIL_LINK])
categories = st.just(()) | st.tuples(
    *(st.sampled_from([c.iri for c in d.categories]) for d in load_default_vocabulary().dimensions)
)
confidences = st.none() | st.sampled_from([0.0, 0.25, 1e-7, 1.0])


@st.composite
def annotations(draw, text, **fields):
    offsets = st.integers(0, len(text) - 1).flatmap(
        lambda begin: st.tuples(st.just(begin), st.integers(begin + 1, min(begin + 3, len(text))))
    )
    pairs = draw(st.lists(st.tuples(offsets, links), min_size=1, max_size=8, unique=True))
    return [
        Annotation(*span, link, **{name: draw(values) for name, values in fields.items()})
        for span, link in pairs
    ]


@st.composite
def gold_and_system(draw):
    gold, system = Corpus("gold"), Corpus("system")
    for number, text in enumerate(draw(st.lists(texts, min_size=1, max_size=3))):
        iri = f"http://example.org/{number}"
        truth = draw(annotations(text, categories=categories))
        copied = [Annotation(a.begin, a.end, a.link) for a in truth if draw(st.booleans())]
        guessed = draw(annotations(text, confidence=confidences))
        answers = {(a.begin, a.end, a.link): a for a in copied + guessed}
        gold.documents.append(Document(iri, text, truth))
        system.documents.append(Document(iri, text, list(answers.values())))
    return gold, system
