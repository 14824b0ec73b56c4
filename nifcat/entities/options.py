"""The keywords by which functions are told about entities."""

from typing import cast

from nifcat.entities.entity_files import EntityFiles, Paths
from nifcat.formats.policy import ReadOptions


class EntityOptions(ReadOptions, total=False):
    """The options of `read`, and the fields of `EntityFiles`."""

    entities: Paths
    same_as: Paths
    labels: Paths


def split_entity_options(options: EntityOptions) -> tuple[EntityFiles, ReadOptions]:
    others = options.copy()
    files = EntityFiles.gather(
        others.pop("entities", ()), others.pop("same_as", ()), others.pop("labels", ())
    )
    return files, cast(ReadOptions, others)
