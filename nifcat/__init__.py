"""Fine-grained evaluation, validation and publishing of entity-linking datasets."""

from importlib import import_module
from typing import TYPE_CHECKING

from nifcat.runtime.version import __version__ as __version__

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "annotation.categorizer": "categorize",
    "annotation.merging": "Agreement Merge Tie merge",
    "annotation.conversion": "convert",
    "corpus.model": "Annotation Corpus Document",
    "corpus.vocabulary": "Vocabulary",
    "querying.printing": "format_answer",
    "validation.printing": "format_findings",
    "annotation.merge_printing": "format_merge",
    "scoring.printing.outcomes": "write_outcomes",
    "scoring.printing.scores": "format_scores",
    "scoring.printing.statistics": "format_stats",
    "runtime.errors": "InputError MismatchError NifcatError OutputError ServiceError SettingError",
    "datasets.examples": "copy_example",
    "datasets.paper": "fetch",
    "formats.reading": "read read_all",
    "formats.values": "from_rdflib from_rows to_rdflib to_rows",
    "formats.writing": "write",
    "linking.linker": "Linker",
    "linking.run": "link",
    "publishing.datasets": "InvalidDataError",
    "publishing.publication": "Publication",
    "publishing.publisher": "publish",
    "querying.queries": "named_queries query query_text",
    "reporting.page": "report",
    "scoring.evaluation": "evaluate",
    "scoring.outcomes": "Outcome outcomes",
    "scoring.scores": "Evaluation FuzzyScore Interval PairedTest Ranking Score SliceScore",
    "scoring.settings": "Settings",
    "scoring.statistics": "Statistics stats",
    "publishing.serving.sandbox": "Limits",
    "publishing.serving.server": "serve",
    "sparql.answers": "Answer",
    "sparql.endpoint": "Endpoint",
    "validation.checks": "Checks",
    "validation.findings": "Finding Validation",
    "validation.fixes": "Change fix",
    "validation.validator": "validate",
}

if TYPE_CHECKING:
    from nifcat.annotation.categorizer import categorize as categorize
    from nifcat.annotation.conversion import convert as convert
    from nifcat.annotation.merge_printing import format_merge as format_merge
    from nifcat.annotation.merging import Agreement as Agreement
    from nifcat.annotation.merging import Merge as Merge
    from nifcat.annotation.merging import Tie as Tie
    from nifcat.annotation.merging import merge as merge
    from nifcat.corpus.model import Annotation as Annotation
    from nifcat.corpus.model import Corpus as Corpus
    from nifcat.corpus.model import Document as Document
    from nifcat.corpus.vocabulary import Vocabulary as Vocabulary
    from nifcat.datasets.examples import copy_example as copy_example
    from nifcat.datasets.paper import fetch as fetch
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
    from nifcat.publishing.serving.sandbox import Limits as Limits
    from nifcat.publishing.serving.server import serve as serve
    from nifcat.querying.printing import format_answer as format_answer
    from nifcat.querying.queries import named_queries as named_queries
    from nifcat.querying.queries import query as query
    from nifcat.querying.queries import query_text as query_text
    from nifcat.reporting.page import report as report
    from nifcat.runtime.errors import InputError as InputError
    from nifcat.runtime.errors import MismatchError as MismatchError
    from nifcat.runtime.errors import NifcatError as NifcatError
    from nifcat.runtime.errors import OutputError as OutputError
    from nifcat.runtime.errors import ServiceError as ServiceError
    from nifcat.runtime.errors import SettingError as SettingError
    from nifcat.scoring.evaluation import evaluate as evaluate
    from nifcat.scoring.outcomes import Outcome as Outcome
    from nifcat.scoring.outcomes import outcomes as outcomes
    from nifcat.scoring.printing.outcomes import write_outcomes as write_outcomes
    from nifcat.scoring.printing.scores import format_scores as format_scores
    from nifcat.scoring.printing.statistics import format_stats as format_stats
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
    from nifcat.sparql.answers import Answer as Answer
    from nifcat.sparql.endpoint import Endpoint as Endpoint
    from nifcat.validation.checks import Checks as Checks
    from nifcat.validation.findings import Finding as Finding
    from nifcat.validation.findings import Validation as Validation
    from nifcat.validation.fixes import Change as Change
    from nifcat.validation.fixes import fix as fix
    from nifcat.validation.printing import format_findings as format_findings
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
