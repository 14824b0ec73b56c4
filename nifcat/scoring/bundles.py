"""Classes that each stand for several categories, so that a label needs one triple and not four.

A corpus has only a few combinations of categories. The queries count a bundle like any category,
and that count then goes to each of its members.
"""

from collections.abc import Mapping


class Bundles:
    def __init__(self) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        self.members: dict[str, tuple[str, ...]] = {}
        """The categories of each bundle, by the IRI of its class."""

    def format_classes(self, categories: tuple[str, ...], *, apart: bool) -> str:
        """The Turtle clause that gives a label these categories.

        Alternatives keep theirs `apart`, since a mention counts once in a category that they share.
        """
        if apart:
            return "a " + ",".join(f"<{self._name((category,))}>" for category in categories)
        return f"a <{self._name(categories)}>"

    def list_weights(self, weights: Mapping[str, float]) -> set[tuple[str, float]]:
        """Each bundle, with each weight that one of its members has."""
        return {
            (name, weights[category])
            for name, categories in self.members.items()
            for category in categories
            if category in weights
        }

    def _name(self, categories: tuple[str, ...]) -> str:
        if categories not in self._names:
            name = self._names[categories] = f"c:{len(self._names)}"
            self.members[name] = tuple(dict.fromkeys(categories))
        return self._names[categories]
