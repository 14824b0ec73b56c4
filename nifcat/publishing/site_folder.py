"""The folder of a site, in which nifcat replaces and removes only the files that it wrote.

It knows them by the manifest, which lists each file with its checksum as `sha256sum` does.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from nifcat.formats.writing import compress_by_name
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError
from nifcat.runtime.feedback import notify
from nifcat.runtime.output import open_output

MANIFEST = "SHA256SUMS"


class WrittenFile(NamedTuple):
    size: int
    sha256: str


class SiteFolder:
    """The files of one run, which stay drafts until the run has written them all."""

    def __init__(
        self, path: Path, earlier: Mapping[str, str], inputs: Iterable[Path], drafts: ExitStack
    ) -> None:
        self._path = path
        self._inputs = list(inputs)
        self._drafts = drafts
        self._earlier = earlier
        self._written: dict[str, str] = {}
        # Drafts are put in place in reverse order. The manifest must be last, because until then
        # the old one has to vouch for the old files.
        self._manifest = self._open_draft(MANIFEST)

    def add(self, name: str, write: Callable[[IO[bytes]], object]) -> WrittenFile:
        """Draft a file, which `write` fills. It is gzipped if its name ends in `.gz`."""
        target, draft = self._path / name, self._open_draft(name)
        with compress_by_name(draft, name) as out:
            write(out)
        draft.flush()
        sha256 = hash_file(draft.name)
        if target.is_file() and hash_file(target) not in (sha256, self._earlier.get(name)):
            self._check_undisturbed()
            raise OutputError(
                f"{target} was not written by nifcat, or was edited. Move it away first."
            )
        self._written[name] = sha256
        return WrittenFile(draft.tell(), sha256)

    def keep(self, name: str) -> None:
        """Leave a file of the earlier run as it is."""
        self._written[name] = self._earlier[name]
        if hash_file(self._path / name) != self._earlier[name]:
            notify(f"{self._path / name} was edited, so its checksum on the site is wrong.")

    def add_text(self, name: str, text: str) -> None:
        self.add(name, lambda out: out.write(text.encode()))

    def write_manifest(self) -> None:
        self._check_undisturbed()
        for name, sha256 in sorted(self._written.items()):
            self._manifest.write(f"{sha256}  {name}\n".encode())

    def remove_stale_files(self) -> None:
        """Remove what an earlier run wrote and this one did not, unless it was edited or read."""
        inputs = {path.resolve() for path in self._inputs}
        for name, sha256 in self._earlier.items():
            file = self._path / name
            if name in self._written or not file.is_file():
                continue
            if file.resolve() not in inputs and hash_file(file) == sha256:
                file.unlink()
            else:
                notify(f"{file} is off the index, but still in the folder: it was edited or read.")

    def _check_undisturbed(self) -> None:
        if read_manifest(self._path / MANIFEST) != self._earlier:
            raise OutputError(f"another run has just changed {self._path}. Publish again.")

    def _open_draft(self, name: str) -> BinaryIO:
        target = self._path / name
        if target.is_symlink() or (target.exists() and not target.is_file()):
            raise OutputError(f"{target} is not a plain file. Publish to another folder.")
        return self._drafts.enter_context(open_output(target, self._inputs))


@contextmanager
def update_folder(
    path: Path, earlier: Mapping[str, str], inputs: Iterable[Path]
) -> Iterator[SiteFolder]:
    """Replace the site whose manifest is `earlier` with the files that the block adds or keeps.

    If the block fails, nothing changes.
    """
    with ExitStack() as drafts:
        folder = SiteFolder(path, earlier, inputs, drafts)
        yield folder
        folder.write_manifest()
    folder.remove_stale_files()


def read_manifest(manifest: Path) -> dict[str, str]:
    """Give the checksum of each file that the last run wrote, by name."""
    if not manifest.is_file():
        return {}
    checksums = {}
    for line in manifest.read_text("utf-8", "replace").splitlines():
        sha256, name = line[:64], line[66:]
        # A name with a folder in it could lead out of the site.
        if Path(name).name == name:
            checksums[name] = sha256
    if "void.ttl" not in checksums:
        raise OutputError(f"{manifest} is not nifcat's. Publish to another folder.")
    return checksums
