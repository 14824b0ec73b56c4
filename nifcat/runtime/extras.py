"""Libraries that nifcat does not install unless it is asked to."""

from importlib import import_module
from typing import Any

from nifcat.runtime.errors import NifcatError


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise NifcatError(
            f"this needs {module.partition('.')[0]}. In nifcat's folder, run: "
            f"pip install '.[{extra}]'"
        ) from None
