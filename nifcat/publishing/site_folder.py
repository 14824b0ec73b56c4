"""The folder of a site, in which nifcat replaces and removes only the files that it wrote.

It knows them by the manifest, which lists each file with its checksum as `sha256sum` does.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from nifcat.formats.writing import compress_by_name
from nifcat.runtime.digests import hash_file
from nifcat.runtime.errors import OutputError
from nifcat.runtime.feedback import notify
from nifcat.runtime.parallel import map_in_two_processes

MANIFEST = "SHA256SUMS"

Manifest = set[tuple[str, str]]
"""The name and the checksum of each file. After an interrupted run, a name may have two."""


class WrittenFile(NamedTuple):
    size: int
    sha256: str


class SiteFolder:
    """The files of one run, which stay in the folder of `drafts` until the run has them all."""

    def __init__(self, path: Path, earlier: Manifest, inputs: Iterable[Path], drafts: Path) -> None:
        self._path = path
        self._inputs = {file.resolve() for file in inputs}
        self._earlier = earlier
        self._draft_folder = drafts
        self._changed: list[str] = []
        """The files that are new or have changed, in the order in which they are put in place."""
        self._checksums: dict[str, str] = {}
        self._checked_folders = {path}

    def add(self, name: str, write: Callable[[IO[bytes]], object]) -> WrittenFile:
        """Draft a file, which `write` fills. It is gzipped if its name ends in `.gz`."""
        draft = self._locate_draft(name)
        with draft.open("wb") as file, compress_by_name(file, name) as out:
            write(out)
        checksum = hash_file(draft)
        self._record(name, checksum, self._needs_writing(name, checksum))
        return WrittenFile(draft.stat().st_size, checksum)

    def add_texts(self, files: Mapping[str, Callable[[], str]]) -> None:
        """Draft files by their names, each with the text that its function makes."""

        def draft(name: str) -> tuple[str, bool]:
            content = files[name]().encode()
            checksum = sha256(content).hexdigest()
            if is_changed := self._needs_writing(name, checksum):
                self._locate_draft(name).write_bytes(content)
            return checksum, is_changed

        drafted = map_in_two_processes(draft, list(files), [1] * len(files))
        for name, (checksum, is_changed) in zip(files, drafted, strict=True):
            self._record(name, checksum, is_changed)

    def keep(self, name: str, checksum: str) -> None:
        """Leave a file of the earlier run as it is."""
        self._checksums[name] = checksum

    def move_into_place(self) -> None:
        self._check_undisturbed()
        final = set(self._checksums.items())
        # Until all is in place, the manifest vouches for the old files and the new ones alike.
        # The next run can then finish the work, if this one is interrupted.
        self._write_manifest(self._earlier | final)
        for name in self._changed:
            (self._path / name).parent.mkdir(parents=True, exist_ok=True)
            self._locate_draft(name).replace(self._path / name)
        self._remove_stale_files()
        self._write_manifest(final)

    def _remove_stale_files(self) -> None:
        """Remove what an earlier run wrote and this one did not, unless it was edited or read."""
        inside = self._path.resolve()
        for name in sorted({name for name, _ in self._earlier} - self._checksums.keys()):
            file = inside / name
            if not file.is_file() or file.resolve() != file:
                continue
            if file in self._inputs or (name, hash_file(file)) not in self._earlier:
                cause = "it was edited or read"
                notify(f"{self._path / name} is off the index, but still in the folder: {cause}.")
                continue
            file.unlink()
            with suppress(OSError):  # A folder that still holds something stays.
                for folder in PurePosixPath(name).parents[:-1]:
                    (inside / folder).rmdir()

    def _write_manifest(self, manifest: Manifest) -> None:
        draft = self._locate_draft(MANIFEST)
        draft.write_bytes("".join(f"{sha}  {name}\n" for name, sha in sorted(manifest)).encode())
        draft.replace(self._path / MANIFEST)

    def _locate_draft(self, name: str) -> Path:
        return self._draft_folder / sha256(name.encode()).hexdigest()

    def _record(self, name: str, checksum: str, is_changed: bool) -> None:
        self._checksums[name] = checksum
        if is_changed:
            self._changed.append(name)

    def _needs_writing(self, name: str, checksum: str) -> bool:
        """Whether the site lacks this content. It refuses to replace what is not nifcat's own."""
        target = self._path / name
        self._check_folder(target.parent)
        if target.is_symlink() or (target.exists() and not target.is_file()):
            raise OutputError(f"{target} is not a plain file. Publish to another folder.")
        if not target.exists():
            return True
        present = hash_file(target)
        if target.resolve() in self._inputs:
            raise OutputError(
                f"{target} is an input, and nifcat never writes over one. Pick another folder."
            )
        if present != checksum and (name, present) not in self._earlier:
            self._check_undisturbed()
            raise OutputError(
                f"{target} was not written by nifcat, or was edited. Move it away first."
            )
        return present != checksum

    def _check_folder(self, folder: Path) -> None:
        if folder not in self._checked_folders:
            self._check_folder(folder.parent)
            if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
                raise OutputError(f"{folder} is not a plain folder. Move it away first.")
            self._checked_folders.add(folder)

    def _check_undisturbed(self) -> None:
        if read_manifest(self._path / MANIFEST) != self._earlier:
            raise OutputError(f"another run has just changed {self._path}. Publish again.")


@contextmanager
def update_folder(path: Path, earlier: Manifest, inputs: Iterable[Path]) -> Iterator[SiteFolder]:
    """Replace the site whose manifest is `earlier` with the files that the block adds or keeps.

    If the block fails, nothing changes.
    """
    try:
        path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".nifcat-", dir=path) as drafts:
            folder = SiteFolder(path, earlier, inputs, Path(drafts))
            yield folder
            folder.move_into_place()
    except OSError as error:
        raise OutputError(f"cannot write to {path}: {error.strerror or error}") from error


def read_manifest(file: Path) -> Manifest:
    """List the files that the last run wrote."""
    if not file.is_file():
        return set()
    manifest = set()
    for line in file.read_text("utf-8", "replace").split("\n"):
        checksum, name = line[:64], line[66:].removesuffix("\r")
        if name and not Path(name).anchor and ".." not in Path(name).parts:  # It stays in the site.
            manifest.add((name, checksum))
    if "void.ttl" not in dict(manifest):
        raise OutputError(f"{file} is not nifcat's. Publish to another folder.")
    return manifest
