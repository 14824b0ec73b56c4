"""One module for each linking service. A module declares itself by listing its `SERVICES`.

The choices of `--with`, the help text and the key variables all come from those lists.
"""

import pkgutil
from functools import cache
from importlib import import_module

from nifcat.linking.service import Service


@cache
def load_services() -> dict[str, Service]:
    """Collect the services of every module in this package, by name."""
    modules = [
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return {service.name: service for module in modules for service in module.SERVICES}
