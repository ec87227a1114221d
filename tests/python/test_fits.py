"""The fits give what their commands do, and take examples as Python holds them."""

import pandas as pd
import pytest
from credence import KnowledgeBase

ALARM, NIGHTS = "examples/learning/alarm.pl", "examples/learning/nights.ev"
SIGHTINGS = "examples/learning/sightings.csv", "examples/learning/sightings.pl"


def test_strengths_from_a_file(program, tmp_path):
    kb = KnowledgeBase()
    kb.load(ALARM)
    learned = kb.learn_strengths(NIGHTS)
    assert learned.strengths == program("learn", "strengths", ALARM, NIGHTS)
    learned.write(tmp_path / "fitted.pl")
    kb.adopt(learned)
    [expected] = program("ask", str(tmp_path / "fitted.pl"), "-q", "calls")
    assert kb.ask("calls")[0].strength == pytest.approx(expected["strength"])


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_strengths_from_mappings_or_a_frame(form):
    kb = KnowledgeBase()
    kb.tell("t(_)::sky(sun); t(_)::sky(rain). t(_)::late :- sky(rain).")
    days = [{"sky": "sun"}] * 6 + [{"sky": "rain", "late": late} for late in (True, True, False)]
    found = [row.strength for row in kb.learn_strengths(form(days)).strengths]
    assert found == pytest.approx([0.65, 0.35, 0.625], abs=1e-3)


def test_sources(program):
    kb = KnowledgeBase()
    kb.load(SIGHTINGS)
    learned = kb.learn_sources()
    assert learned.sources == program("learn", "sources", *SIGHTINGS)
    assert "Reliability(ann, species/2)" in learned.problog
    before = kb.ask("species(photo1, $bird)").records
    kb.adopt(learned)
    assert kb.ask("species(photo1, $bird)").records != before
    kb.retract("trust")
    assert kb.ask("species(photo1, $bird)").records == before
