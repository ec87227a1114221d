"""Data drawn from strengths and reliabilities that are known, for the tests and the benchmark of the fits."""

import random
from collections.abc import Callable
from dataclasses import dataclass

Seen = dict[str, bool]


@dataclass(frozen=True)
class Planted:
    rules: list[str]
    strengths: list[float]
    """In the order of the marks."""
    draw: Callable[[random.Random], Seen]

    def examples(self, dice: random.Random, count: int, hidden: float) -> list[str]:
        """As ProbLog reads them. Each fact is left out with the chance `hidden`."""
        lines = []
        for _ in range(count):
            seen = self.draw(dice).items()
            lines += [f"evidence({a}, {str(holds).lower()})." for a, holds in seen if dice.random() >= hidden]
            lines.append("---")
        return lines


def alarm(dice: random.Random) -> Planted:
    rules = ["t(_)::burglary.", "t(_)::quake.", "t(_)::alarm :- burglary.", "t(_)::alarm :- quake."]
    rules += ["t(_)::calls(X) :- alarm, neighbour(X).", "neighbour(ann).", "neighbour(bo)."]
    strengths = [dice.uniform(0.2, 0.8) for _ in range(5)]
    burglary, quake, by_burglary, by_quake, calls = strengths

    def draw(dice: random.Random) -> Seen:
        seen = {"burglary": dice.random() < burglary, "quake": dice.random() < quake}
        rings = seen["burglary"] and dice.random() < by_burglary
        seen["alarm"] = rings or (seen["quake"] and dice.random() < by_quake)
        return seen | {f"calls({name})": seen["alarm"] and dice.random() < calls for name in ("ann", "bo")}

    return Planted(rules, strengths, draw)


def smokers(dice: random.Random, people: int = 4) -> Planted:
    """Friends stand in a ring, so the rules loop."""
    friends = [(one, (one + step) % people) for one in range(people) for step in (1, -1)]
    rules = ["t(_)::smokes(X) :- person(X).", "t(_)::smokes(X) :- friend(X, Y), smokes(Y)."]
    rules += [f"person({one})." for one in range(people)] + [f"friend({a}, {b})." for a, b in friends]
    stress, influence = strengths = [dice.uniform(0.1, 0.4), dice.uniform(0.2, 0.6)]

    def draw(dice: random.Random) -> Seen:
        smoking = {one for one in range(people) if dice.random() < stress}
        swayed = [pair for pair in friends if dice.random() < influence]
        while more := {one for one, other in swayed if other in smoking} - smoking:
            smoking |= more
        return {f"smokes({one})": one in smoking for one in range(people)}

    return Planted(rules, strengths, draw)


def symptoms(dice: random.Random, signs: int = 5) -> Planted:
    """The illness is never observed."""
    ill = dice.uniform(0.3, 0.7)
    rates = [(dice.uniform(0.6, 0.9), dice.uniform(0.1, 0.4)) for _ in range(signs)]
    rules = ["t(0.5)::ill."]
    for sign in range(signs):
        rules += [f"t(0.7)::sign{sign} :- ill.", f"t(0.3)::sign{sign} :- \\+ill."]

    def draw(dice: random.Random) -> Seen:
        is_well = dice.random() >= ill
        return {f"sign{sign}": dice.random() < pair[is_well] for sign, pair in enumerate(rates)}

    return Planted(rules, [ill, *(rate for pair in rates for rate in pair)], draw)


def weather(dice: random.Random) -> Planted:
    """Alternatives."""
    weights = [dice.uniform(1, 3) for _ in range(3)]
    shares, late = [weight / sum(weights) for weight in weights], [dice.uniform(0.2, 0.8) for _ in range(2)]
    rules = ["t(_)::sun; t(_)::rain; t(_)::snow.", "t(_)::late :- rain.", "t(_)::late :- snow."]

    def draw(dice: random.Random) -> Seen:
        [sky] = dice.choices(range(3), shares)
        seen = {name: sky == place for place, name in enumerate(["sun", "rain", "snow"])}
        return seen | {"late": sky > 0 and dice.random() < late[sky - 1]}

    return Planted(rules, shares + late, draw)


MODELS: list[Callable[[random.Random], Planted]] = [alarm, smokers, symptoms, weather]


@dataclass(frozen=True)
class Crowd:
    rows: list[str]
    """A table, with its header."""
    reliabilities: dict[str, float]
    truths: list[int]


def crowd(dice: random.Random, sources: int, items: int, votes: int, values: int | None) -> Crowd:
    """Each item gets so many votes. Without `values`, the relation is plain, and the true value is 0 or 1."""
    reliabilities = {f"s{number}": dice.uniform(0.55, 0.95) for number in range(sources)}
    size = values or 2
    truths = [dice.randrange(size) for _ in range(items)]
    rows = ["head,relation,tail,strength,source"]
    for item, truth in enumerate(truths):
        for name in dice.sample(list(reliabilities), votes):
            said = truth if dice.random() < reliabilities[name] else (truth + dice.randrange(1, size)) % size
            rows.append(f"i{item},label,v{said},1,{name}" if values else f"i{item},label,v1,{said},{name}")
    return Crowd(rows, reliabilities, truths)
