"""Inputs that are not Atomese, made from a seed."""

from collections.abc import Iterator

from shapes import Generator, Lines


def rows(size: int) -> Iterator[tuple[int, int, int]]:
    generator = Generator(21)
    for _ in range(size):
        yield generator.randrange(size // 2), generator.randrange(50), generator.popular(size // 2)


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


def rdf_xml(size: int) -> Lines:
    yield '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="http://example.org/">'
    for head, relation, tail in rows(size):
        yield f'<rdf:Description rdf:about="urn:e{head}"><x:r{relation} rdf:resource="urn:e{tail}"/>'
        yield "</rdf:Description>"
    yield "</rdf:RDF>"


def obo(size: int) -> Lines:
    generator = Generator(24)
    yield "format-version: 1.2"
    for at in range(1, size // 2):
        yield f"\n[Term]\nid: T:{at}\nname: term {at}\nis_a: T:{generator.popular(at)}"


def ontology(size: int) -> Lines:
    """Wholes of twenty parts, under axioms that bring their rules."""
    generator = Generator(25)
    yield "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    yield ":partOf a owl:TransitiveProperty ; owl:inverseOf :hasPart ; rdfs:domain :Part ."
    yield from (f":e{at} :partOf :e{at - generator.randint(1, at % 20)} ." for at in range(size) if at % 20)


def cases(size: int) -> Lines:
    """A row for each case, with ten cells beside its key."""
    generator = Generator(26)
    yield ",".join(["id", *(f"column{at}" for at in range(10))])
    for case in range(size // 10):
        yield ",".join([f"case{case}", *(str(generator.popular(100)) for _ in range(10))])


def sightings(size: int) -> Lines:
    """Each fact is seen or missed on four days."""
    generator = Generator(27)
    yield "head,relation,tail,strength,time"
    for at in range(size):
        day = f"{generator.randint(2015, 2024)}-{generator.randint(1, 12):02}-15"
        yield f"e{at // 4},at,place{at // 4 % 100},{generator.randint(0, 1)},{day}"


def votes(size: int) -> Lines:
    """Five of two hundred sources, of differing reliability, vote on each item."""
    generator = Generator(28)
    yield "head,relation,tail,strength,source"
    for item in range(size // 5):
        for source in generator.sample(range(min(200, size // 10)), 5):
            is_right = generator.random() < 0.55 + source % 9 / 20
            yield f"item{item},is,good,{int(is_right == (item % 3 == 0))},source{source}"


def prose(size: int) -> Lines:
    """About `size` bytes of made-up words, whose frequencies follow a power law."""
    generator = Generator(22)
    words = ["".join(generator.choices("etaoinshrdlu", k=generator.randint(2, 8))) for _ in range(5000)]
    for _ in range(size // 60 + 1):
        yield " ".join(words[generator.popular(len(words))] for _ in range(10))


def sums(size: int) -> Lines:
    """Expressions with nested brackets."""
    generator = Generator(23)

    def expression() -> str:
        term = f"({expression()})" if generator.random() < 0.2 else "x"
        return f"{term}+{expression()}" if generator.random() < 0.3 else term

    return (expression() for _ in range(size))
