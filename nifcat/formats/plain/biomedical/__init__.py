"""PubTator, BioC and brat. Their library loads slowly, so each reader loads when it is used."""

import re
from importlib import import_module

from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, Reader
from nifcat.formats.source import Source

_PUBTATOR_START = re.compile(r"\s*[^\s|]+\|t\|")
_BIOC_START = re.compile(r'<collection[\s>]|"passages"\s*:')


def _load_reader(module: str) -> Reader:
    def read(source: Source, builder: Builder) -> None:
        import_module(f"{__name__}.{module}").read(source, builder)

    return read


FORMATS = [
    Format(
        name="pubtator",
        extensions=(".pubtator",),
        read=_load_reader("pubtator"),
        also_saved_as=(".txt", ".tsv"),
        recognise=lambda start: bool(_PUBTATOR_START.match(start)),
    ),
    Format(
        name="bioc",
        extensions=(".bioc",),
        read=_load_reader("bioc_files"),
        also_saved_as=(".xml", ".json"),
        recognise=lambda start: bool(_BIOC_START.search(start[:10_000])),
    ),
    Format(name="brat", extensions=(".ann",), read=_load_reader("brat")),
]
