"""Every feature as a job: an input, a verb and its settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import programs
import shapes
import texts
from shapes import Lines, X, Y, Z, concept, holds

SMALL = 100
UNSAMPLED = {"sweeps": "0"}


@dataclass(frozen=True)
class Job:
    name: str
    verb: str
    shape: Callable[[int], Lines]
    size: int
    """Of the large input, in statements, lines or bytes as the shape counts."""
    text: str = ""
    """The question, or the examples of a concept."""
    settings: dict[str, str] = field(default_factory=dict)
    written_as: str = "scm"
    converted_to: str = ""
    """The format that the input is converted to before the timing."""
    files: int = 1
    output: str = "out.tsv"
    gringo: str = ""
    """Rules by which gringo derives the same atoms from `fact/2`, without truth values."""


def reading() -> Iterator[Job]:
    yield Job("read scm", "stats", shapes.triples, 500_000)
    for name, shape in [
        ("tsv", texts.tsv),
        ("csv", texts.csv),
        ("metta", texts.metta),
        ("nt", texts.n_triples),
        ("ttl", texts.turtle),
    ]:
        yield Job(f"read {name}", "stats", shape, 500_000, written_as=name)
    for name in "jsonl", "pb", "scm.gz":
        yield Job(f"read {name}", "stats", shapes.triples, 500_000, converted_to=name)
    yield Job("read pl", "stats", programs.facts, 500_000, written_as="pl")
    yield Job("read obo", "stats", texts.obo, 500_000, written_as="obo")
    yield Job("read rdf", "stats", texts.rdf_xml, 200_000, written_as="rdf")
    yield Job("read bif", "stats", programs.network, 20_000, written_as="bif")
    yield Job("read by key", "stats", texts.cases, 500_000, settings={"key": "id"}, written_as="csv")
    yield Job("read by fact", "stats", texts.tsv, 500_000, settings={"fact": "$2($3, $1)"}, written_as="tsv")
    yield Job("read long names", "stats", shapes.long_names, 500_000)
    yield Job("read 5,000 files", "stats", shapes.triples, 50_000, files=5000)
    yield Job("open kb", "open", shapes.triples, 500_000, converted_to="kb")
    yield Job("retract a file", "retract", shapes.triples, 500_000, files=2)


def writing() -> Iterator[Job]:
    for name in "scm", "pl", "tsv", "csv", "jsonl", "pb", "kb":
        yield Job(f"write {name}", "convert", shapes.triples, 500_000, output=f"out.{name}")


def chaining() -> Iterator[Job]:
    closure = "is(A,B) :- fact(A,B). is(A,C) :- fact(A,B), is(B,C)."
    any_class = f"(Inheritance {X} {Y})"
    for name, shape, size, question, gringo in [
        ("deduction, chains", shapes.chains, 50_000, any_class, closure),
        ("deduction, hubs", shapes.hubs, 200_000, f"(Inheritance {X} {concept(0)})", closure),
        ("syllogisms, cliques", shapes.cliques, 20_000, any_class, ""),
        ("similarity", shapes.similarities, 30_000, f"(Similarity {X} {Y})", ""),
        ("modus ponens", shapes.implications, 50_000, f"(Implication {X} {Y})", ""),
        ("membership", shapes.members, 200_000, f"(Member {X} {concept(0)})", ""),
        ("predication, a hub", shapes.mixed_hub, 200_000, holds("other0", X), ""),
        ("own rules", shapes.patients, 200_000, holds("absent", X), ""),
        ("recursive rule", shapes.ancestors, 100_000, holds("ancestor", X, Y), closure),
        ("wide conjunction", shapes.wide_conjunctions, 500_000, holds("all", X), ""),
        ("formulas", shapes.formulas, 100_000, holds("d", X), ""),
    ]:
        yield Job(f"forward {name}", "infer", shape, size, settings=UNSAMPLED, gringo=gringo)
        yield Job(f"backward {name}", "ask", shape, size, question, UNSAMPLED)
    for name, shape, size, question in [
        ("join", shapes.triples, 500_000, f"(And {holds('r1', X, Y)} {holds('r2', Z, X)})"),
        ("subsets", shapes.members, 20_000, f"(Subset {X} {Y})"),
        ("intensional", shapes.traits, 200_000, f"(IntensionalSimilarity {concept(1)} {X})"),
    ]:
        yield Job(f"backward {name}", "ask", shape, size, question, UNSAMPLED)


def in_problog(name: str, verb: str, shape: Callable[[int], Lines], size: int, text: str = "") -> Job:
    return Job(
        name,
        verb,
        shape,
        size,
        text,
        written_as="pl",
        output=f"out.{'jsonl' if verb == 'explain' else 'tsv'}",
    )


def certain_rules() -> Iterator[Job]:
    yield in_problog("closure", "ask", programs.hierarchy, 200_000, "above($x, $y)")
    yield in_problog("closure, one question", "ask", programs.hierarchy, 200_000, "above(n99, $y)")
    yield in_problog("aggregates", "ask", programs.hierarchy, 200_000, "size($x, $n)")
    yield Job("entailment", "infer", texts.ontology, 50_000, written_as="ttl")


def worlds() -> Iterator[Job]:
    yield in_problog("worlds, exact", "infer", programs.risks, 100_000)
    yield in_problog("worlds, sampled", "ask", programs.roads, 100_000, "reach($x)")
    yield Job("ageing", "ask", texts.sightings, 400_000, "at($x, place0)", {"half-life": "1y"}, "csv")


def observations() -> Iterator[Job]:
    yield in_problog("observations, exact", "ask", programs.alarms, 100_000, "fault($x)")
    yield in_problog("observations, Gibbs", "ask", programs.grid, 30_000, "on($x)")
    yield Job("network", "infer", programs.network, 10_000, settings={"given": "v99(a)"}, written_as="bif")


def sampling() -> Iterator[Job]:
    for name in "gibbs", "revision", "dual", "plain":
        yield Job(
            f"sample {name}", "infer", shapes.cliques, 5000, settings={"dynamics": name, "sweeps": "64"}
        )
    yield Job("hidden factors", "infer", shapes.cliques, 10_000)
    yield Job("sample until settled", "infer", shapes.patients, 100_000)


def reviewing() -> Iterator[Job]:
    yield Job(
        "explain", "explain", shapes.hubs, 50_000, f"(Inheritance {X} {concept(0)})", output="out.jsonl"
    )
    yield Job(
        "explain why not", "explain", shapes.patients, 200_000, holds("ill", concept("x")), output="out.jsonl"
    )
    yield in_problog("explain worlds", "explain", programs.roads, 10_000, "reach(n9)")
    yield in_problog("explain observations", "explain", programs.alarms, 10_000, "fault(1)")
    yield Job("check", "check", shapes.cliques, 20_000)
    yield Job("report", "infer", shapes.patients, 100_000, settings={"report": "out.html"})


def learning() -> Iterator[Job]:
    yield Job("learn rules", "rules", shapes.families, 50_000, output="out.scm")
    yield in_problog("learn strengths", "strengths", programs.unfitted, 100_000)
    yield Job("learn sources", "sources", texts.votes, 200_000, written_as="csv")
    yield Job("learn concept", "concept", shapes.hubs, 200_000, "50,70")
    yield Job("learn causes", "causes", shapes.diseases, 5000, holds("sign0", concept("ann")))
    yield Job("learn sequence", "sequence", texts.prose, 200_000, written_as="txt")
    yield Job("learn grammar", "grammar", texts.sums, 500, written_as="txt")


GROUPS = {
    "Reading": reading,
    "Writing": writing,
    "Certain rules": certain_rules,
    "Uncertain rules": worlds,
    "Observations": observations,
    "Chaining in Atomese": chaining,
    "Sampling": sampling,
    "Reviewing": reviewing,
    "Learning": learning,
}
