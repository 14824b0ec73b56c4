"""Short digests, for keys and signatures."""

from hashlib import blake2b


def digest(text: str, size: int = 4) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()
