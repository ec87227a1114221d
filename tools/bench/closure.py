"""Times the closure of WordNet's nouns, from read to written, beside gringo.

It needs Debian's wordnet-base and gringo.
"""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/release/credence"
NOUNS = Path("/usr/share/wordnet/data.noun")
RUNS = 7
CLOSURE = "isa(A,B) :- told(A,B). isa(A,C) :- told(A,B), isa(B,C). #show isa/2.\n"


def hypernyms() -> Iterator[tuple[str, str]]:
    """In wndb(5), a synset's pointers follow its words, and `@` or `@i` leads to a wider synset."""
    entries = [line.partition("|")[0].split() for line in NOUNS.read_text().splitlines() if line[0] != " "]
    name_at = {entry[0]: f"{entry[4]}.{entry[0]}" for entry in entries}
    for entry in entries:
        for place in range(5 + 2 * int(entry[3], 16), len(entry), 4):
            if entry[place].startswith("@"):
                yield name_at[entry[0]], name_at[entry[place + 1]]


def best_seconds(output: Path, *command: str | Path) -> float:
    times = []
    for _ in range(RUNS):
        output.unlink(missing_ok=True)
        with output.open("wb") as sink:
            start = time.perf_counter()
            subprocess.run(command, stdout=sink, check=True)
            times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    links = list(hypernyms())
    with tempfile.TemporaryDirectory() as folder:
        atomese, logic, output = (Path(folder) / name for name in ("nouns.scm", "nouns.lp", "closure"))
        atomese.write_text("".join(f'(Inheritance (Concept "{a}") (Concept "{b}") (stv 1 0.99))\n' for a, b in links))
        logic.write_text("".join(f'told("{a}","{b}").\n' for a, b in links) + CLOSURE)

        peer = best_seconds(output, "gringo", "--text", logic)
        print(f"gringo: {output.read_text().count('isa(')} links in {peer:.2f} s")
        for flags in ("--sweeps 0 --format tsv", "--sweeps 0 --format jsonl", "--sweeps 0 --format scm", "--format tsv"):
            seconds = best_seconds(output, PROGRAM, "infer", atomese, "--all", *flags.split())
            count = output.read_text().count("(Inheritance")
            print(f"credence {flags}: {count} links in {seconds:.2f} s, ratio {peer / seconds:.2f}x")
    print("target: 2x with --sweeps 0")


if __name__ == "__main__":
    main()
