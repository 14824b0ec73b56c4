"""Telling apart mentions that a file wrote under one IRI, which an RDF graph would merge."""

from nifcat.formats.nif.nodes import Node, NumberedStatement
from nifcat.rdf.namespaces import ANCHOR, BEGIN, CONTEXT, END, LINK, TEXT, UNIT

_PLACING = (CONTEXT, BEGIN, END)
"""The predicates that a mention has exactly once."""

_Record = list[NumberedStatement]
"""Adjacent statements that describe one mention."""


def split_reused(node: Node) -> list[Node]:
    """One node for each mention that `node` holds, or just `node` if order cannot tell."""
    records = _cut_into_records(node)
    if records is None:
        return [node]
    parts = [Node.from_statements(node.subject, record) for record in records]
    if not all(_is_whole(part) for part in parts):
        return [node]
    # Records that differ in their links alone are alternatives, which RDF merges rightly.
    if len({frozenset(part.others(frozenset([LINK]))) for part in parts}) == 1:
        return [node]
    distinct: dict[frozenset[tuple[str, str]], Node] = {}
    for part in parts:
        distinct.setdefault(frozenset(part.others(frozenset())), part)
    # The first part keeps the IRI. That must be the context, since other nodes refer to it.
    return sorted(distinct.values(), key=lambda part: (not part[TEXT], part.find_ordinal()))


def _cut_into_records(node: Node) -> list[_Record] | None:
    """Cut the statements at each gap, and wherever a context, begin or end comes a second time."""
    records: list[_Record] = []
    for statement in node.list_statements():
        predicate = statement.predicate
        if not records or statement.ordinal != records[-1][-1].ordinal + 1:
            records.append([])
        elif predicate in _PLACING and any(s.predicate == predicate for s in records[-1]):
            record = records.pop()
            cut = _find_start_of_next(record, repeated=predicate)
            if cut is None:
                return None
            records += [record[:cut], record[cut:]]
        records[-1].append(statement)
    return records


def _find_start_of_next(record: _Record, repeated: str) -> int | None:
    """Where the second mention starts in a record that is about to repeat a predicate.

    A file writes its mentions alike, so the second opens with the same predicate as the first.
    This looks back for the last run of that predicate, but not past a context, begin or end.
    """
    opening = record[0].predicate
    if opening == repeated:
        return len(record)
    cut = None
    for position in range(len(record) - 1, 0, -1):
        predicate = record[position].predicate
        if predicate in _PLACING:
            break
        if predicate == opening:
            cut = position
        elif cut is not None:
            break
    return cut


def _is_whole(part: Node) -> bool:
    """Whether the part is a context, or a mention with one place and at most one anchor."""
    if part[TEXT] and not (part[LINK] or part[UNIT]):
        return True
    return all(len(part[predicate]) == 1 for predicate in _PLACING) and len(part[ANCHOR]) <= 1
