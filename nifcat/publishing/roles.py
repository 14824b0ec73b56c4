"""Which sets are gold standards and which are system output, so that no page confuses them."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum

from nifcat.corpus.model import Corpus
from nifcat.corpus.pairing import pair_if_possible
from nifcat.rdf.namespaces import expand_term
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, silence_notices

_GOLD = "gold"
_GENERATED_BY = expand_term("prov:wasGeneratedBy")


class Role(Enum):
    GOLD = expand_term("nifcat:GoldStandard")
    SYSTEM = expand_term("nifcat:SystemOutput")

    @property
    def words(self) -> str:
        return "gold standard" if self is Role.GOLD else "system output"


def state_roles(
    gold: Collection[str], systems: Collection[str], corpora: Sequence[Corpus]
) -> dict[str, Role]:
    """The roles that the user gave to some of the sets, by name."""
    gold, systems = ([one] if isinstance(one, str) else one for one in (gold, systems))
    names = [corpus.name for corpus in corpora]
    if both := set(gold) & set(systems):
        raise SettingError(f"{min(both)} cannot be both a gold standard and system output.")
    if unknown := {*gold, *systems}.difference(names):
        raise SettingError(f"no set is called {min(unknown)}. There are {', '.join(names)}.")
    for corpus in corpora:
        if corpus.name in gold and corpus.has_predictions:
            raise SettingError(
                f"{corpus.name} is no gold standard, as its predictions were read. "
                "For the labels of such a file, give it as gold=PATH."
            )
    return dict.fromkeys(gold, Role.GOLD) | dict.fromkeys(systems, Role.SYSTEM)


def infer_roles(
    corpora: Sequence[Corpus], known: Mapping[str, Role], given: Sequence[Corpus]
) -> dict[str, Role]:
    """The `known` roles, and those that the sets show. A set that shows none is left out.

    `given` are those of the sets that this command names, where a gold standard comes first.
    """
    roles = {c.name: role for c in corpora if (role := known.get(c.name) or _find_own_role(c))}
    # What a set was before does not hold for predictions that now come under its name.
    roles |= {corpus.name: Role.SYSTEM for corpus in corpora if corpus.has_predictions}

    def mark_answers() -> None:
        golds = [corpus for corpus in corpora if roles.get(corpus.name) is Role.GOLD]
        for corpus in corpora:
            if corpus.name not in roles and any(_share_documents(gold, corpus) for gold in golds):
                roles[corpus.name] = Role.SYSTEM

    mark_answers()
    if given and given[0].name not in roles:
        first = given[0]
        sharing = {c.name for c in corpora if c is not first and _share_documents(first, c)}
        later = {corpus.name for corpus in given}
        # A set with no role that is on the site already may well be the real gold standard.
        if sharing & later and sharing - later <= roles.keys():
            roles[first.name] = Role.GOLD
            mark_answers()
    return roles


def announce_roles(roles: Mapping[str, Role], guessed: Sequence[str]) -> None:
    """Say what was taken for granted of the `guessed` sets."""
    for role, words, remedy in (
        (Role.GOLD, "Marked as a gold standard", "If that is wrong, pass --system NAME."),
        (Role.SYSTEM, "Marked as system output", "If that is wrong, pass --gold NAME."),
        (None, "Marked as neither gold nor system output", "Pass --gold NAME or --system NAME."),
    ):
        if names := [
            name
            for name in guessed
            if roles.get(name) is role and (name, role) != (_GOLD, Role.GOLD)
        ]:
            notify(f"{words}: {', '.join(names)}. {remedy}")


def _find_own_role(corpus: Corpus) -> Role | None:
    folders = (file.absolute().parent.name for file in corpus.files[:1])
    if _GOLD in (corpus.name, *folders) or corpus.name.endswith(".benchmark"):
        return Role.GOLD
    about = corpus.descriptions.get(f"<{corpus.iri}>", ())
    was_generated = any(predicate == _GENERATED_BY for predicate, _ in about)
    if any(len(a.categories) > len(a.suggested) for a in corpus.annotations()):
        return None if was_generated else Role.GOLD
    has_confidences = any(a.confidence not in (None, 1) for a in corpus.annotations())
    return Role.SYSTEM if was_generated or has_confidences else None


def _share_documents(gold: Corpus, other: Corpus) -> bool:
    with silence_notices():
        return bool(pair_if_possible(gold, other))
