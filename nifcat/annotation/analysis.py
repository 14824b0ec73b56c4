"""Having spaCy analyse English texts. spaCy is optional, so it is imported only when it is used."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nifcat.corpus.model import Document
from nifcat.corpus.passages import cut_into_pieces
from nifcat.runtime.errors import SettingError
from nifcat.runtime.output import StrPath

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_PIPELINE = "en_core_web_sm"
LONGEST_PIECE = 20_000
"""The most characters that spaCy gets at once. Its memory grows by about 10 kB for each."""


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


def analyse_documents(pipeline: "Language", documents: Sequence[Document]) -> Iterator["Doc"]:
    """One analysis for each document. A long text is analysed in pieces, which are then joined."""
    from spacy.tokens import Doc

    pieces_by_document = [_cut_text(document.text or "") for document in documents]
    all_pieces = (piece for pieces in pieces_by_document for piece in pieces)
    analysed = pipeline.pipe(all_pieces, batch_size=32)
    for pieces in pieces_by_document:
        parts = [next(analysed) for _ in pieces]
        yield parts[0] if len(parts) == 1 else Doc.from_docs(parts, ensure_whitespace=False)


def _cut_text(text: str) -> list[str]:
    return [text[begin:end] for begin, end in cut_into_pieces(text, 0, len(text), LONGEST_PIECE)]
