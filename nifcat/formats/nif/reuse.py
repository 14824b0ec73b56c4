"""Telling apart mentions that a file wrote under one IRI, which an RDF graph would merge."""

from nifcat.formats.nif.nodes import Node
from nifcat.rdf.namespaces import ANCHOR, BEGIN, CONTEXT, END, LINK, TEXT, UNIT

PLACING = (CONTEXT, BEGIN, END)
Triple = tuple[str, str, int]


def split_reused(node: Node) -> list[Node]:
    """One node for each mention that `node` holds, or just `node` if order cannot tell."""
    records: list[list[Triple]] = []
    for triple in node.triples():
        if not records or triple[2] != records[-1][-1][2] + 1:
            records.append([])
        elif triple[0] in PLACING and any(p == triple[0] for p, _, _ in records[-1]):
            cut = _start_of_next(records[-1], triple[0])
            if cut is None:
                return [node]
            records[-1:] = records[-1][:cut], records[-1][cut:]
        records[-1].append(triple)

    parts = [Node.of(node.subject, record) for record in records]
    if not all(_is_whole(part) for part in parts):
        return [node]
    # Records that differ in their links alone are alternatives, which RDF merges rightly.
    if len({frozenset(part.others(frozenset([LINK]))) for part in parts}) == 1:
        return [node]
    distinct = {frozenset(part.others(frozenset())): part for part in reversed(parts)}
    # A context keeps the name, since other nodes refer to it.
    return sorted(distinct.values(), key=lambda part: (not part[TEXT], part.ordinal()))


def _start_of_next(record: list[Triple], repeated: str) -> int | None:
    """Where the next mention starts in adjacent triples: it opens as the first one did."""
    opening = record[0][0]
    if opening == repeated:
        return len(record)
    cut = None
    for at in range(len(record) - 1, 0, -1):
        if record[at][0] in PLACING:
            break
        if record[at][0] == opening:
            cut = at
        elif cut is not None:
            break
    return cut


def _is_whole(part: Node) -> bool:
    if part[TEXT] and not (part[LINK] or part[UNIT]):
        return True
    return all(len(part[p]) == 1 for p in PLACING) and len(part[ANCHOR]) <= 1
