"""The laws Local, Smooth and Calibrated for classes, and belief propagation against enumeration."""

import itertools
import math
import random

import pytest
from populations import Population
from program import ROOT, by_atom, isa, node, records, told, write

pytestmark = pytest.mark.slow

NUMBERS = ("strength", "count", "interval", "histogram")


def member(individual, name):
    return f"(Member {node(individual)} {node(name)})"


@pytest.mark.parametrize("classes", [4, 9, 20])
def test_knowledge_that_shares_no_name_changes_nothing(classes):
    population = Population(classes, 2, seed=classes)
    write("own.scm", *population.knowledge(share=0.6))
    write("other.scm", *Population(24, 0, seed=1, prefix="other").knowledge())
    # The default number of sweeps depends on how much there is to do.
    alone = by_atom(records("infer", "own.scm", "--sweeps", 64))
    beside = by_atom(records("infer", "own.scm", "other.scm", "--sweeps", 64))
    assert len(alone) >= classes
    for atom, row in alone.items():
        assert [row[field] for field in NUMBERS] == [beside[atom][field] for field in NUMBERS]


def test_renaming_changes_nothing_beyond_sampling_error():
    def strengths(prefix):
        population = Population(20, 2, seed=1, prefix=prefix)
        write("base.scm", *population.knowledge(share=0.6))
        return records("ask", "base.scm", "--queries", write("q.scm", *(isa(*p) for p in population.hidden)))

    for first, second in zip(strengths("c"), strengths("renamed"), strict=True):
        assert (
            abs(first["strength"] - second["strength"])
            < 6 * math.hypot(first["error"], second["error"]) + 0.005
        )


def answers_of(variants, question):
    """Asks all variants of a base in one run, each under names of its own."""
    lines, questions = [], []
    for place, variant in enumerate(variants):
        lines += [line.replace('(Concept "', f'(Concept "{place}/') for line in variant]
        questions.append(question.replace('(Concept "', f'(Concept "{place}/'))
    return records("ask", write("all.scm", *lines), "--queries", write("q.scm", *questions), "--sweeps", 0)


def largest_steps(variants, question):
    """The greatest change in strength and in confidence between neighbours."""
    rows = answers_of(variants, question)
    return [
        max(abs(a[field] - b[field]) for a, b in itertools.pairwise(rows))
        for field in ("strength", "confidence")
    ]


STEPS = [step / 400 for step in range(20, 400)]
PENGUINS = {
    ("bird", "flyer"): 0.9,
    ("penguin", "bird"): 1,
    ("penguin", "flyer"): 0,
    ("x", "bird"): 1,
    ("x", "penguin"): 0.8,
}
EXCEPTION = {("x", "bird"): 1, ("bird", "flyer"): 0.95, ("x", "flyer"): 0.2}
SHARED_FACT = {
    ("x", "m"): 0.98,
    ("m", "up"): 1,
    ("up", "flyer"): 0.9,
    ("m", "down"): 0.9,
    ("down", "flyer"): 0.2,
}


@pytest.mark.parametrize("rates", [False, True])
@pytest.mark.parametrize("links", [PENGUINS, EXCEPTION, SHARED_FACT])
def test_no_strength_or_confidence_in_an_argument_is_a_cliff(links, rates):
    sizes = {"x": 0.001, "penguin": 0.01, "m": 0.01, "bird": 0.1, "up": 0.1, "down": 0.1, "flyer": 0.3}
    fixed = [told(node(name), size, 0.999) for name, size in sizes.items()] if rates else []
    for moved in links:
        rest = fixed + [told(isa(*pair), strength, 0.95) for pair, strength in links.items() if pair != moved]
        for values in ([(step, 0.95) for step in STEPS], [(links[moved], step) for step in STEPS]):
            variants = [[*rest, told(isa(*moved), *value)] for value in values]
            assert max(largest_steps(variants, isa("x", "flyer"))) < 0.04, moved


@pytest.mark.parametrize("seed", range(12))
def test_a_small_change_to_a_random_argument_makes_a_small_change(seed):
    rng = random.Random(seed)
    middles = [f"m{place}" for place in range(4)]
    pairs = (
        [("x", m) for m in middles]
        + [(m, "y") for m in middles]
        + rng.sample(list(itertools.combinations(middles, 2)), 2)
    )
    values = {pair: (rng.choice([rng.random(), 0.95]), rng.choice([0.6, 0.9, 0.99])) for pair in pairs}
    moved = rng.choice(pairs)
    variants = [
        [
            told(isa(*pair), step if pair == moved else strength, confidence)
            for pair, (strength, confidence) in values.items()
        ]
        for step in STEPS
    ]
    assert max(largest_steps(variants, isa("x", "y"))) < 0.04


def tangle(rng, rates):
    """Arguments from x to y that share facts and run in circles, as a function of one number in them."""
    middles = [f"m{place}" for place in range(4)]
    pairs = [("x", m) for m in middles] + [(m, "y") for m in middles]
    pairs += rng.sample([*itertools.permutations(middles, 2), ("x", "y"), ("y", "m0")], 4)
    values = {isa(*pair): [rng.choice([rng.random(), 0.95]), rng.choice([0.6, 0.9, 0.99])] for pair in pairs}
    if rates:
        values |= {node(name): [rng.uniform(0.3, 0.5), 0.999] for name in ["x", "y", *middles]}
    moved, part = rng.choice(list(values)), rng.randrange(2)

    def lines(number):
        values[moved][part] = number
        return [told(atom, *value) for atom, value in values.items()]

    return lines


@pytest.mark.parametrize("rates", [False, True])
def test_the_steepest_step_of_a_tangle_vanishes_as_it_is_cut_finer(rates):
    """A slope may be steep, but only a jump keeps its height."""
    parts = 16
    bases = [tangle(random.Random(seed), rates) for seed in range(40)]
    ranges = [(0.05, 0.99)] * len(bases)
    for _ in range(3):
        grids = [[low + (high - low) * at / parts for at in range(parts + 1)] for low, high in ranges]
        variants = [base(number) for base, grid in zip(bases, grids, strict=True) for number in grid]
        rows = iter(answers_of(variants, isa("x", "y")))
        steepest = []
        for grid in grids:
            points = [(row["strength"], row["confidence"]) for row in itertools.islice(rows, len(grid))]
            steps = map(math.dist, points, points[1:])
            steepest.append(max(zip(steps, itertools.pairwise(grid), strict=True)))
        ranges = [ends for _, ends in steepest]
    assert max(step for step, _ in steepest) < 0.02


def test_the_factors_take_over_from_pln_gradually():
    """As all surveys grow surer, the say of the factors goes from nothing to all."""
    population = Population(10, 2, seed=5)
    rates = population.knowledge(share=0)
    asked, *surveyed = population.hidden
    shares, strengths = [], []
    for step in range(40):
        count = 0.5 * 1.1**step
        links = [told(isa(*pair), population.truth(*pair), count / (count + 1)) for pair in surveyed[::2]]
        rows = records("explain", write("base.scm", *rates, *links), "-q", isa(*asked))
        shares.append(
            sum(step["share"] for step in rows[1]["derivations"] if step["rule"] == "hidden-factors")
        )
        strengths.append(rows[0]["strength"])
    assert max(shares) - min(shares) > 0.3
    assert max(abs(a - b) for a, b in itertools.pairwise(strengths)) < 0.04


@pytest.mark.parametrize("seed", range(8))
def test_in_a_tree_an_individual_and_a_conjunction_are_answered_exactly(seed):
    rng = random.Random(seed)
    size = 7
    parents = [rng.randrange(place) for place in range(1, size)]
    chances = [(rng.uniform(0.05, 0.3), rng.uniform(0.6, 0.95)) for _ in parents]

    def mass(given):
        total = 0
        for world in itertools.product((0, 1), repeat=size):
            if all(world[name] == holds for name, holds in given.items()):
                steps = (
                    chances[at][world[parent]] if world[at + 1] else 1 - chances[at][world[parent]]
                    for at, parent in enumerate(parents)
                )
                total += (0.3 if world[0] else 0.7) * math.prod(steps)
        return total

    lines = [told(node(name), mass({name: 1}), 1) for name in range(size)]
    for child, parent in enumerate(parents, 1):
        a, b = rng.choice([(child, parent), (parent, child)])
        lines.append(told(isa(a, b), mass({a: 1, b: 1}) / mass({a: 1}), 1))
    target, *known = rng.sample(range(size), 4)
    given = {name: rng.randrange(2) for name in known}
    lines += [told(member("x", name), holds, 1) for name, holds in given.items()]
    conjuncts = " ".join(node(name) if holds else f"(Not {node(name)})" for name, holds in given.items())
    questions = [member("x", target), f"(Inheritance (And {conjuncts}) {node(target)})"]
    rows = records("ask", write("base.scm", *lines), "--queries", write("q.scm", *questions), "--sweeps", 0)
    assert [row["strength"] for row in rows] == pytest.approx(
        [mass(given | {target: 1}) / mass(given)] * 2, abs=1e-4
    )


@pytest.mark.parametrize("base", ["surveys", "animals", "two-peaks", "survey", "near-crisp"])
def test_each_interval_holds_nine_tenths_of_its_histogram(base):
    files = {
        "surveys": lambda: write("base.scm", *Population(16, 2, seed=1).knowledge(share=0.7)),
        "near-crisp": lambda: write(
            "base.scm",
            told(isa("a", "b"), 0.999, 0.5),
            told(isa("b", "c"), 1, 0.8),
            told(isa("c", "d"), 1, 0.9),
        ),
    }
    file = files[base]() if base in files else ROOT / "examples" / f"{base}.scm"
    for row in records("infer", file, "--all", "--bins", 100):
        low, high = (int(min(end * 100, 99)) for end in row["interval"])
        bins = row["histogram"]
        assert sum(bins[max(0, low - 1) : high + 2]) >= 0.895, row["text"]
        assert sum(bins[low + 2 : max(0, high - 1)]) <= 0.905 or row["strength"] * 100 // 1 in (
            low,
            high,
        ), row["text"]
