"""Made-up graphs with rules planted in them, for the tests of `learn rules`."""

import random

from program import ROOT, by_atom, node, records, write

FAMILY = ROOT / "examples/family.tsv"


def fact(subject, relation, target):
    return f'(Evaluation (Predicate "{relation}") (List {node(subject)} {node(target)}))'


def joined(first, second):
    return {(start, end) for start, middle in first for other, end in second if middle == other}


class Graph:
    def __init__(self, size, seed=1):
        self.random = random.Random(seed)
        self.entities = [f"e{number}" for number in range(size)]
        self.stated, self.held_out = [], []

    def pairs(self, count):
        return {tuple(self.random.sample(self.entities, 2)) for _ in range(count)}

    def add(self, relation, pairs, held=0.0, noise=0.0):
        for subject, target in sorted(pairs):
            (self.held_out if self.random.random() < held else self.stated).append(
                (subject, relation, target)
            )
        self.stated += [(a, relation, b) for a, b in sorted(self.pairs(round(noise * len(pairs))) - pairs)]
        return pairs

    def learn(self, *flags, effort=0.01):
        """The clauses by their descriptions, and the other records by their kinds."""
        for name, rows in (("facts.tsv", self.stated), ("test.tsv", self.held_out)):
            write(name, *("\t".join(map(str, row)) for row in rows))
        found = records("learn", "rules", "facts.tsv", "-o", "theory.scm", "--effort", effort, *flags)
        return {
            row["description"] if row["kind"] == "clause" else row["kind"]: row for row in reversed(found)
        }


def ask(*flags):
    return by_atom(records("ask", "facts.tsv", "theory.scm", *flags))


def families(graph, count, width, held):
    parents = {(f"g{family}", f"p{family}_{child}") for family in range(count) for child in range(width)}
    parents |= {(parent, f"c{parent}_{child}") for _, parent in parents for child in range(width)}
    graph.add("grandparent", joined(parents, graph.add("parent", parents)), held=held)


def strengths(*files, question=None):
    question = question or '(Evaluation (Variable "$r") (List (Variable "$x") (Variable "$y")))'
    found = records("ask", "facts.tsv", "theory.scm", *files, "-q", question, "--new", "--sweeps", 0)
    return {row["atom"]: row["strength"] for row in found if row["strength"] is not None}
