"""One job through each interface, as a whole process that ends with its results in a file."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

import processes
from jobs import Job
from processes import BUILD, PROGRAM, Cost

LEARNERS = ("rules", "strengths", "sources", "concept", "causes", "sequence", "grammar")
CPP_DRIVER = BUILD / "release/bench/job"
PYTHON = BUILD / "venv/bin/python"
MOST_SECONDS = 30


def measure(command: list[str], script: str = "") -> Cost:
    return processes.measure(command, script, MOST_SECONDS)


def command_line(job: Job, files: list[str], program: str = PROGRAM) -> Cost | None:
    if job.verb == "retract":
        return None
    words = ["learn", job.verb] if job.verb in LEARNERS else ["stats" if job.verb == "open" else job.verb]
    if job.text:
        words += ["--yes" if job.verb == "concept" else "-q", job.text]
    for name, value in job.settings.items():
        words += [f"--{name}", value]
    # After -o, a fit would want a knowledge file.
    output = ["--format", "tsv"] if job.verb in ("strengths", "sources") else ["-o", job.output]
    return measure([program, *words, *files, *output])


def shell(job: Job, files: list[str]) -> Cost | None:
    entry = {
        "stats": ".stats",
        "open": ".stats",
        "retract": f".retract {files[0]}",
        "convert": f".export {job.output}",
        "infer": ".infer",
        "ask": f"? {job.text}",
        "explain": f".explain {job.text}",
        "check": ".check",
        **{learner: f".learn {learner}" for learner in ("rules", "strengths", "sources")},
    }.get(job.verb)
    if entry is None:
        return None
    script = [f".set {name} {value}" for name, value in job.settings.items()]
    if job.verb != "convert":
        script.append(f".mode {job.output.partition('.')[2]}")
    if job.verb == "open":
        return measure([PROGRAM, "shell", *files], "\n".join([*script, entry]))
    return measure([PROGRAM, "shell"], "\n".join([*script, f".load {' '.join(files)}", entry]))


def driver_arguments(job: Job, files: list[str]) -> list[str]:
    return [job.verb, job.text, job.output, *map("=".join, job.settings.items()), *files]


def cpp(job: Job, files: list[str]) -> Cost | None:
    return measure([str(CPP_DRIVER), *driver_arguments(job, files)]) if CPP_DRIVER.exists() else None


def python(job: Job, files: list[str]) -> Cost | None:
    driver = Path(__file__).with_name("job.py")
    return measure([str(PYTHON), str(driver), *driver_arguments(job, files)]) if PYTHON.exists() else None


def gringo(job: Job, files: list[str]) -> Cost | None:
    if not job.gringo or not shutil.which("gringo"):
        return None
    with open(files[0]) as atomese, open("peer.lp", "w") as program:
        for line in atomese:
            if len(pair := re.findall(r'Concept ("\w+")', line)) == 2:
                print(f"fact({','.join(pair)}).", file=program)
        print(job.gringo, file=program)
    return measure(["gringo", "--text", "peer.lp"])


Interface = Callable[[Job, list[str]], Cost | None]
INTERFACES: dict[str, Interface] = {
    "command line": command_line,
    "C++": cpp,
    "shell": shell,
    "Python": python,
    "gringo": gringo,
}
