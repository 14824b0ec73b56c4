"""Following a file's own `owl:sameAs` from its local entities to a knowledge base."""

from collections import defaultdict
from collections.abc import Mapping

from nifcat.corpus.links import is_well_known
from nifcat.rdf.namespaces import SAME_AS
from nifcat.rdf.terms import Statement

LONGEST_CHAIN = 8


def follow_local_entities(descriptions: Mapping[str, tuple[Statement, ...]]) -> dict[str, str]:
    """The link that each local entity leads to. Wikipedia wins if it leads to several."""
    targets = defaultdict(list)
    for subject, statements in descriptions.items():
        for predicate, value in statements:
            if predicate == SAME_AS and subject[0] == value[0] == "<":
                # Either end may be the local one, and it sorts first.
                local, other = sorted((subject[1:-1], value[1:-1]), key=is_well_known)
                if not is_well_known(local):
                    targets[local].append(other)
    return {local: _follow_chain(local, targets) for local in targets}


def _follow_chain(local: str, targets: Mapping[str, list[str]]) -> str:
    chain = [local]
    for _ in range(LONGEST_CHAIN):
        onward = [target for target in targets.get(chain[-1], ()) if target not in chain]
        if not onward:
            break
        chain.append(min(onward, key=lambda t: (not is_well_known(t), "wikidata" in t, t)))
    return chain[-1]
