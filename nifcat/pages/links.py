"""Links on pages."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup


class Link(NamedTuple):
    """Words on a page, and the address that they lead to, if any."""

    label: str
    href: str | None = None


@lru_cache(maxsize=1 << 16)
def format_links(links: tuple[Link, ...], separator: str = ", ") -> Markup:
    """The filter `links` of the templates. A site repeats the same few links very many times."""
    anchors = (
        Markup('<a href="{}">{}</a>').format(link.href, link.label) if link.href else link.label
        for link in links
    )
    return Markup(separator).join(anchors)
