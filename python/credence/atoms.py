"""Builds atoms in code, so that no name needs quoting by hand."""

from credence import _core


class Atom(str):
    """The Atomese text of one atom. Among the members of a link, any other string names a Concept."""

    __slots__ = ()


def node(type: str, name: str) -> Atom:
    return Atom(_core.node(type, name))


def link(type: str, *members: str) -> Atom:
    atoms = [each if isinstance(each, Atom) else node("Concept", each) for each in members]
    return Atom(_core.link(type, atoms))


def predicate(name: str) -> Atom:
    return node("Predicate", name)


def variable(name: str) -> Atom:
    return node("Variable", name)


def inheritance(a: str, b: str) -> Atom:
    return link("Inheritance", a, b)


def similarity(a: str, b: str) -> Atom:
    return link("Similarity", a, b)


def member(x: str, group: str) -> Atom:
    return link("Member", x, group)


def implication(a: str, b: str) -> Atom:
    return link("Implication", a, b)


def evaluation(relation: str, *arguments: str) -> Atom:
    """With two arguments, the atom of the table row `head, relation, tail`."""
    return link("Evaluation", predicate(relation), link("List", *arguments))
