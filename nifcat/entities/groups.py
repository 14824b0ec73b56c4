"""Joining things into groups, two at a time."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Member = TypeVar("Member", bound=Hashable)


class Groups(Generic[Member]):
    """A union-find structure. Whatever was never joined is a group of its own."""

    def __init__(self) -> None:
        self._parents: dict[Member, Member] = {}

    def join(self, one: Member, other: Member) -> None:
        self._parents[self.find_leader(one)] = self.find_leader(other)

    def find_leader(self, member: Member) -> Member:
        """A member that is the same for the whole group."""
        parents = self._parents
        while (parent := parents.get(member, member)) != member:
            # Pointing past the parent keeps later searches short.
            parents[member] = grandparent = parents.get(parent, parent)
            member = grandparent
        return member
