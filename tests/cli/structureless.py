"""Random graphs in which nothing but the degrees and kinds of its ends tells whether a pair is a fact."""

import random
from collections.abc import Callable

Triples = set[tuple[str, str, str]]


def names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


PEOPLE, CLUBS = names("p", 100), names("c", 40)


def sparse(dice: random.Random) -> Triples:
    return {(dice.choice(PEOPLE), relation, dice.choice(PEOPLE)) for relation in "rst" for _ in range(300)}


def dense_bipartite(dice: random.Random) -> Triples:
    return {(one, "r", club) for one in PEOPLE[:40] for club in CLUBS[:20] if dice.random() < 0.6}


def five_picks(dice: random.Random) -> Triples:
    return {(one, "r", club) for one in PEOPLE for club in dice.sample(CLUBS, 5)}


def ten_places(dice: random.Random) -> Triples:
    return {(one, "r", club) for club in CLUBS for one in dice.sample(PEOPLE, 10)}


def regular(dice: random.Random) -> Triples:
    return {(a, "r", b) for _ in range(4) for a, b in zip(PEOPLE, dice.sample(PEOPLE, 100), strict=True)}


def six_facts_of_any_kind(dice: random.Random) -> Triples:
    return {(one, dice.choice("rst"), club) for one in PEOPLE for club in dice.sample(CLUBS, 6)}


def tournament(dice: random.Random) -> Triples:
    pairs = [dice.sample([a, b], 2) for a in PEOPLE[:35] for b in PEOPLE[:35] if a < b]
    return {(winner, "r", loser) for winner, loser in pairs}


def partition(dice: random.Random) -> Triples:
    return {(one, dice.choice("rs"), club) for one in PEOPLE[:40] for club in CLUBS[:20]}


def heavy_tails(dice: random.Random) -> Triples:
    ranked = list(enumerate(PEOPLE, 1))
    return {(a, "r", b) for i, a in ranked for j, b in ranked if dice.random() < 8 / (i * j) ** 0.7}


def tree(dice: random.Random) -> Triples:
    return {(f"p{child}", "r", f"p{dice.randrange(child)}") for child in range(1, 400)}


def matchings(dice: random.Random) -> Triples:
    return {(a, r, b) for r in "rst" for a, b in zip(PEOPLE, dice.sample(names("c", 100), 100), strict=True)}


def table(dice: random.Random) -> Triples:
    return {(one, column, f"{column}{dice.randrange(3)}") for one in names("p", 200) for column in "rstu"}


KINDS: list[Callable[[random.Random], Triples]] = [
    sparse,
    dense_bipartite,
    five_picks,
    ten_places,
    regular,
    six_facts_of_any_kind,
    tournament,
    partition,
    heavy_tails,
    tree,
    matchings,
    table,
]
