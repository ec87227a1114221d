"""One job through the Python library; tools/bench/session/job.cpp is its twin.

usage: job.py VERB TEXT OUTPUT [SETTING=VALUE...] FILE...
"""

import sys
from pathlib import Path
from typing import Any

from credence import KnowledgeBase


def run(verb: str, text: str, output: str, *rest: str) -> None:
    pairs = [word.split("=") for word in rest if "=" in word]
    files = rest[len(pairs) :]
    if verb == "sequence":
        KnowledgeBase.learn_sequence(Path(files[0]).read_bytes()).write(output)
    elif verb == "grammar":
        KnowledgeBase.learn_grammar(Path(files[0]).read_text().splitlines()).write(output)
    else:
        options = {name.replace("-", "_"): int(value) if value.isdigit() else value for name, value in pairs}
        run_on_base(verb, text, output, files, options)


def run_on_base(verb: str, text: str, output: str, files: tuple[str, ...], options: dict[str, Any]) -> None:
    base = KnowledgeBase.open(files[0]) if verb == "open" else KnowledgeBase()
    if verb != "open":
        base.load(files, **{name: options.pop(name) for name in ("key", "fact") if name in options})
    match verb:
        case "stats" | "open":
            print(base.stats())
        case "retract":
            base.retract(files[0])
        case "convert":
            base.save(output)
        case "infer":
            base.infer(**options).write(output)
        case "ask":
            base.ask(text, **options).write(output)
        case "explain":
            base.explain(text, **options).write(output)
        case "check":
            base.check(**options).write(output)
        case "rules":
            base.learn_rules(**options).write(output)
        case "strengths":
            base.learn_strengths(**options).write(output)
        case "sources":
            base.learn_sources(**options).write(output)
        case "concept":
            base.learn_concept(text.split(",")).write(output)
        case "causes":
            base.learn_causes(text).write(output)
        case _:
            sys.exit(f"no verb {verb}")


if __name__ == "__main__":
    run(*sys.argv[1:])
