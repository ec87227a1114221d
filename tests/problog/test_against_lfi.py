"""`learn strengths` gives what ProbLog's `lfi` gives, where the data outweigh its prior."""

import random

import planted
import pytest
from problog.learning import lfi
from problog.program import PrologFile
from program import records, write


# On rules that loop, lfi ends far below the summit. Enumeration is the oracle of those.
@pytest.mark.parametrize(("make", "hidden"), [(planted.alarm, 0.2), (planted.weather, 0)])
def test_the_same_strengths(make, hidden, tmp_path):
    dice = random.Random(3)
    model = make(dice)
    rules = write(tmp_path / "model.pl", *model.rules)
    seen = write(tmp_path / "seen.ev", *model.examples(dice, 400, hidden))
    examples = list(lfi.read_examples(seen))
    _, weights, *_ = lfi.run_lfi(PrologFile(str(rules)), examples, min_improv=1e-4, normalize=True)
    ours = [row["strength"] for row in records("learn", "strengths", rules, seen)]
    assert ours == pytest.approx([float(weight) for weight in weights], abs=0.01)
