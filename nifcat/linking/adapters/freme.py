"""FREME NER, which takes plain text and answers in NIF."""

import re
from collections.abc import Mapping

from nifcat.linking.adapters import gerbil
from nifcat.linking.service import FoundLink, Passage, Request, Service

_ENCODED_TWICE = re.compile("%25(?=[0-9A-Fa-f]{2})")


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    return {
        "data": passage.text.encode(),
        "params": {"language": passage.language, **parameters},
        "headers": {"Content-Type": "text/plain; charset=UTF-8", "Accept": gerbil.ACCEPT_TURTLE},
    }


def read_reply(body: bytes, passage: Passage) -> list[FoundLink]:
    """FREME sometimes percent-encodes its links twice."""
    return [
        found._replace(link=_ENCODED_TWICE.sub("%", found.link))
        for found in gerbil.read_reply(body, passage)
    ]


SERVICES = [
    Service(
        name="freme",
        make_request=make_request,
        read_reply=read_reply,
        parameters={"dataset": "dbpedia", "mode": "all"},
        counts_utf16=False,
    )
]
