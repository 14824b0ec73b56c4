"""Telling which documents are English, and having spaCy analyse them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from nifcat.base.output import StrPath
from nifcat.corpus.model import Document
from nifcat.corpus.passages import pieces
from nifcat.errors import SettingError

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


def _looks_english(texts: Iterable[str]) -> tuple[bool, int]:
    words = [word for text in texts for word in re.findall(r"[^\W\d]+", text[:5000].lower())]
    return sum(map(bool, map(_MARKERS.fullmatch, words))) > 0.04 * len(words), len(words)


def english_documents(documents: Sequence[Document], language: str | None) -> list[Document]:
    """By each one's own language tag, else by `language`, else by its function words."""
    untagged = [document.text or "" for document in documents if not document.language]
    mostly = not language and _looks_english(untagged[:5000])[0]

    def is_english(document: Document) -> bool:
        if stated := document.language or language:
            return stated.lower().partition("-")[0] in ("en", "eng")
        looks, words = _looks_english([document.text or ""])
        # A short text, or a table, may have no function word at all, so it goes with the rest.
        foreign = (
            words >= ENOUGH_WORDS and not looks and _share_of_lower_case(document.text or "") > 0.4
        )
        return not foreign if mostly else looks and words >= ENOUGH_WORDS

    return [document for document in documents if document.text and is_english(document)]


def _share_of_lower_case(text: str) -> float:
    words = text[:5000].split()
    return sum(word.isalpha() and not word[0].isupper() for word in words) / len(words)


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
    cut = [[text[b:e] for b, e in pieces(text, 0, len(text), PIECE)] for text in texts]
    analysed = pipeline.pipe((piece for parts in cut for piece in parts), batch_size=32)
    for parts in cut:
        docs = [next(analysed) for _ in parts]
        yield (docs[0] if len(docs) == 1 else Doc.from_docs(docs, ensure_whitespace=False))
