"""Knowledge of awkward shapes, made from a seed. Each shape yields about `size` statements of Atomese."""

import math
import random
from collections.abc import Iterator

Lines = Iterator[str]


def concept(name: object) -> str:
    return f'(Concept "{name}")'


def link(kind: str, first: object, second: object, value: str = "") -> str:
    return f"({kind} {value} {concept(first)} {concept(second)})"


def holds(predicate: object, *arguments: str, value: str = "") -> str:
    argument = arguments[0] if len(arguments) == 1 else f"(List {' '.join(arguments)})"
    return f'(Evaluation {value} (Predicate "{predicate}") {argument})'


X, Y, Z = (f'(Variable "${name}")' for name in "xyz")


class Generator(random.Random):
    def value(self, low: float = 0.6, high: float = 0.95) -> str:
        return f"(stv {self.uniform(low, high):.3f} {self.uniform(0.7, 0.98):.3f})"

    def popular(self, count: int) -> int:
        """A number below `count`, with a chance of about one over its rank."""
        return int(count ** self.random()) - 1


def chains(size: int) -> Lines:
    """Chains of twenty classes each."""
    generator = Generator(1)
    for at in range(size):
        if at % 20:
            yield link("Inheritance", at - 1, at, generator.value(0.9, 0.99))


def cliques(size: int) -> Lines:
    """Groups of twenty classes with base rates, in which half of all pairs are linked."""
    generator = Generator(2)
    for group in range(0, max(1, size // 210) * 20, 20):
        for first in range(group, group + 20):
            yield f'(Concept "{first}" (stv {generator.uniform(0.25, 0.35):.3f} 0.99))'
            for second in range(group, group + 20):
                if first != second and generator.random() < 0.5:
                    yield link("Inheritance", first, second, generator.value(0.2, 0.6))


def hubs(size: int) -> Lines:
    """A taxonomy in which the number of a class's children follows a power law."""
    generator = Generator(3)
    for child in range(1, size):
        yield link("Inheritance", child, generator.popular(child), generator.value())


def long_names(size: int) -> Lines:
    """Separate links between names of a thousand bytes that differ only at the end."""
    stem = "http://example.org/" + "é/" * 325
    for at in range(size // 10):
        yield link("Inheritance", f"{stem}{at}", f"{stem}kind{at % 100}")


def triples(size: int) -> Lines:
    """A graph of fifty relations whose objects follow a power law."""
    generator = Generator(4)
    things = size // 2
    for _ in range(size):
        ends = concept(generator.randrange(things)), concept(generator.popular(things))
        yield holds(f"r{generator.randrange(50)}", *ends, value=generator.value())


def similarities(size: int) -> Lines:
    """Rows of six classes, each like the next."""
    generator = Generator(5)
    for at in range(size):
        if at % 6:
            yield link("Similarity", at - 1, at, generator.value())


def implications(size: int) -> Lines:
    """Propositions that each follow from two earlier ones of their hundred."""
    generator = Generator(6)
    for at in range(size // 2):
        if at % 100 < 5:
            yield f'(Concept "{at}" {generator.value()})'
            continue
        for cause in generator.sample(range(at - at % 100, at), 2):
            yield link("Implication", cause, at, generator.value())


def members(size: int) -> Lines:
    """Individuals in five classes each, and a shallow taxonomy over those."""
    generator = Generator(7)
    classes = max(10, math.isqrt(size))
    for kind in range(1, classes):
        yield link("Inheritance", kind, kind // 8, generator.value())
    for one in range(size // 5):
        for kind in generator.sample(range(classes), 5):
            yield link("Member", f"i{one}", kind, generator.value())


def wide_conjunctions(size: int) -> Lines:
    """One rule with a hundred conditions, which half of the individuals meet."""
    generator = Generator(8)
    conditions = " ".join(holds(f"p{at}", X) for at in range(100))
    yield f"(Implication (stv 0.9 0.9) (And {conditions}) {holds('all', X)})"
    for one in range(max(2, size // 100)):
        for at in range(100 - one % 2):
            yield holds(f"p{at}", concept(one), value=generator.value(0.99, 1))


def patients(size: int) -> Lines:
    """Uncertain facts about individuals, with base rates and a few rules."""
    generator = Generator(9)
    for name, rate in ("smokes", 0.2), ("coughs", 0.1), ("ill", 0.05), ("stressed", 0.3), ("absent", 0.1):
        yield f'(Predicate "{name}" (stv {rate} 0.99))'
    for cause, effect, strength in ("smokes", "ill", 0.2), ("coughs", "ill", 0.3), ("ill", "absent", 0.8):
        yield f"(Implication (stv {strength} 0.9) {holds(cause, X)} {holds(effect, X)})"
    both = f"(And {holds('friend', X, Y)} {holds('smokes', Y)})"
    yield f"(Implication (stv 0.6 0.9) {both} {holds('stressed', X)})"
    people = size // 4
    for one in range(people):
        for name in "smokes", "coughs":
            yield holds(name, concept(one), value=generator.value(0.05, 0.95))
        for _ in range(2):
            yield holds("friend", concept(one), concept(generator.popular(people)), value=generator.value())


def ancestors(size: int) -> Lines:
    """A left-recursive rule over family trees of a hundred people."""
    generator = Generator(10)
    yield f"(Implication (stv 1 0.99) {holds('parent', X, Y)} {holds('ancestor', X, Y)})"
    step = f"(And {holds('ancestor', X, Y)} {holds('parent', Y, Z)})"
    yield f"(Implication (stv 1 0.99) {step} {holds('ancestor', X, Z)})"
    for one in range(size):
        if one % 100:
            parent = generator.randrange(one - one % 100, one)
            yield holds("parent", concept(parent), concept(one), value=generator.value(0.9, 1))


def formulas(size: int) -> Lines:
    """Connectives, quantifiers and contexts that the file mentions without a value."""
    generator = Generator(11)
    for at in range(size // 6):
        a, b, c = (holds(f"{name}{at // 10}", concept(at)) for name in "abc")
        for name in "abc":
            yield holds(f"{name}{at // 10}", concept(at), value=generator.value())
        yield f"(Implication (stv 0.9 0.9) (And {a} (Or {b} (Not {c}))) {holds('d', concept(at))})"
        yield f"(Implication (stv 0.9 0.9) (Exists {X} {holds(f'a{at // 10}', X)}) {holds('e', concept(at))})"
        yield f"(Context {generator.value()} {concept('here')} {link('Inheritance', at, f'kind{at}')})"


def mixed_hub(size: int) -> Lines:
    """One predicate with all the facts, and a few links to other predicates."""
    generator = Generator(12)
    for other in range(2):
        yield f'(Implication {generator.value()} (Predicate "hub") (Predicate "other{other}"))'
    for one in range(size):
        yield holds("hub", concept(one), value=generator.value())


def traits(size: int) -> Lines:
    """Kinds with eight properties each, and the base rates of both."""
    generator = Generator(13)
    kinds = max(2, size // 9)
    for trait in range(kinds // 4 + 8):
        yield f'(Concept "trait{trait}" (stv 0.2 0.99))'
    for kind in range(kinds):
        yield f'(Concept "{kind}" (stv 0.01 0.99))'
        for trait in generator.sample(range(kinds // 4 + 8), 8):
            yield link("Inheritance", kind, f"trait{trait}", generator.value())


def families(size: int) -> Lines:
    """Parents and most grandparents, for a learner to find the rule."""
    generator = Generator(14)
    parents = [generator.randrange(one - one % 50, one) if one % 50 else one for one in range(size // 2)]
    for one, parent in enumerate(parents):
        if one != parent:
            yield holds("parent", concept(parent), concept(one))
        if parent != parents[parent] and generator.random() < 0.8:
            yield holds("grandparent", concept(parents[parent]), concept(one))


def diseases(size: int) -> Lines:
    """Causes with base rates, which each bring five of a hundred signs."""
    generator = Generator(15)
    for cause in range(max(2, size // 6)):
        yield f'(Predicate "cause{cause}" (stv {generator.uniform(0.0001, 0.001):.5f} 0.99))'
        for sign in {cause % 2, *generator.sample(range(100), 4)}:
            yield f'(Implication {generator.value()} (Predicate "cause{cause}") (Predicate "sign{sign}"))'
