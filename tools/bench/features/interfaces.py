"""One job through each interface, as a whole process that ends with its results in a file."""

import re
from collections.abc import Callable
from pathlib import Path

from jobs import Job
from processes import BUILD, PROGRAM, Cost, measure

LEARNERS = ("rules", "concept", "causes", "sequence", "grammar")


def command_line(job: Job, files: list[str]) -> Cost | None:
    if job.verb == "retract":
        return None
    words = ["learn", job.verb] if job.verb in LEARNERS else ["stats" if job.verb == "open" else job.verb]
    if job.text:
        words += ["--yes" if job.verb == "concept" else "-q", job.text]
    for name, value in job.settings.items():
        words += [f"--{name}", value]
    return measure([PROGRAM, *words, *files, "-o", job.output])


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
        "rules": ".learn rules",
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


def cpp(job: Job, files: list[str]) -> Cost:
    return measure([str(BUILD / "release/bench/job"), *driver_arguments(job, files)])


def python(job: Job, files: list[str]) -> Cost:
    driver = Path(__file__).with_name("job.py")
    return measure([str(BUILD / "venv/bin/python"), str(driver), *driver_arguments(job, files)])


def gringo(job: Job, files: list[str]) -> Cost | None:
    if not job.gringo:
        return None
    with open(files[0]) as atomese, open("peer.lp", "w") as program:
        for line in atomese:
            if len(pair := re.findall(r'Concept ("\w+")', line)) == 2:
                print(f"fact({','.join(pair)}).", file=program)
        print(job.gringo, file=program)
    return measure(["gringo", "--text", "peer.lp"])


INTERFACES: dict[str, Callable[[Job, list[str]], Cost | None]] = {
    "C++": cpp,
    "command line": command_line,
    "shell": shell,
    "Python": python,
    "gringo": gringo,
}
