"""Getting the facts about entities, from the cache or else from a service."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from nifcat.corpus.links import normalize_link
from nifcat.entities import terms
from nifcat.entities.lookup.cache import Cache, Record
from nifcat.entities.lookup.service import LookupService
from nifcat.rdf.terms import read_value
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import notify, pluralize, track


class Gatherer:
    """With `fresh`, it asks again for what is cached. With `keep_going`, it outlives a failure."""

    def __init__(self, cache: Cache, *, fresh: bool, keep_going: bool) -> None:
        self.records: dict[str, Record] = {}
        """By entity."""
        self.sources: dict[str, date] = {}
        """The address of each service that gave any, with the day of its oldest answer."""
        self.unanswered: set[str] = set()
        """The entities whose service failed."""
        self._cache = cache
        self._fresh = fresh
        self._keep_going = keep_going

    def gather(self, service: LookupService, entities: Collection[str]) -> None:
        """Add the records of these entities, and of all that they redirect to."""
        wanted, is_first_round = set(entities), True
        try:
            while wanted := wanted - self.records.keys():
                self._gather_round(service, sorted(wanted), announce=is_first_round)
                wanted, is_first_round = set(self.list_targets(wanted, terms.MOVES)), False
        except ServiceError as error:
            cause = str(error).rstrip(".")
            if not self._keep_going:
                raise ServiceError(
                    f"{cause}. Nothing was written. The answers so far are cached, so the same "
                    "command goes on from here. With --keep-going, it leaves out what fails."
                ) from None
            self.unanswered |= wanted - self.records.keys()
            notify(f"{cause}. Its other links are left out.")

    def are_all_missing(self, entities: Iterable[str]) -> bool:
        records = (self.records.get(entity) for entity in entities)
        return all(record and [terms.IS_MISSING] in record.facts.values() for record in records)

    def list_targets(self, entities: Iterable[str], predicates: Collection[str]) -> Iterator[str]:
        for entity in entities:
            for statements in self.records[entity].facts.values():
                values = (value for predicate, value in statements if predicate in predicates)
                yield from map(normalize_link, map(read_value, values))

    def _gather_round(self, service: LookupService, entities: list[str], announce: bool) -> None:
        for entity in () if self._fresh else entities:
            if record := self._cache.find(service, entity):
                self._add(service, entity, record)
        unknown = [entity for entity in entities if entity not in self.records]
        if announce and unknown:
            cached = len(entities) - len(unknown)
            rest = f" Another {cached:,} came from the cache." if cached else ""
            notify(f"Asking {service} about {pluralize(len(unknown), 'link')}.{rest}")
        for batch in track(f"Asking {service}", service.split(unknown), len(unknown), size=len):
            found = {e: Record(facts, date.today()) for e, facts in service.look_up(batch).items()}
            self._cache.save(service, found)
            for entity, record in found.items():
                self._add(service, entity, record)

    def _add(self, service: LookupService, entity: str, record: Record) -> None:
        self.records[entity] = record
        self.sources[str(service)] = min(record.day, self.sources.get(str(service), record.day))
