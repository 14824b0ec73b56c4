"""Options whose choices come from what declares itself, and load only when they are needed."""

from collections.abc import Callable
from typing import Any

import click


class ListingOption(click.Option):
    """An option whose help ends with a list. The library checks the value that is given."""

    def __init__(self, *names: Any, list_choices: Callable[[], list[str]], **settings: Any) -> None:
        super().__init__(*names, **settings)
        self._list_choices = list_choices

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        *others, last = self._list_choices()
        return record and (record[0], f"{record[1]} {', '.join(others)} or {last}.")


def list_readable_formats() -> list[str]:
    from nifcat.formats.catalog import list_formats

    return list_formats()


def list_writable_formats() -> list[str]:
    from nifcat.formats.catalog import list_formats

    return list_formats(writable=True)


def list_measures() -> list[str]:
    from nifcat.scoring.measure import load_measures

    return sorted(load_measures())


def list_protocols() -> list[str]:
    from nifcat.corpus.vocabulary import load_default_vocabulary

    return list(load_default_vocabulary().protocols)
