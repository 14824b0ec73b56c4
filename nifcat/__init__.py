"""Fine-grained evaluation, validation and publishing of entity-linking datasets."""

from importlib import import_module
from typing import TYPE_CHECKING

from nifcat.version import __version__ as __version__

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "annotating.categorizer": "categorize",
    "annotating.merging": "Agreement Merge Tie merge",
    "converting": "convert",
    "corpus.model": "Annotation Corpus Document",
    "corpus.vocabulary": "Vocabulary",
    "display.answers": "format_answer",
    "display.findings": "format_findings",
    "display.merges": "format_merge",
    "display.outcomes": "write_outcomes",
    "display.scores": "format_scores",
    "display.statistics": "format_stats",
    "errors": "InputError MismatchError NifcatError OutputError ServiceError SettingError",
    "examples": "copy_example",
    "fetching": "fetch",
    "formats.reading": "read read_all",
    "formats.values": "from_rdflib from_rows to_rdflib to_rows",
    "formats.writing": "write",
    "linking.linker": "Linker",
    "linking.run": "link",
    "publishing.datasets": "InvalidDataError",
    "publishing.publication": "Publication",
    "publishing.publisher": "publish",
    "querying": "named_queries query query_text",
    "reporting.page": "report",
    "scoring.evaluation": "evaluate",
    "scoring.outcomes": "Outcome outcomes",
    "scoring.scores": "Evaluation FuzzyScore Interval PairedTest Ranking Score SliceScore",
    "scoring.settings": "Settings",
    "scoring.statistics": "Statistics stats",
    "serving.sandbox": "Limits",
    "serving.server": "serve",
    "store.answers": "Answer",
    "store.endpoint": "Endpoint",
    "validation.checks": "Checks",
    "validation.findings": "Finding Validation",
    "validation.fixes": "Change fix",
    "validation.validator": "validate",
}

if TYPE_CHECKING:
    from nifcat.annotating.categorizer import categorize as categorize
    from nifcat.annotating.merging import Agreement as Agreement
    from nifcat.annotating.merging import Merge as Merge
    from nifcat.annotating.merging import Tie as Tie
    from nifcat.annotating.merging import merge as merge
    from nifcat.converting import convert as convert
    from nifcat.corpus.model import Annotation as Annotation
    from nifcat.corpus.model import Corpus as Corpus
    from nifcat.corpus.model import Document as Document
    from nifcat.corpus.vocabulary import Vocabulary as Vocabulary
    from nifcat.display.answers import format_answer as format_answer
    from nifcat.display.findings import format_findings as format_findings
    from nifcat.display.merges import format_merge as format_merge
    from nifcat.display.outcomes import write_outcomes as write_outcomes
    from nifcat.display.scores import format_scores as format_scores
    from nifcat.display.statistics import format_stats as format_stats
    from nifcat.errors import InputError as InputError
    from nifcat.errors import MismatchError as MismatchError
    from nifcat.errors import NifcatError as NifcatError
    from nifcat.errors import OutputError as OutputError
    from nifcat.errors import ServiceError as ServiceError
    from nifcat.errors import SettingError as SettingError
    from nifcat.examples import copy_example as copy_example
    from nifcat.fetching import fetch as fetch
    from nifcat.formats.reading import read as read
    from nifcat.formats.reading import read_all as read_all
    from nifcat.formats.values import from_rdflib as from_rdflib
    from nifcat.formats.values import from_rows as from_rows
    from nifcat.formats.values import to_rdflib as to_rdflib
    from nifcat.formats.values import to_rows as to_rows
    from nifcat.formats.writing import write as write
    from nifcat.linking.linker import Linker as Linker
    from nifcat.linking.run import link as link
    from nifcat.publishing.datasets import InvalidDataError as InvalidDataError
    from nifcat.publishing.publication import Publication as Publication
    from nifcat.publishing.publisher import publish as publish
    from nifcat.querying import named_queries as named_queries
    from nifcat.querying import query as query
    from nifcat.querying import query_text as query_text
    from nifcat.reporting.page import report as report
    from nifcat.scoring.evaluation import evaluate as evaluate
    from nifcat.scoring.outcomes import Outcome as Outcome
    from nifcat.scoring.outcomes import outcomes as outcomes
    from nifcat.scoring.scores import Evaluation as Evaluation
    from nifcat.scoring.scores import FuzzyScore as FuzzyScore
    from nifcat.scoring.scores import Interval as Interval
    from nifcat.scoring.scores import PairedTest as PairedTest
    from nifcat.scoring.scores import Ranking as Ranking
    from nifcat.scoring.scores import Score as Score
    from nifcat.scoring.scores import SliceScore as SliceScore
    from nifcat.scoring.settings import Settings as Settings
    from nifcat.scoring.statistics import Statistics as Statistics
    from nifcat.scoring.statistics import stats as stats
    from nifcat.serving.sandbox import Limits as Limits
    from nifcat.serving.server import serve as serve
    from nifcat.store.answers import Answer as Answer
    from nifcat.store.endpoint import Endpoint as Endpoint
    from nifcat.validation.checks import Checks as Checks
    from nifcat.validation.findings import Finding as Finding
    from nifcat.validation.findings import Validation as Validation
    from nifcat.validation.fixes import Change as Change
    from nifcat.validation.fixes import fix as fix
    from nifcat.validation.validator import validate as validate
else:
    _MODULE_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name):
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'nifcat' has no attribute {name!r}")
        return getattr(import_module(f"nifcat.{_MODULE_OF[name]}"), name)

    def __dir__():
        return __all__
