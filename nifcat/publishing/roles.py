"""Which sets are gold standards and which are system output, so that no page confuses them."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum

from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.naming import has_plain_id
from nifcat.rdf.namespaces import expand_term
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify

_GOLD = "gold"
_GENERATED_BY = expand_term("prov:wasGeneratedBy")


class Role(Enum):
    GOLD = expand_term("nifcat:GoldStandard")
    SYSTEM = expand_term("nifcat:SystemOutput")

    @property
    def words(self) -> str:
        return "gold standard" if self is Role.GOLD else "system output"


def state_roles(
    gold: Collection[str], systems: Collection[str], names: Collection[str]
) -> dict[str, Role]:
    """The roles that the user gave to some of the sets with these `names`."""
    gold, systems = ([one] if isinstance(one, str) else one for one in (gold, systems))
    if both := set(gold) & set(systems):
        raise SettingError(f"{min(both)} cannot be both a gold standard and system output.")
    if unknown := {*gold, *systems}.difference(names):
        raise SettingError(f"no set is called {min(unknown)}. There are {', '.join(names)}.")
    return dict.fromkeys(gold, Role.GOLD) | dict.fromkeys(systems, Role.SYSTEM)


def infer_roles(corpora: Sequence[Corpus], known: Mapping[str, Role]) -> dict[str, Role]:
    """The `known` roles, and those that the sets show. A set that shows none is left out.

    A set that shows nothing by itself is system output if it annotates an earlier set's documents.
    """
    roles = {c.name: role for c in corpora if (role := known.get(c.name) or _find_own_role(c))}
    first_users: dict[str, str] = {}
    for corpus in corpora:
        signs = {sign for document in corpus.documents for sign in _list_signs(document)}
        earlier = next((first_users[sign] for sign in sorted(signs & first_users.keys())), None)
        may_be_system = roles.get(corpus.name) is not Role.GOLD
        if earlier and may_be_system and roles.get(earlier) is not Role.SYSTEM:
            roles |= {earlier: Role.GOLD, corpus.name: Role.SYSTEM}
        for document in corpus.documents:
            for sign in (*_list_signs(document), document.iri):
                first_users.setdefault(sign, corpus.name)
    return roles


def announce_roles(roles: Mapping[str, Role], guessed: Sequence[str]) -> None:
    """Say what was taken for granted of the `guessed` sets."""
    for role, words, remedy in (
        (Role.GOLD, "Marked as a gold standard", "If that is wrong, pass --system NAME."),
        (Role.SYSTEM, "Marked as system output", "If that is wrong, pass --gold NAME."),
        (None, "Marked as neither gold nor system output", "Pass --gold NAME or --system NAME."),
    ):
        if names := [name for name in guessed if roles.get(name) is role and name != _GOLD]:
            notify(f"{words}: {', '.join(names)}. {remedy}")


def _find_own_role(corpus: Corpus) -> Role | None:
    if corpus.name == _GOLD:
        return Role.GOLD
    about = corpus.descriptions.get(f"<{corpus.iri}>", ())
    was_generated = any(predicate == _GENERATED_BY for predicate, _ in about)
    if any(len(a.categories) > len(a.suggested) for a in corpus.annotations()):
        return None if was_generated else Role.GOLD
    has_confidences = any(a.confidence not in (None, 1) for a in corpus.annotations())
    return Role.SYSTEM if was_generated or has_confidences else None


def _list_signs(document: Document) -> list[str]:
    """What shows that another set has this document. A plain id does only if there is no text."""
    if not document.text:
        return [document.iri]
    return [document.text] if has_plain_id(document.iri) else [document.text, document.iri]
