"""Digests, for keys, signatures and checksums."""

from hashlib import blake2b, file_digest
from os import PathLike
from pathlib import Path


def digest(text: str, size: int = 4) -> str:
    """Hash a text to `size` bytes, written in hexadecimal."""
    return blake2b(text.encode(), digest_size=size).hexdigest()


def hash_file(path: str | PathLike[str]) -> str:
    """Give the SHA-256 of a file, in hexadecimal."""
    with Path(path).open("rb") as content:
        return file_digest(content, "sha256").hexdigest()
