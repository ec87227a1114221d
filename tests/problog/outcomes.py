"""The outcome of a ProbLog program, from ProbLog and from Credence, in one form that can be compared.

An outcome maps each term to its probability. A term is a name, a number, or a tuple of a name and arguments.
"""

import json
import re

from problog import get_evaluatable
from problog.logic import Constant, Not, Var
from problog.program import PrologString

VARIABLE = "_"
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[()]|[^\s()]+')


def rounded(number):
    """ProbLog keeps 15 decimal places, and 2.0 is 2 to Credence."""
    return float(f"{float(number):.12g}")


def from_problog(term):
    if term is None or isinstance(term, int | Var):
        return VARIABLE
    if isinstance(term, Constant) and not term.is_string():
        return rounded(term.value)
    name = "\\+" if isinstance(term, Not) else str(term.functor).strip("'\"")
    if name == "-" and term.arity == 1 and isinstance(term.args[0], Constant):
        return -from_problog(term.args[0])
    return (name, *map(from_problog, term.args)) if term.arity else name


def from_text(text):
    [clause] = PrologString(f"term(({text})).")
    return from_problog(clause.args[0])


def from_atomese(text):
    stack = [[]]
    for token in TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] == '"' else token)
    return from_tree(stack[0][0])


def from_tree(tree):
    match tree:
        case ["Variable", _]:
            return VARIABLE
        case ["Number", digits]:
            return rounded(digits)
        case ["Concept", name] | ["Evaluation", ["Predicate", name], ["List"]]:
            return name
        case ["Evaluation", ["Predicate", name], ["List", *arguments]]:
            return (name, *map(from_tree, arguments))
        case ["List"]:
            return "[]"
        case ["List", first, *rest]:
            return (".", from_tree(first), from_tree(["List", *rest]))
        case [kind, *parts]:
            return ({"Cons": ".", "Absent": "\\+"}.get(kind, kind), *map(from_tree, parts))
    return tree


def outcome_of_problog(text):
    results = get_evaluatable("ddnnf").create_from(PrologString(text)).evaluate()
    return {from_problog(term): probability for term, probability in results.items()}


def outcome_of_records(jsonl):
    rows = map(json.loads, jsonl.splitlines())
    return {from_atomese(row["atom"]): row["strength"] for row in rows if row["strength"] is not None}


def differences(expected, actual):
    """Each term whose probabilities differ, with both. A term that is not listed has the probability 0."""
    pairs = {term: (expected.get(term, 0), actual.get(term, 0)) for term in expected | actual}
    return {
        term: (right, got) for term, (right, got) in pairs.items() if abs(right - got) > 1e-5 * right + 1e-12
    }
