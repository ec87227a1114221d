"""Made-up populations whose every conditional probability is known, and noisy surveys of them."""

import itertools
import math
import random
from statistics import NormalDist

from program import isa, node, told

NORMAL = NormalDist()


def survey(pair, hits, size):
    return told(isa(*pair), hits / size, size / (size + 1))


class Population:
    """Each class leans on one of a few yes-or-no traits, so it is no draw from the model."""

    SIZE = 3000

    def __init__(self, classes, traits, seed, prefix="c"):
        self.rng = rng = random.Random(seed)
        causes = [[rng.random() < 0.4 for _ in range(self.SIZE)] for _ in range(traits)]
        self.members = {}
        for place in range(classes):
            inside, outside = rng.uniform(0.6, 0.95), rng.uniform(0.02, 0.2)
            chances = (
                [inside if has else outside for has in causes[place % traits]]
                if traits
                else [rng.uniform(0.1, 0.7)] * self.SIZE
            )
            self.members[f"{prefix}{place}"] = {one for one, p in enumerate(chances) if rng.random() < p}
        self.surveyed = {}
        self.hidden = []

    def rate(self, name):
        return len(self.members[name]) / self.SIZE

    def truth(self, *names):
        """The chance of the last class given all the others."""
        given = set.intersection(*(self.members[name] for name in names[:-1]))
        return len(given & self.members[names[-1]]) / len(given)

    def knowledge(self, share=0.4, rate_count=2000, wrong=0.0):
        """Base rates and surveys as lines. A small `rate_count` makes each base rate a survey too."""
        rng = self.rng
        lines = []
        for name in self.members:
            rate = self.rate(name)
            if rate_count < 1000:
                rate = sum(rng.random() < rate for _ in range(rate_count)) / rate_count
            lines.append(told(node(name), rate, rate_count / (rate_count + 1)))
        self.wrong = set()
        for pair in itertools.combinations(self.members, 2):
            asked = rng.choice([pair, pair[::-1]])
            if rng.random() >= share:
                self.hidden.append(asked)
                continue
            chance, size = self.truth(*asked), rng.choice([5, 10, 30])
            if rng.random() < wrong:
                self.wrong.add(asked)
                chance = (chance + rng.uniform(0.3, 0.7)) % 1
            hits = sum(rng.random() < chance for _ in range(size))
            self.surveyed[asked] = hits / size
            lines.append(survey(asked, hits, size))
        return lines


def both(first_rate, second_rate, correlation, steps=80):
    """P(both) of two thresholds on correlated normals, by integrating over the quantiles of the first."""
    threshold, spread = NORMAL.inv_cdf(second_rate), math.sqrt(1 - correlation**2)
    scores = (NORMAL.inv_cdf(first_rate * (step + 0.5) / steps) for step in range(steps))
    return first_rate * sum(NORMAL.cdf((threshold - correlation * z) / spread) for z in scores) / steps


def draw_from_the_model(classes, seed):
    """Lines of knowledge, and the true strength of a link for each pair, as docs/rules.md has the model."""
    rng = random.Random(seed)
    deviations = [0.9, 0.6, 0.4] + [0.1] * 5
    closeness, stray_share = math.exp(rng.gauss(math.log(55), 0.7)), 0.05
    rates = [rng.uniform(0.1, 0.7) for _ in range(classes)]
    usual_size = sum(min(rate, 1 - rate) for rate in rates) / classes
    loadings = []
    for _ in range(classes):
        scale = math.exp(rng.gauss(0, 0.3))
        raw = [scale * rng.gauss(0, deviation) for deviation in deviations]
        loadings.append([value / math.hypot(1, *raw) for value in raw])

    lines = [told(node(name), rate, 1) for name, rate in enumerate(rates)]
    truths = {}
    for pair in itertools.combinations(range(classes), 2):
        a, b = rng.choice([pair, pair[::-1]])
        correlation = sum(x * y for x, y in zip(loadings[a], loadings[b], strict=True))
        least = max(0, rates[a] + rates[b] - 1)
        gap = min(rates[a], rates[b]) - least
        share = min(max((both(rates[a], rates[b], correlation) - least) / gap, 0.001), 0.999)
        count = (2 if rng.random() < stray_share else closeness) * math.sqrt(gap / usual_size)
        truths[a, b] = (least + gap * rng.betavariate(count * share, count * (1 - share))) / rates[a]
        if rng.random() < 0.5:
            size = rng.choice([10, 30, 100])
            lines.append(survey((a, b), sum(rng.random() < truths[a, b] for _ in range(size)), size))
    return lines, truths
