"""A folder that can be hosted as it is."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO

from pyoxigraph import RdfFormat

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.writing import compress_by_name
from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.publishing.vocabulary_page import render_vocabulary
from nifcat.rdf import turtle
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError, SettingError
from nifcat.runtime.output import open_output
from nifcat.validation.rules import shapes_text

MANIFEST = "SHA256SUMS"
_RESERVED = ("vocabulary", "shapes", "void")


class _Folder:
    """Drafts every file first, so that a failure replaces none of them."""

    def __init__(self, path: Path, drafts: ExitStack, inputs: Iterable[Path]) -> None:
        self.written: dict[str, str] = {}
        self._path, self._drafts, self._inputs = path, drafts, list(inputs)
        manifest = path / MANIFEST
        lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
        self._earlier = {
            line[66:]: line[:64] for line in lines if Path(line[66:]).name == line[66:]
        }
        if manifest.is_file() and "void.ttl" not in self._earlier:
            raise OutputError(f"{manifest} is not nifcat's. Publish to another folder.")
        # Drafted first, it is replaced last: until then the old one still vouches for old files.
        self._manifest = self._draft(MANIFEST)

    def _draft(self, name: str) -> BinaryIO:
        target = self._path / name
        if target.is_symlink() or (target.exists() and not target.is_file()):
            raise OutputError(f"{target} is not a plain file. Publish to another folder.")
        return self._drafts.enter_context(open_output(target, self._inputs))

    def list_files(self) -> None:
        self._manifest.writelines(
            f"{sha}  {n}\n".encode() for n, sha in sorted(self.written.items())
        )

    def add(self, name: str, fill: Callable[[IO[bytes]], object]) -> tuple[int, str]:
        target, draft = self._path / name, self._draft(name)
        with compress_by_name(draft, name) as out:
            fill(out)
        draft.flush()
        self.written[name] = sha256 = hash_file(Path(draft.name))
        mine = (sha256, self._earlier.get(name))
        if target.is_file() and hash_file(target) not in mine:
            raise OutputError(
                f"{target} was not written by nifcat, or was edited. Move it away first."
            )
        return draft.tell(), sha256

    def add_text(self, name: str, text: str) -> None:
        self.add(name, lambda out: out.write(text.encode()))

    def stale(self) -> list[Path]:
        """What an earlier run wrote, this one did not, and nobody has edited."""
        files = {self._path / n: sha for n, sha in self._earlier.items() if n not in self.written}
        inputs = {path.resolve() for path in self._inputs}
        return [
            f
            for f, sha in files.items()
            if f.is_file() and hash_file(f) == sha and f.resolve() not in inputs
        ]


def write_site(
    datasets: Sequence[Dataset],
    directory: Path,
    publication: Publication,
    vocabulary: Vocabulary,
    nquads: bool,
    gzip: bool,
) -> None:
    for dataset in datasets:
        if dataset.slug.casefold() in _RESERVED:
            raise SettingError(
                f"the site needs the name {dataset.slug}. Use NAME=PATH for that set."
            )
    with ExitStack() as drafts:
        folder = _Folder(directory, drafts, (file for d in datasets for file in d.files))
        void = metadata.HEADER + metadata.catalogue(publication, datasets)
        listed = []
        for dataset in datasets:
            pieces = list(dataset.turtle())
            downloads = []
            for syntax in [RdfFormat.TURTLE, RdfFormat.N_QUADS] if nquads else [RdfFormat.TURTLE]:
                for suffix in ["", ".gz"] if gzip else [""]:
                    name = f"{dataset.slug}.{syntax.file_extension}{suffix}"
                    fill = partial(turtle.write, pieces, syntax=syntax, graph=dataset.iri)
                    downloads.append(
                        metadata.Download(name, syntax.media_type, *folder.add(name, fill))
                    )
            void += metadata.describe(dataset, publication, turtle.count_triples(pieces), downloads)
            listed.append((dataset, downloads))
        folder.add_text("void.ttl", void)
        folder.add_text("vocabulary.ttl", vocabulary.turtle())
        folder.add_text("vocabulary.html", render_vocabulary(vocabulary))
        folder.add_text("shapes.ttl", shapes_text())
        folder.add_text("index.html", render("site.html", publication=publication, datasets=listed))
        folder.list_files()
    for file in folder.stale():
        file.unlink()
