"""ProbLog programs and Bayesian networks, made from a seed. Each has about `size` statements."""

import math

from shapes import Generator, Lines
from texts import rows


def facts(size: int) -> Lines:
    """Fifty predicates, in no order."""
    return (f"r{relation}(e{head}, e{tail})." for head, relation, tail in rows(size))


def hierarchy(size: int) -> Lines:
    """The closure of a forest of trees with a hundred members."""
    generator = Generator(31)
    yield "above(A, B) :- parent(A, B). above(A, C) :- parent(A, B), above(B, C)."
    yield "size(A, N) :- parent(_, A), aggregate_all(count, parent(_, A), N)."
    yield from (f"parent(n{at}, n{at - generator.randint(1, at % 100)})." for at in range(size) if at % 100)


def risks(size: int) -> Lines:
    """Small programs side by side, whose proofs share facts and whose strengths are in doubt."""
    generator = Generator(32)
    yield "stv(0.8, 0.9)::down(S) :- uses(S, P), fails(P)."
    yield "stv(0.3, 0.9)::late(S) :- down(S), uses(S, P), fails(P)."
    for part in range(size // 4):
        yield f"stv({generator.uniform(0.05, 0.4):.2f}, 0.95)::fails(p{part})."
        yield from (f"uses(s{part}, p{part - part % 8 + other})." for other in generator.sample(range(8), 3))


def roads(size: int) -> Lines:
    """Reachability over uncertain roads with many cycles, which only sampling can answer."""
    generator = Generator(33)
    yield "reach(n0). reach(B) :- road(A, B), reach(A)."
    for at in range(size):
        yield f"{generator.randint(2, 14) / 16}::road(n{at // 4}, n{generator.randrange(size // 4)})."


def alarms(size: int) -> Lines:
    """Each alarm watches three neighbouring parts, and all are observed."""
    generator, parts = Generator(3), size // 5
    yield "0.05::fault(P) :- part(P). 0.9::alarm(A) :- watches(A, P), fault(P). 0.02::alarm(A) :- part(A)."
    for at in range(parts):
        yield f"part({at}). evidence(alarm({at}), {'true' if generator.random() < 0.2 else 'false'})."
        yield from (f"watches({at}, {(at + step) % parts})." for step in (0, 1, 3))


def grid(size: int) -> Lines:
    """Neighbours tend to agree. A large one is far too wide to be exact."""
    generator, side = Generator(4), math.isqrt(size // 3)
    yield "0.3::false :- next(A, B), on(A), \\+ on(B). 0.3::false :- next(A, B), \\+ on(A), on(B)."
    for at in range(side * side):
        yield f"{generator.randint(4, 12) / 16}::on({at})."
        yield from (f"next({at}, {(at + step) % side**2})." for step in (1, side))


def unfitted(size: int) -> Lines:
    """Three strengths to fit, from a sign that is observed and a cause that is not."""
    generator = Generator(36)
    yield "t(_)::ill(X) :- exposed(X). t(_)::sign(X) :- ill(X). t(_)::sign(X) :- person(X)."
    yield "0.9::test(X) :- ill(X)."
    for at in range(size // 3):
        is_ill = at % 2 == 0 and generator.random() < 0.4
        has_sign = generator.random() < (0.8 if is_ill else 0.1)
        yield f"person({at}). evidence(sign({at}), {str(has_sign).lower()})."
        if at % 2 == 0:
            yield f"exposed({at}). evidence(test({at}), {str(is_ill and generator.random() < 0.9).lower()})."


def network(size: int) -> Lines:
    """In BIF: variables of three states, each with two parents among the six before it."""
    generator, states = Generator(37), "abc"

    def row() -> str:
        first, second = generator.randint(1, 4), generator.randint(1, 4)
        return f"0.{first}, 0.{second}, 0.{10 - first - second};"

    yield "network made {}"
    yield from (f"variable v{at} {{ type discrete [3] {{ a, b, c }}; }}" for at in range(size))
    yield from (f"probability (v{at}) {{ table {row()} }}" for at in range(6))
    for at in range(6, size):
        parents = ", ".join(f"v{parent}" for parent in generator.sample(range(at - 6, at), 2))
        table = " ".join(f"({one}, {other}) {row()}" for one in states for other in states)
        yield f"probability (v{at} | {parents}) {{ {table} }}"
