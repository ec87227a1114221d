"""Random logic programs, their text in each syntax, and their meaning by enumeration of all worlds.

An atom is a tuple of a predicate and its arguments, of which the capitalised ones are variables.
"""

import itertools
import math
import random
from collections import defaultdict
from dataclasses import dataclass, field, replace

from program import node

CONSTANTS = ("a", "b", "c")
FALSE = ("false",)
MOST_WORLDS = 1 << 14


def text_of(atom):
    return f"{atom[0]}({', '.join(atom[1:])})" if atom[1:] else atom[0]


def atomese_of(atom):
    arguments = "".join(" " + node(f"${term}" if term.isupper() else term) for term in atom[1:])
    return f'(Evaluation (Predicate "{atom[0]}") (List{arguments}))'


@dataclass(frozen=True)
class Clause:
    heads: tuple
    chances: tuple = (1,)
    needs: tuple = ()
    lacks: tuple = ()
    prevents: bool = False
    is_functional: bool = False
    """The heads are written as separate facts of a functional relation."""
    confidence: float = 1

    def mapped(self, change):
        parts = {name: tuple(map(change, getattr(self, name))) for name in ("heads", "needs", "lacks")}
        return replace(self, **parts)

    def instances(self):
        variables = sorted({term for atom in self.needs for term in atom[1:] if term.isupper()})
        for values in itertools.product(CONSTANTS, repeat=len(variables)):
            binding = dict(zip(variables, values, strict=True))
            yield self.mapped(lambda atom, binding=binding: tuple(binding.get(term, term) for term in atom))

    def problog(self):
        def head(atom, chance):
            value = f"stv({chance}, {self.confidence})" if self.confidence < 1 else chance
            return ("" if value == 1 else f"{value}::") + "\\+" * self.prevents + text_of(atom)

        heads = list(map(head, self.heads, self.chances))
        if self.is_functional:
            return f":- functional({self.heads[0][0]}/2). {'. '.join(heads)}."
        body = [*map(text_of, self.needs), *(f"\\+ {text_of(atom)}" for atom in self.lacks)]
        return "; ".join(heads) + (f" :- {', '.join(body)}." if body else ".")

    def atomese(self):
        [head], value = map(atomese_of, self.heads), f"(stv {self.chances[0]} {self.confidence})"
        body = [*map(atomese_of, self.needs), *(f"(Absent {atomese_of(atom)})" for atom in self.lacks)]
        if not body:
            return f"{head[:-1]} {value})"
        condition = f"(And {' '.join(body)})" if body[1:] else body[0]
        return f"(Implication {value} {condition} {f'(Not {head})' if self.prevents else head})"


@dataclass(frozen=True)
class Program:
    clauses: list
    strata: dict = field(default_factory=dict)
    """By predicate, and 0 by default. A negation or a preventer reads only lower strata."""
    observed: dict = field(default_factory=dict)

    def stratum(self, atom):
        return math.inf if atom == FALSE else self.strata.get(atom[0], 0)

    def signatures(self):
        return sorted({(h[0], len(h) - 1) for clause in self.clauses for h in clause.heads if h != FALSE})

    def atoms(self):
        return [
            (name, *terms)
            for name, n in self.signatures()
            for terms in itertools.product(CONSTANTS, repeat=n)
        ]

    def renamed(self, rename):
        """With other names for its predicates."""

        def change(atom):
            return atom if atom == FALSE else (rename(atom[0]), *atom[1:])

        return Program(
            [clause.mapped(change) for clause in self.clauses],
            {rename(name): stratum for name, stratum in self.strata.items()},
            {change(atom): holds for atom, holds in self.observed.items()},
        )

    def problog(self):
        seen = [f"evidence({text_of(atom)}, {str(holds).lower()})." for atom, holds in self.observed.items()]
        return [clause.problog() for clause in self.clauses] + seen

    def atomese(self):
        return [clause.atomese() for clause in self.clauses]

    def ground(self):
        """The instances whose positive conditions can all be derived."""
        instances = [instance for clause in self.clauses for instance in clause.instances()]
        possible = set()
        while True:
            live = [instance for instance in instances if possible.issuperset(instance.needs)]
            heads = {head for instance in live if not instance.prevents for head in instance.heads}
            if heads == possible:
                return live
            possible = heads


def outcomes_of(instance):
    """The chance of each head, and then that of none."""
    rest = 1 - sum(instance.chances)
    return [*instance.chances, rest] if rest > 1e-9 else list(instance.chances)


class Worlds:
    """Every world of a program. A set of worlds is an integer, with one bit for each."""

    def __init__(self, program):
        instances = program.ground()
        self.weights = [1.0]
        picks = []
        for instance in instances:
            size, chances = len(self.weights), outcomes_of(instance)
            copies = sum(1 << size * at for at in range(len(chances)))
            picks = [[worlds * copies for worlds in earlier] for earlier in picks]
            picks.append([((1 << size) - 1) << size * at for at in range(len(chances))])
            self.weights = [chance * weight for chance in chances for weight in self.weights]

        self.holds = defaultdict(int)
        rules = [
            (program.stratum(head), head, instance, worlds)
            for instance, picked in zip(instances, picks, strict=True)
            for head, worlds in zip(instance.heads, picked, strict=False)
        ]
        for stratum in sorted({rule[0] for rule in rules}):
            self.derive([rule[1:] for rule in rules if rule[0] == stratum])

        self.allowed = (1 << len(self.weights)) - 1 & ~self.holds[FALSE]
        for atom, holds in program.observed.items():
            self.allowed &= self.holds[atom] if holds else ~self.holds[atom]

    def derive(self, rules):
        """The least fixed point of one stratum."""

        def fires(instance, worlds):
            for atom in instance.needs:
                worlds &= self.holds[atom]
            for atom in instance.lacks:
                worlds &= ~self.holds[atom]
            return worlds

        prevented = defaultdict(int)
        for head, instance, worlds in rules:
            if instance.prevents:
                prevented[head] |= fires(instance, worlds)
        before = None
        while before != self.holds:
            before = dict(self.holds)
            for head, instance, worlds in rules:
                if not instance.prevents:
                    self.holds[head] |= fires(instance, worlds) & ~prevented[head]

    def weight(self, worlds):
        return math.fsum(itertools.compress(self.weights, map("1".__eq__, reversed(f"{worlds:b}"))))

    def probability(self, atom):
        return self.weight(self.holds[atom] & self.allowed) / self.weight(self.allowed)


class Generator(random.Random):
    """Draws programs over six predicates in three strata, which have loops but none through a negation."""

    def program(self, choices=True, observations=False):
        while True:
            self.arities = {f"p{at}": self.choice([0, 1, 1, 2]) for at in range(6)}
            self.strata = {name: at // 2 for at, name in enumerate(self.arities)}
            clauses = [self.fact(name) for name in [*self.arities, *self.choices(list(self.arities), k=2)]]
            clauses += [self.rule(choices) for _ in range(self.randint(4, 8))]
            if observations:
                clauses += [self.constraint() for _ in range(self.randint(0, 2))]
            if choices and self.random() < 0.5:
                clauses += self.functional_relation()
            self.shuffle(clauses)
            program = Program(clauses, self.strata)
            instances = program.ground()
            derived = {head for one in instances if one.needs for head in one.heads if head not in one.needs}
            if len(derived) < 5 or math.prod(len(outcomes_of(one)) for one in instances) > MOST_WORLDS:
                continue
            if not observations:
                return program
            if (worlds := Worlds(program)).allowed:
                return replace(program, observed=self.observations(program, worlds))

    def chance(self):
        return 1 if self.random() < 0.35 else self.randint(1, 19) / 20

    def atom(self, name, terms):
        return (name, *self.choices(terms, k=self.arities[name]))

    def fact(self, name):
        return Clause((self.atom(name, CONSTANTS),), (self.randint(1, 20) / 20,))

    def conditions(self, positive, negative):
        """Those that must hold, those that must not, and the terms that the first give a value."""
        needs = tuple(self.atom(name, "XXYYZa") for name in self.choices(positive, k=self.randint(1, 2)))
        terms = [*(term for atom in needs for term in atom[1:]), self.choice(CONSTANTS)]
        lacks = (self.atom(self.choice(negative), terms),) if negative and self.random() < 0.4 else ()
        return needs, lacks, terms

    def rule(self, choices):
        stratum = self.randrange(3)
        lower = [name for name, own in self.strata.items() if own < stratum]
        level = [name for name, own in self.strata.items() if own == stratum]
        prevents = bool(lower) and self.random() < 0.2
        needs, lacks, terms = self.conditions(lower if prevents else lower + 2 * level, lower)
        count = self.randint(2, 3) if choices and not prevents and self.random() < 0.25 else 1
        heads = tuple(self.atom(name, terms) for name in self.choices(level, k=count))
        return Clause(heads, self.shares(count) if count > 1 else (self.chance(),), needs, lacks, prevents)

    def shares(self, count):
        """Sixteenths, which add up exactly, and often to 1."""
        cuts = [0, *sorted(self.sample(range(1, 16), count))]
        cuts[-1] = self.choice([cuts[-1], 16])
        return tuple((high - low) / 16 for low, high in itertools.pairwise(cuts))

    def constraint(self):
        needs, lacks, _ = self.conditions(list(self.arities), list(self.arities))
        return Clause((FALSE,), (self.chance(),), needs, lacks)

    def functional_relation(self):
        """Its values for one subject, and a rule that reads them."""
        values = tuple(("value", "a", constant) for constant in self.sample(CONSTANTS, self.randint(2, 3)))
        head = self.atom(self.choice(list(self.arities)), "XY")
        return [
            Clause(values, self.shares(len(values)), is_functional=True),
            Clause((head,), (self.chance(),), (("value", "X", "Y"),)),
        ]

    def observations(self, program, worlds):
        """Some of what is so in one world that the constraints allow."""
        world = self.choice([at for at in range(len(worlds.weights)) if worlds.allowed >> at & 1])
        open_atoms = [atom for atom in program.atoms() if 0 < worlds.probability(atom) < 1]
        seen = self.sample(open_atoms, min(len(open_atoms), self.randint(1, 3)))
        return {atom: bool(worlds.holds[atom] >> world & 1) for atom in seen}

    def doubted(self, program):
        """With a confidence on each clause that has one head.

        A statement may tie a fact to its rules and so rule out what was observed. Conditioned programs
        therefore keep the facts that rules also conclude as causes.
        """
        concluded = {head[0] for clause in program.clauses if clause.needs for head in clause.heads}
        is_conditioned = program.observed or FALSE[0] in concluded

        def doubt(clause):
            if clause.heads[1:] or (is_conditioned and not clause.needs and clause.heads[0][0] in concluded):
                return clause
            return replace(clause, confidence=self.choice([0.3, 0.6, 0.9, 0.99, 1]))

        return replace(program, clauses=list(map(doubt, program.clauses)))
