"""DBpedia Spotlight."""

import json
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, tostring

from nifcat.corpus.links import parse_link
from nifcat.linking.service import (
    FoundLink,
    Passage,
    PassageError,
    Request,
    Service,
    make_form_request,
    read_confidence,
)


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    if passage.spans is None:
        return make_form_request(passage, parameters)
    # Spotlight takes given spans as an XML document in place of the text.
    root = Element("annotation", text=passage.text)
    for begin, end in passage.spans:
        offset = _count_utf16_units(passage.text[:begin])
        SubElement(root, "surfaceForm", name=passage.text[begin:end], offset=str(offset))
    as_xml = passage._replace(text=tostring(root, "unicode"))
    return make_form_request(as_xml, parameters, spotter="SpotXmlParser")


def read_reply(body: bytes, _passage: Passage) -> list[FoundLink]:
    reply = json.loads(body)
    if "Resources" not in reply and "@text" not in reply:
        raise PassageError(f"its reply is not an annotation: {reply}")
    found = []
    for resource in reply.get("Resources", ()):
        begin, anchor = int(resource["@offset"]), str(resource["@surfaceForm"])
        found.append(
            FoundLink(
                begin=begin,
                end=begin + _count_utf16_units(anchor),
                link=parse_link(resource["@URI"]),
                confidence=read_confidence(resource.get("@similarityScore")),
                anchor=anchor,
            )
        )
    return found


def _count_utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


SERVICES = [
    Service(
        name="spotlight",
        make_request=make_request,
        read_reply=read_reply,
        url="https://api.dbpedia-spotlight.org/{language}/annotate",
        parameters={"confidence": "0.5", "support": "0"},
        takes_spans=True,
    )
]
