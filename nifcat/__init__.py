"""Fine-grained evaluation, validation and publishing of entity-linking datasets."""

import lazy_loader

from nifcat.runtime.version import __version__ as __version__

# The public names are listed in `__init__.pyi`. Each loads on first use, so that a command pays
# only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
