#!/usr/bin/env python3
"""Times the program as a process: WordNet's nouns beside gringo, a tiny file, and a session on a large base.

It needs Debian's gringo and wordnet-base. Each time is the least of several runs.
usage: end_to_end.py [PROGRAM]
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from processes import PROGRAM, ROOT, report

NOUNS = Path("/usr/share/wordnet/data.noun")
CLOSURE = 743_241
CLOSURE_RULES = "isa(A,B) :- link(A,B).\nisa(A,C) :- link(A,B), isa(B,C).\n#show isa/2.\n"


def hypernym_links() -> Iterator[tuple[str, str]]:
    """A synset's line holds its offset, its words, then pointers, of which `@` and `@i` lead upwards."""
    synsets = [line.partition("|")[0].split() for line in NOUNS.read_text().splitlines() if line[0] != " "]
    name_of = {words[0]: f"{words[4]}.{words[0]}" for words in synsets}
    for words in synsets:
        for pointer, target in zip(words, words[1:], strict=False):
            if pointer in ("@", "@i"):
                yield name_of[words[0]], name_of[target]


def inheritance(first: object, second: object, value: str = "") -> str:
    return f'(Inheritance {value} (Concept "{first}") (Concept "{second}"))'


def seconds(runs: int, *command: str) -> float:
    times = []
    for _ in range(runs):
        with open("output", "wb") as output:
            start = time.perf_counter()
            subprocess.run(command, stdout=output, check=True)
            times.append(time.perf_counter() - start)
    return min(times)


def wordnet(program: str) -> Iterator[bool]:
    links = list(hypernym_links())
    Path("nouns.scm").write_text("".join(inheritance(a, b, "(stv 1 0.99)") + "\n" for a, b in links))
    Path("nouns.lp").write_text("".join(f'link("{a}","{b}").\n' for a, b in links) + CLOSURE_RULES)
    gringo = seconds(5, "gringo", "--text", "nouns.lp")
    infer = (program, "infer", "nouns.scm", "--all", "--format")
    for name in "table", "tsv", "scm", "jsonl":
        taken = seconds(5, *infer, name, "--sweeps", "0")
        figure = f"{taken:.3f} s, gringo {gringo:.3f} s, ratio {gringo / taken:.2f}x"
        yield report(f"WordNet, read to written as {name}", figure, "2x", gringo >= 2 * taken)
    rows = Path("output").read_bytes().count(b"\n")
    yield report("WordNet, links in the closure", str(rows), str(CLOSURE), rows == CLOSURE)
    taken = seconds(2, *infer, "jsonl")
    yield report("WordNet, sampled, with histograms", f"{taken:.2f} s", "10 s", taken <= 10)
    added = seconds(2, *infer, "jsonl", "--report", "nouns.html") - taken
    figure = f"{added:.2f} s more, {Path('nouns.html').stat().st_size / 1e6:.1f} MB"
    yield report("WordNet, the same with --report", figure, "1 s", added <= 1)


def tiny_file(program: str) -> Iterator[bool]:
    taken = 1000 * seconds(50, program, "infer", str(ROOT / "examples/animals.scm"))
    yield report("examples/animals.scm, as a process", f"{taken:.1f} ms", "20 ms", taken <= 20)


def large_session(program: str) -> Iterator[bool]:
    """Half a million nodes and as many links, in a tree with ten branches at each node."""
    Path("tree.scm").write_text("".join(inheritance(at, at // 10) + "\n" for at in range(1, 500_001)))
    subprocess.run([program, "convert", "tree.scm", "-o", "tree.kb"], check=True)
    facts = [inheritance(f"new {at}", 400_000 + at) for at in range(20)]
    entries = [entry for fact in facts for entry in (fact, f"? {fact}", f".retract {fact}")]
    script = "\n".join([".timer on", *entries])
    done = subprocess.run(
        [program, "shell", "tree.kb"], input=script, capture_output=True, text=True, check=True
    )
    times = [float(line.split()[1]) for line in done.stderr.splitlines() if line.startswith("time:")]
    for step, what in enumerate(["one more fact, on disk", "the next question", "retracting it, on disk"]):
        taken = statistics.median(times[step::3])
        yield report(f"A million atoms: {what}", f"{taken:.2f} ms (median)", "10 ms", taken <= 10)


def main() -> int:
    program = str(Path(sys.argv[1]).resolve()) if sys.argv[1:] else PROGRAM
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        results = [met for benchmark in (tiny_file, wordnet, large_session) for met in benchmark(program)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
