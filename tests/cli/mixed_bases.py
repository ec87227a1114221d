"""Draws small bases that mix classes, rules, observations, a theory, rated sources and time."""

import itertools
import random
from dataclasses import dataclass, field

from program import write

# Every name holds this mark, so that a base is renamed by replacing it.
MARK = "§"
THINGS = [f"§e{at}" for at in range(3)]
COLOURS = ["§red", "§green"]
VOTERS = ["§ann", "§bo", "§cy"]
DATES = ["2020-01-01", "2023-06-01", "2024-01-01", "2030-01-01"]
AGEING = ("--half-life", "2y", "--at", "2025-01-01")


@dataclass
class MixedBase:
    clauses: list[str] = field(default_factory=list)
    votes: list[str] = field(default_factory=list)
    theory: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)  # questions that the worlds answer
    links: list[str] = field(default_factory=list)  # questions that PLN or the hidden factors answer
    flags: tuple[str, ...] = ()

    def files(self, prefix="a_"):
        contents = {
            "base.pl": self.clauses,
            "votes.csv": ["head,relation,tail,strength,confidence,source,time", *self.votes],
            "theory.scm": self.theory,
        }
        return [write(prefix + name, *named(lines, prefix)) for name, lines in contents.items() if lines]


def named(lines, prefix="a_"):
    return [line.replace(MARK, prefix) for line in lines]


def fact(relation, *arguments):
    names = " ".join(f'(Variable "${name}")' for name in arguments)
    return f'(Evaluation (Predicate "{relation}") (List {names}))'


class Mixer:
    """Rules read only relations of their own level or below, and negate only those below."""

    LEVELS = (("§p0", "§p1"), ("§q0", "§q1"), ("§s0",))

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.classes = [f"§k{at}" for at in range(self.rng.choice([3, 4, 4, 7]))]
        self.base = MixedBase(flags=AGEING if seed % 2 else ())

    def draw(self):
        for add in (self.add_classes, self.add_facts, self.add_votes, self.add_theory, self.add_rules):
            add()
        self.add_observations()
        relations = [*itertools.chain(*self.LEVELS)]
        self.base.facts = [f"{relation}({thing})" for relation in relations for thing in THINGS]
        self.base.facts += [f"§colour({thing}, {colour})" for thing in THINGS for colour in COLOURS]
        self.base.links = [f"Inheritance({a}, {b})" for a, b in itertools.permutations(self.classes[:4], 2)]
        self.base.links += [f"Member({thing}, {name})" for thing in THINGS for name in self.classes[:3]]
        self.base.links += [f"§knows({a}, {b})" for a, b in itertools.permutations(THINGS, 2)]
        return self.base

    def strength(self):
        return round(self.rng.uniform(0.15, 0.9), 2)

    def state(self, text, strength=None):
        value = f"stv({strength or self.strength()}, {self.rng.choice([0.6, 0.9, 0.99])})"
        time = f" %@time {self.rng.choice(DATES[:3])}" if self.rng.random() < 0.3 else ""
        self.base.clauses.append(f"{value}::{text}.{time}")

    def state_or_cause(self, text):
        if self.rng.random() < 0.5:
            self.state(text)
        else:
            self.base.clauses.append(f"{self.strength()}::{text}.")

    def add_classes(self):
        """The classes are overlapping stretches of a line, so their links break no bound of probability."""
        rng = self.rng
        ranges = {}
        for name in self.classes:
            start = rng.randrange(45)
            ranges[name] = {*range(start, start + rng.randrange(25, 50)), *rng.sample(range(100), 10)}
        if rng.random() < 0.7:
            self.base.clauses += [f"stv({len(ranges[c]) / 100}, 0.99)::Concept:{c}." for c in self.classes]
        pairs = list(itertools.combinations(self.classes, 2))
        for a, b in rng.sample(pairs, rng.randint(2, len(pairs))):
            share = round(len(ranges[a] & ranges[b]) / len(ranges[a]), 2)
            self.state(f"Inheritance({a}, {b})", max(share, 0.01))
        for thing in THINGS:
            self.state(f"Member({thing}, {rng.choice(self.classes)})", rng.choice([1, None]))

    def add_facts(self):
        for relation in self.LEVELS[0]:
            for thing in self.rng.sample(THINGS, 2):
                self.state_or_cause(f"{relation}({thing})")
        for a, b in self.rng.sample(list(itertools.permutations(THINGS, 2)), 3):
            self.state_or_cause(f"§near({a}, {b})")
        self.state(f"§knows({THINGS[0]}, {THINGS[1]})")
        if self.rng.random() < 0.5:
            self.state(f"{self.rng.choice(self.LEVELS[1])}({self.rng.choice(THINGS)})")

    def add_votes(self):
        rng = self.rng
        for thing, voter in itertools.product(THINGS, VOTERS):
            if voter == VOTERS[0] or rng.random() < 0.6:
                time = rng.choice(["", *DATES[: 3 if voter == VOTERS[0] else 4]])
                strength = rng.choice([1, self.strength()])
                self.base.votes.append(f"{thing},§colour,{rng.choice(COLOURS)},{strength},0.8,{voter},{time}")
        if rng.random() < 0.6:
            self.base.clauses.append(":- functional(§colour/2).")
        if rng.random() < 0.6:
            self.base.clauses += [
                f"stv({round(rng.uniform(0.6, 0.9), 2)}, 0.95)::Reliability({voter}, §colour/2)."
                for voter in VOTERS
            ]

    def add_theory(self):
        if self.rng.random() < 0.7:
            self.base.theory = [
                f"(Theory (ctv 1 0.99 99) {fact('§knows', 'x', 'y')} (Bias (Number -2))",
                f"  (Clause (ctv 0.9 0.99 110) (Weight (Number 3)) (Given {fact('§near', 'x', 'y')})))",
            ]

    def condition(self, level):
        rng = self.rng
        unary = rng.choice([*itertools.chain(*self.LEVELS[: level + 1])])
        goals = [
            f"{rng.choice(self.LEVELS[0])}(X)",
            f"§near(X, Y), {unary}(Y)",
            f"§knows(X, Y), {unary}(Y)",
            f"Member(X, {rng.choice(self.classes)})",
            f"§colour(X, {rng.choice(COLOURS)})",
        ]
        chosen = rng.sample(goals, rng.choice([1, 1, 2]))
        if rng.random() < 0.2:
            chosen.append(f"\\+{rng.choice(self.LEVELS[level - 1])}(X)")
        return ", ".join(chosen)

    def add_rules(self):
        rng = self.rng
        for level in (1, 2):
            for relation in self.LEVELS[level]:
                are_rates = rng.random() < 0.5
                for _ in range(rng.randint(1, 2)):
                    if are_rates:
                        self.state(f"{self.condition(level)} ==> {relation}(X)")
                    else:
                        self.state_or_cause(f"{relation}(X) :- {self.condition(level)}")
                if are_rates and rng.random() < 0.3:
                    self.state(f"Predicate:{relation}")
        if rng.random() < 0.3:
            self.state_or_cause(f"\\+§s0(X) :- {rng.choice(self.LEVELS[0])}(X)")
        if rng.random() < 0.4:
            self.state(f"{rng.choice(self.LEVELS[0])}(X) ==> Member(X, {rng.choice(self.classes)})")

    def add_observations(self):
        """Each is of a sign that may or may not show, whatever else holds, so none is impossible."""
        rng = self.rng
        for at in range(rng.choice([0, 1, 2])):
            self.base.clauses += [
                f"0.2::§sign{at}.",
                f"0.8::§sign{at} :- {rng.choice(self.LEVELS[rng.choice([1, 2])])}({rng.choice(THINGS)}).",
                f"evidence(§sign{at}, {rng.choice(['true', 'false'])}).",
            ]
        if rng.random() < 0.3:
            self.base.clauses.append("0.7::false :- §q0(X), §p1(X).")


def mixed_base(seed):
    return Mixer(seed).draw()
