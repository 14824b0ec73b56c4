"""A text file that is one document, with its links written into it."""

from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format
from nifcat.formats.source import Source


def _read(source: Source, builder: Builder) -> None:
    document = builder.open_file_document(source)
    builder.add_reply(document, source.text.replace("\r\n", "\n"), None)


FORMATS = [Format(name="markup", extensions=(".txt",), read=_read)]
