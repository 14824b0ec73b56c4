"""HTML pages. Templates escape everything, so corpus text stays text."""

from base64 import b64encode
from functools import cache
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nifcat.pages.links import format_links
from nifcat.rdf.namespaces import abbreviate
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.resources import PACKAGE
from nifcat.runtime.version import __version__


@cache
def _get_environment() -> Environment:
    environment = Environment(
        # Each feature keeps its own templates, and they all extend the frame in this package.
        loader=FileSystemLoader(sorted(PACKAGE.rglob("templates"))),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "counted": pluralize,
        "links": format_links,
        "local_name": get_local_name,
        "prefixed": abbreviate,
        "thousands": "{:,}".format,
        "unquoted": unquote,
    }
    environment.tests["web"] = lambda iri: str(iri).startswith(("http://", "https://"))
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals |= {"version": __version__}
    return environment


def render(template: str, **values: object) -> str:
    """Fill in a template, which is named by its file in any `templates` folder."""
    return _get_environment().get_template(template).render(values)


def map_modules(*features: str) -> dict[str, dict[str, str]]:
    """An import map that holds these features' scripts, so that one file can have real modules.

    `reporting/scripts/main.js` is imported as `reporting/main.js`.
    """
    return {
        "imports": {
            f"{feature}/{file.name}": "data:text/javascript;base64,"
            + b64encode(file.read_bytes()).decode()
            for feature in features
            for file in sorted((PACKAGE / feature / "scripts").glob("*.js"))
        }
    }
