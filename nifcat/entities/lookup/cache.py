"""The answers of earlier look-ups. Each batch is saved at once, so a failed run can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date, timedelta
from typing import NamedTuple

from nifcat.entities.lookup.service import LookupService
from nifcat.entities.terms import Descriptions
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import OutputError
from nifcat.runtime.network import find_cache_folder

LIFETIME = timedelta(days=30)
_TABLE = "answers (service TEXT, entity TEXT, day TEXT, facts TEXT, PRIMARY KEY (service, entity))"


class Record(NamedTuple):
    """What a service said about one entity, and when."""

    facts: Descriptions
    day: date


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, service: LookupService, entity: str) -> Record | None:
        row = self._database.execute(
            "SELECT facts, day FROM answers WHERE service = ? AND entity = ? AND day > ?",
            (_identify(service), entity, str(date.today() - LIFETIME)),
        ).fetchone()
        if row is None:
            return None
        facts = {
            subject: [(p, v) for p, v in pairs] for subject, pairs in json.loads(row[0]).items()
        }
        return Record(facts, date.fromisoformat(row[1]))

    def save(self, service: LookupService, records: Mapping[str, Record]) -> None:
        rows = (
            (_identify(service), entity, str(record.day), json.dumps(record.facts))
            for entity, record in records.items()
        )
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)


@contextmanager
def open_cache() -> Iterator[Cache]:
    path = find_cache_folder() / "entities.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
            yield Cache(database)
    except (sqlite3.Error, OSError) as error:
        raise OutputError(
            f"cannot use the cache {path}: {error}. Remove it, or set NIFCAT_CACHE to a folder."
        ) from None


def _identify(service: LookupService) -> str:
    # A digest keeps any key in the address off the disk.
    return digest(f"{service.url} {service.scope}", 16)
