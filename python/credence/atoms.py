"""Builds atoms in code, so that no name needs quoting by hand."""

from typing import SupportsFloat, TypeAlias

from credence import _core
from credence._tables import spell
from credence.errors import UsageError

Name: TypeAlias = str | SupportsFloat
"""A number stands for its digits, as in a table."""


class Atom(str):
    """The Atomese text of one atom. Among the members of a link, any other string names a Concept."""

    __slots__ = ()


def node(type: str, name: Name) -> Atom:
    if not isinstance(name, str) and not (name := spell(name)):
        raise UsageError("a node needs a name, and this one is missing")
    return Atom(_core.node(type, name))


def link(type: str, *members: Name) -> Atom:
    atoms = [each if isinstance(each, Atom) else node("Concept", each) for each in members]
    return Atom(_core.link(type, atoms))


def predicate(name: str) -> Atom:
    return node("Predicate", name)


def variable(name: str) -> Atom:
    return node("Variable", name)


def inheritance(a: Name, b: Name) -> Atom:
    return link("Inheritance", a, b)


def similarity(a: Name, b: Name) -> Atom:
    return link("Similarity", a, b)


def member(x: Name, group: Name) -> Atom:
    return link("Member", x, group)


def implication(a: Name, b: Name) -> Atom:
    return link("Implication", a, b)


def evaluation(relation: str, *arguments: Name) -> Atom:
    """With two arguments, the atom of the table row `head, relation, tail`."""
    return link("Evaluation", predicate(relation), link("List", *arguments))
