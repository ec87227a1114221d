"""Reasoning over uncertain knowledge. Start at KnowledgeBase."""

from credence._core import version as __version__
from credence.answers import Answers
from credence.atoms import (
    Atom,
    evaluation,
    implication,
    inheritance,
    link,
    member,
    node,
    predicate,
    similarity,
    variable,
)
from credence.errors import (
    CredenceWarning,
    Error,
    FileError,
    InputError,
    LimitError,
    StoppedEarlyWarning,
    UsageError,
)
from credence.knowledge_base import KnowledgeBase
from credence.options import describe_options
from credence.results import (
    CheckReport,
    Explanation,
    Learned,
    LearnedRules,
    LearnedSources,
    LearnedStrengths,
    Record,
    Result,
)
from credence.rows import Answer, Belief, Interval, Unanswered

__all__ = [
    "Answer",
    "Answers",
    "Atom",
    "Belief",
    "CheckReport",
    "CredenceWarning",
    "Error",
    "Explanation",
    "FileError",
    "InputError",
    "Interval",
    "KnowledgeBase",
    "Learned",
    "LearnedRules",
    "LearnedSources",
    "LearnedStrengths",
    "LimitError",
    "Record",
    "Result",
    "StoppedEarlyWarning",
    "Unanswered",
    "UsageError",
    "__version__",
    "describe_options",
    "evaluation",
    "implication",
    "inheritance",
    "link",
    "member",
    "node",
    "predicate",
    "similarity",
    "variable",
]
