"""Inputs that are not Atomese, made from a seed."""

from collections.abc import Iterator

from shapes import Dice, Lines


def rows(size: int) -> Iterator[tuple[int, int, int]]:
    dice = Dice(21)
    for _ in range(size):
        yield dice.randrange(size // 2), dice.randrange(50), dice.popular(size // 2)


def tsv(size: int) -> Lines:
    return (f"e{head}\tr{relation}\te{tail}" for head, relation, tail in rows(size))


def csv(size: int) -> Lines:
    return (f'"e, {head}",r{relation},"e, {tail}"' for head, relation, tail in rows(size))


def metta(size: int) -> Lines:
    return (f"(Inheritance e{head} e{tail})" for head, _, tail in rows(size))


def n_triples(size: int) -> Lines:
    for row in rows(size):
        yield "<http://example.org/e{}> <http://example.org/r{}> <http://example.org/e{}> .".format(*row)


def turtle(size: int) -> Lines:
    yield "@prefix : <http://example.org/> ."
    yield from (f":e{head} :r{relation} :e{tail} ." for head, relation, tail in rows(size))


def prose(size: int) -> Lines:
    """About `size` bytes of made-up words, whose frequencies follow a power law."""
    dice = Dice(22)
    words = ["".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 8))) for _ in range(5000)]
    for _ in range(size // 60 + 1):
        yield " ".join(words[dice.popular(len(words))] for _ in range(10))


def sums(size: int) -> Lines:
    """Expressions with nested brackets."""
    dice = Dice(23)

    def expression() -> str:
        term = f"({expression()})" if dice.random() < 0.2 else "x"
        return f"{term}+{expression()}" if dice.random() < 0.3 else term

    return (expression() for _ in range(size))
