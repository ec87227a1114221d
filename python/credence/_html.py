"""Results in a notebook. Every text from a base goes through `escape`."""

from collections.abc import Sequence
from html import escape

from credence import _core
from credence.rows import Answer, Unanswered

# Or else a notebook would set the text between two variables, such as $x and $y, as a formula.
_LITERAL = 'class="tex2jax_ignore mathjax_ignore"'
_LEFT = 'style="text-align:left"'


def preformatted(text: str) -> str:
    return f'<pre {_LITERAL} style="line-height:1.25;white-space:pre;overflow-x:auto">{escape(text)}</pre>'


def answer_table(
    rows: Sequence[Answer], labelled: Sequence[str], total: int, unanswered: Sequence[Unanswered]
) -> str:
    """`rows` are the first answers, and `labelled` their atoms with labels in place of ids."""
    headings = [
        "strength",
        "confidence",
        "90% interval",
        "asserted",
        "method",
        "0 … 1" if len(rows[0].histogram) else "",
    ]
    head = f"<th {_LEFT}>atom</th>" + "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(map(_row, rows, labelled))
    notes = [f"{each.atom} is unknown: {each.reason}" for each in unanswered[: len(rows)]]
    if len(unanswered) > len(notes):
        notes.append(f"… and {len(unanswered) - len(notes):,} more questions without an answer")
    if total > len(rows):
        notes.insert(0, f"The first {len(rows)} of {total:,} answers; to_pandas() gives all.")
    below = "".join(f"<p>{escape(note)}</p>" for note in notes)
    return f"<div {_LITERAL}><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{below}</div>"


def _row(answer: Answer, labelled: str) -> str:
    cells = [
        _number(answer.strength),
        _number(answer.confidence),
        "–".join(map(_number, answer.interval)),
        _number(answer.asserted.strength) if answer.asserted else "",
        answer.method + (f" ±{_number(answer.error)}" if answer.method == "sampled" else ""),
        _bars(answer.histogram.tolist()),
    ]
    atom = f'<td {_LEFT} title="{escape(answer.atom)}">{escape(labelled)}</td>'
    return f"<tr>{atom}{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _number(probability: float) -> str:
    return escape(_core.show_probability(probability))


def _bars(masses: list[float]) -> str:
    if not masses:
        return ""
    tallest = max(masses)
    outline = "".join(f"V{1 - mass / tallest:.2f}h1" for mass in masses)
    return (
        f'<svg width="96" height="18" viewBox="0 0 {len(masses)} 1" preserveAspectRatio="none" '
        f'style="border-bottom:1px solid"><path d="M0 1{outline}V1z" fill="currentColor" opacity=".6"/></svg>'
    )
