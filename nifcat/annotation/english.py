"""Telling which documents are English, and having spaCy analyse them."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nifcat.corpus.model import Document
from nifcat.corpus.passages import cut_into_pieces
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.runtime.output import StrPath

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_PIPELINE = "en_core_web_sm"
PIECE = 20_000
"""Characters that spaCy gets at once. Its memory grows by about 10 kB for each."""
ENOUGH_WORDS = 40
# Common in English, and hardly ever words of another language in Latin script.
_MARKERS = re.compile(
    "the|of|and|to|with|that|from|by|for|his|its|this|which|have|has|are|were|been|at|it"
)
_OTHER_MARKERS = re.compile(
    "der|die|das|und|ist|von|mit|nicht|ein|eine|den|el|los|las|del|que|y|en|por|una|es|le|les|des"
    "|est|et|du|dans|une|il|di|che|della|da|em|uma|het|een|zijn|och|jest|yang|dan|bir"
)


def _evidence(text: str) -> tuple[int, int, int]:
    """Of the words with no capital: those that speak for English, those against it, and all."""
    words = [word for word in re.findall(r"[^\W\d_]+", text[:5000]) if not word[0].isupper()]
    english = sum(map(bool, map(_MARKERS.fullmatch, words)))
    foreign = sum(not word.isascii() or bool(_OTHER_MARKERS.fullmatch(word)) for word in words)
    return english, foreign, len(words)


def english_documents(documents: Sequence[Document], language: str | None) -> list[Document]:
    """By each one's own language tag, else by `language`, else by its function words."""
    evidence = {d.iri: _evidence(d.text or "") for d in documents if not (d.language or language)}
    english, foreign, words = map(sum, zip((0, 0, 0), *evidence.values(), strict=True))
    mostly = english > max(foreign, 0.04 * words)

    def is_english(document: Document) -> bool:
        if stated := document.language or language:
            return stated.lower().partition("-")[0] in ("en", "eng")
        english, foreign, words = evidence[document.iri]
        if foreign > english or (words >= ENOUGH_WORDS and english < 0.02 * words):
            return False
        # A short text may have no function word at all, so it goes with the rest.
        return mostly or (words >= ENOUGH_WORDS and english > 0.1 * words)

    chosen = [document for document in documents if document.text and is_english(document)]
    if guessed := sum(document.iri in evidence for document in chosen):
        notify(f"Took {pluralize(guessed, 'document')} with no stated language for English.")
    return chosen


def load_pipeline(name: StrPath) -> "Language":
    try:
        import spacy
    except ImportError:
        raise SettingError(
            "categorize needs spaCy. In nifcat's folder, run: pip install '.[categorize]' && "
            f"python -m spacy download {DEFAULT_PIPELINE}"
        ) from None
    try:
        pipeline = spacy.load(str(name), exclude=["lemmatizer"])
    except (OSError, ValueError, AttributeError):
        raise SettingError(
            f"cannot load the spaCy pipeline {name}. Run: python -m spacy download "
            f"{DEFAULT_PIPELINE}, or pass --model with a pipeline's name or folder."
        ) from None
    if pipeline.lang != "en" or not pipeline("It works.").has_annotation("TAG"):
        raise SettingError(
            f"{name} is not an English pipeline with a tagger, which suggestions need."
        )
    return pipeline


def analyses(pipeline: "Language", documents: Sequence[Document]) -> Iterator["Doc"]:
    from spacy.tokens import Doc

    texts = (document.text or "" for document in documents)
    cut = [[text[b:e] for b, e in cut_into_pieces(text, 0, len(text), PIECE)] for text in texts]
    analysed = pipeline.pipe((piece for parts in cut for piece in parts), batch_size=32)
    for parts in cut:
        docs = [next(analysed) for _ in parts]
        yield (docs[0] if len(docs) == 1 else Doc.from_docs(docs, ensure_whitespace=False))
