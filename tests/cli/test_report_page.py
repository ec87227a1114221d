"""The page of --report, as a reader meets it in Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from browser import Browser
from program import ANIMALS, OUTAGE, ROOT, SURVEY, chain, isa, records, run, told, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium, which scripts/test installs"),
]
NAMES, STRENGTHS = "#table td:nth-child(1)", "#table td:nth-child(2)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def show(browser):
    """Opens a command's page, which must raise no error and fetch nothing."""

    def show(*arguments, status=0, **view):
        run(*arguments, "--report", "page.html", status=status)
        browser.open("page.html", **view)
        return browser

    yield show
    assert browser.reported("Runtime.exceptionThrown") + browser.reported("Log.entryAdded") == []
    requests = {event["request"]["url"] for event in browser.reported("Network.requestWillBeSent")}
    assert requests - {"data:,"} == {Path("page.html").resolve().as_uri()}


def test_the_table_is_searched_and_sorted(show):
    page = show("infer", ANIMALS)
    strengths = [f"{row['strength']:.3f}" for row in records("infer", ANIMALS)]
    assert page.texts(STRENGTHS) == strengths
    page.click("#table th:nth-child(1) button")
    assert page.texts(NAMES) == sorted(page.texts(NAMES))
    page.click("#table th:nth-child(2) button")
    page.click("#table th:nth-child(2) button")
    assert page.texts(STRENGTHS) == strengths[::-1]
    page.press(*"/FLY pip")
    assert page.texts(NAMES) == ["Inheritance(pip, flyer)"]
    assert page.texts("#tally") == ["Found 1 among 5 conclusions."]


def test_the_keyboard_leads_from_a_conclusion_to_a_fact_and_back(show):
    page = show("infer", OUTAGE)
    page.press("/", "ArrowDown", "End", "ArrowUp")
    assert page.texts("#detail h2") == ["down(orders)"]
    assert {"down(database)", "disk-failing(host-1)"} <= set(page.texts(".box .name"))
    page.press("Enter", "Tab")
    while "disk-failing(host-1)" not in page.evaluate("document.activeElement.textContent"):
        assert page.evaluate("document.activeElement.closest('.graph') !== null")
        page.press("Tab")
    page.press("Enter")
    assert page.texts("#detail h2") == ["disk-failing(host-1)"]
    place, *value = page.texts("#detail td")
    assert (os.path.basename(place), value) == ("outage.scm:23", ["0.700", "0.900"])
    page.evaluate("new Promise((go) => { addEventListener('hashchange', () => go()); history.back(); })")
    page.press("Escape", "Home")
    assert page.texts("#detail h2") == ["down(database)"]


def test_a_revised_fact_has_three_histograms_and_a_loop_ends(show):
    rates = [f'(Concept "{name}" (stv 0.3 0.99))' for name in "abc"]
    links = [told(isa(*pair), 0.7, 0.8) for pair in ("ab", "bc", "ac")]
    page = show("ask", write("loop.scm", *rates, *links), "-q", isa("a", "c"))
    assert len(page.texts(".key")) == 3
    assert page.evaluate(
        "[...document.querySelectorAll('.plot path')].map((one) => one.getBBox().width > 0)"
    ) == [
        True,
        True,
    ]
    assert page.texts(".box:not(.again) .name").count("Inheritance(a, c)") == 1
    assert page.texts(".box.stated > *")[:3] == ["Its own evidence", "loop.scm:6", "0.700"]
    assert page.texts(".arcs path")


def test_a_check_opens_on_its_conflicts(show):
    page = show("check", SURVEY, status=1)
    assert page.texts(".verdict") == ["1 conflict"]
    assert page.texts(".conflict a") == ["Inheritance(cyclist, tandem-owner)", "cyclist", "tandem-owner"]
    page.click(".conflict a")
    assert page.texts("#detail h2") == ["Inheritance(cyclist, tandem-owner)"]


@pytest.mark.parametrize(
    ("flags", "verdict"),
    [([], "The chains agree"), (["--sweeps", 4], "did not converge"), (["--sweeps", 0], "Not sampled")],
)
def test_convergence_is_told(show, flags, verdict):
    page = show("infer", ANIMALS, *flags)
    page.click("nav [href='#convergence']")
    assert verdict in page.texts(".verdict")[0]


def test_an_unknown_answer_and_an_early_stop_are_told(show):
    page = show("ask", OUTAGE, "-q", '(Evaluation (Predicate "down") (Concept "search"))')
    assert "disk-failing(host-2)" in page.texts("#unanswered dd")
    page = show("infer", write("chain.scm", *chain(30)), "--max-atoms", 50, status=3)
    assert "--max-atoms" in page.texts(".notice")[0]


def test_any_name_is_text_and_keeps_to_its_place(show):
    shown_as = {
        "</script><b>bold</b>": "</script><b>bold</b>",
        "<!--<script>": "<!--<script>",
        "<img/src=x>&amp;@data@": "<img/src=x>&amp;@data@",
        'it\'s "quoted"': r'''"it's \"quoted\""''',
        "bell\a\nline": r'"bell\a\nline"',
        "turned\u202eround": r'"turned\u202eround"',
        "猫🐈": "猫🐈",
        "é" * 100_000 + "end": "ééé … ééé",
    }
    write("<i>.scm", told(isa("b", "c")), *(told(isa(name, "b")) for name in shown_as))
    page = show("infer", "<i>.scm")
    names = page.texts(NAMES)
    assert [text for text in shown_as.values() if not any(text in name for name in names)] == []
    assert page.texts("h1") == ["<i>.scm"]
    page.press(*"/éend", "Enter")
    assert page.texts("#detail h2")[0].endswith("éend, c)")
    assert page.texts("img, i, .name b") == []
    panes = "[...document.querySelectorAll('html, .scroller, #detail')]"
    assert page.evaluate(f"{panes}.every((pane) => pane.scrollWidth <= pane.clientWidth)")


def test_a_large_run_shows_the_most_informative_and_says_so(show):
    exception = [told(isa("odd", "rare"), 1, 1), told(isa("rare", "common"), 0, 1)]
    page = show("infer", write("chain.scm", *chain(450, 1, 0.999), *exception))
    assert "the 2,000 most informative of 101,026 conclusions" in page.texts("#tally")[0]
    assert Path("page.html").stat().st_size < 10**7
    assert len(page.texts(NAMES)) == 100
    page.press(*"/odd")
    assert page.texts(NAMES) == ["Inheritance(odd, common)"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colours_follow_the_system_and_a_phone_needs_no_sideways_scrolling(show, scheme):
    page = show("infer", SURVEY, scheme=scheme, width=390)
    red = page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])")
    assert (red < 128) == (scheme == "dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_answer_from_the_worlds_has_its_proof_its_ranking_and_an_account(show):
    page = show("ask", ROOT / "examples/alarm.pl", "-q", "calls", "--given", "radio")
    assert any(text.startswith("unless") and "away" in text for text in page.texts(".box"))
    assert {"What it depends on most", "The observations that moved it most"} <= set(page.texts("#detail h3"))
    assert "exact" in page.texts("#detail dd")
    page.click(".notice a")
    assert page.texts("#observations-view > table td") == ["radio", "true"]
    assert page.texts("#account td")[:2] == ["quake", "true"]


def test_the_states_of_a_variable_stay_together_and_the_observed_come_last(show):
    write(
        "net.bif",
        "variable sky { type discrete [3] { sun, cloud, rain }; }",
        "variable lawn { type discrete [2] { wet, dry }; }",
        "probability (sky) { table 0.6, 0.3, 0.1; }",
        "probability (lawn | sky) { (sun) 0.1, 0.9; (cloud) 0.1, 0.9; (rain) 0.95, 0.05; }",
    )
    page = show("infer", "net.bif", "--given", "lawn(wet)")
    assert page.texts(NAMES) == ["sky(rain)", "sky(sun)", "sky(cloud)", "lawn(wet)", "lawn(dry)"]
    assert page.texts("#table td:last-child")[2:4] == ["exact", "observed"]
    assert page.texts("#detail dd")[:2] == ["0.514", "0.100"]
    assert page.texts("#detail .terms a") == ["lawn"]
    page.press(*"/cloud")
    assert len(page.texts(NAMES)) == 3


def test_constraints_are_listed_and_lead_to_the_neighbours_of_an_answer(show):
    write(
        "votes.pl",
        ":- functional(votes/2). friends(ann, bo).",
        "0.9::votes(ann, red). 0.1::votes(ann, blue). 0.4::votes(bo, red). 0.6::votes(bo, blue).",
        "0.8::false :- friends(A, B), votes(A, P), \\+ votes(B, P).",
    )
    page = show("ask", "votes.pl", "-q", "votes($who, $party)")
    assert page.texts(NAMES) == ["votes(bo, red)", "votes(bo, blue)", "votes(ann, red)", "votes(ann, blue)"]
    assert "votes(ann, red)" in page.texts("#detail td a")
    page.click("nav [href='#observations']")
    assert page.texts("#observations-view > table td")[1:] == ["0.800", "2", "votes.pl:3"]


def test_a_large_relation_does_not_crowd_out_a_small_one(show):
    write("many.pl", "big(X) :- between(1, 3000, X).", "small(X) :- big(X), X < 3.")
    page = show("infer", "many.pl")
    assert page.texts("#relations button") == ["big 3,000", "small 2"]
    page.click("#relations button:nth-child(2)")
    assert page.texts(NAMES) == ["small(1)", "small(2)"]


def test_labels_stand_in_place_of_ids(show):
    write("names.csv", "id,label", "q1,Ada", "q2,Bo")
    write("ill.pl", "0.1::ill(q1). 0.9::ill(q2) :- ill(q1).")
    page = show("explain", "names.csv", "ill.pl", "-q", "ill(q1)", "--given", "ill(q2)")
    assert (page.texts(NAMES), page.texts(".notice a")) == (["ill(Ada)"], ["ill(Bo)"])
