"""The examples in the docstrings of the formats, and of the packages around them."""

import doctest
from importlib import import_module
from pkgutil import walk_packages

import pytest


@pytest.mark.parametrize("name", ["annotation", "corpus", "datasets", "formats", "rdf"])
def test_the_examples_hold(name):
    package = import_module(f"nifcat.{name}")
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        assert not doctest.testmod(import_module(module.name)).failed, module.name
