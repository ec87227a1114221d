"""Standard workloads of Datalog, each as facts, as rules, and as the SQL that a DuckDB user would write."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from end_to_end import hypernym_links

Facts = dict[str, list[tuple[object, ...]]]


@dataclass(frozen=True)
class Shape:
    facts: Callable[[random.Random], Facts]
    rules: str
    sql: str
    """It makes the table `result`, with a row for each answer."""
    sql_round: str = ""
    """Where no recursive query can say it: this is repeated until the table `delta` is empty."""
    question: str = ""


def edges(pairs: Iterable[tuple[object, object]]) -> Facts:
    return {"edge": list(dict.fromkeys(pairs))}


def random_edges(rng: random.Random, nodes: int, count: int) -> Facts:
    return edges((rng.randrange(nodes), rng.randrange(nodes)) for _ in range(count))


def skewed(rng: random.Random, size: int) -> int:
    """Each number is about as likely as one over it, so the first few are hubs."""
    return int(size ** rng.random()) - 1


def wheel(spokes: int) -> Facts:
    """Any join of two of its edges has spokes² rows, but it has few triangles."""
    rim = range(1, spokes)
    return edges([*((0, at) for at in rim), *((at, 0) for at in rim), *((at, at + 1) for at in rim[::2])])


def program(rng: random.Random) -> Facts:
    """Functions of 50 variables each, which seldom touch each other's."""
    size = 100_000

    def pairs(count: int) -> list[tuple[object, ...]]:
        firsts = (rng.randrange(size) for _ in range(count))
        near = ((at, at - at % 50 + rng.randrange(50)) for at in firsts)
        return list({(at, other if rng.random() < 0.98 else rng.randrange(size)): 0 for at, other in near})

    return {"new": pairs(40_000), "copy": pairs(70_000), "load": pairs(8000), "store": pairs(8000)}


def ontology(rng: random.Random) -> Facts:
    classes, properties, things = 3000, 200, 60_000
    triples = ((rng.randrange(things), skewed(rng, properties), skewed(rng, things)) for _ in range(200_000))
    return {
        "below": [(at, rng.randrange(at)) for at in range(1, classes)],
        "refines": [(at, rng.randrange(at)) for at in range(20, properties)],
        "domain": [(at, rng.randrange(classes)) for at in range(properties)],
        "range": [(at, rng.randrange(classes)) for at in range(0, properties, 2)],
        "told": list(dict.fromkeys(triples)),
    }


PATHS = "path(X,Y) :- edge(X,Y). path(X,Z) :- path(X,Y), edge(Y,Z)."
PATHS_SQL = """create table result as with recursive p(a, b) as
    (from edge union select p.a, e.b from p join edge e on p.b = e.a) from p"""
TRIANGLES = "triangle(X,Y,Z) :- edge(X,Y), edge(Y,Z), edge(X,Z)."
TRIANGLES_SQL = """create table result as select x.a, x.b, y.b
    from edge x join edge y on x.b = y.a join edge z on z.a = x.a and z.b = y.b"""

SHAPES = {
    "closure": Shape(lambda rng: random_edges(rng, 3000, 6000), PATHS, PATHS_SQL),
    "closure, asked": Shape(
        lambda rng: random_edges(rng, 3000, 6000), PATHS, PATHS_SQL, question="path($x, $y)"
    ),
    "wordnet": Shape(lambda _: edges(hypernym_links()), PATHS, PATHS_SQL),
    "reach": Shape(
        lambda rng: random_edges(rng, 300_000, 1_200_000),
        PATHS,
        """create table result as with recursive r(b) as
            (select b from edge where a = 0 union select e.b from r join edge e on r.b = e.a) from r""",
        question="path(0, $y)",
    ),
    "cousins": Shape(
        lambda rng: edges((rng.randrange(at), at) for at in range(1, 5000)),
        r"sg(X,Y) :- edge(P,X), edge(P,Y), X \= Y. sg(X,Y) :- sg(A,B), edge(A,X), edge(B,Y).",
        """create table result as with recursive s(a, b) as
            (select x.b, y.b from edge x join edge y on x.a = y.a where x.b <> y.b
             union select x.b, y.b from s join edge x on s.a = x.a join edge y on s.b = y.a) from s""",
    ),
    "triangles, skewed": Shape(
        lambda rng: edges((skewed(rng, 30_000), skewed(rng, 30_000)) for _ in range(100_000)),
        TRIANGLES,
        TRIANGLES_SQL,
    ),
    "triangles, one hub": Shape(lambda _: wheel(20_000), TRIANGLES, TRIANGLES_SQL),
    "points-to": Shape(
        program,
        """pt(V,H) :- new(V,H). pt(V,H) :- copy(V,W), pt(W,H).
           pt(V,H) :- load(V,W), pt(W,P), pt(P,H). pt(P,H) :- store(V,W), pt(V,P), pt(W,H).""",
        "create table result as from new; create table delta as from new",
        """create or replace table delta as (
            select c.a, d.b from "copy" c join delta d on c.b = d.a
            union select l.a, r.b from "load" l join delta d on l.b = d.a join result r on d.b = r.a
            union select l.a, d.b from "load" l join result r on l.b = r.a join delta d on r.b = d.a
            union select d.b, r.b from store s join delta d on s.a = d.a join result r on s.b = r.a
            union select r.b, d.b from store s join result r on s.a = r.a join delta d on s.b = d.a)
            except from result; insert into result from delta""",
    ),
    "RDFS": Shape(
        ontology,
        """holds(S,P,O) :- told(S,P,O). holds(S,Q,O) :- holds(S,P,O), refines(P,Q).
           type(S,C) :- holds(S,P,_), domain(P,C). type(O,C) :- holds(_,P,O), range(P,C).
           type(S,D) :- type(S,C), below(C,D).""",
        """create table result as with recursive
            h(s, p, o) as (from told union select s, r.b, o from h join refines r on p = r.a),
            t(s, c) as ((select s, d.b from h join domain d on p = d.a
                         union select o, r.b from h join "range" r on p = r.a)
                        union select s, u.b from t join below u on c = u.a)
            from h union all select s, c, null from t""",
    ),
}
