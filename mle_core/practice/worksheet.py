"""A set as a page to print, and its answer key. Formulas are MathML, so they need no network."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from mle_core.markup import inline, paragraphs
from mle_core.practice.codes import Code
from mle_core.practice.problem import Kind, MultipleChoice, Problem


def worksheet(code: Code, kinds: Mapping[int, Kind], address: str = "") -> str:
    """The questions by their numbers, with room to work. `address` is where they can be marked."""
    online = f" Check your answers at {escape(address)}" if address else ""
    preface = (
        '<p class="name">Name:</p><p>MLE stands for maximum-likelihood estimate, and ℓ for the '
        "log-likelihood, in natural logarithms. Give numbers to three significant figures. If "
        f"there is no MLE, say so and say why.{online}</p>"
    )
    bodies = [_question(kind.problem(code)) for kind in kinds.values()]
    return _document("Worksheet", code, kinds, preface, bodies)


def answer_key(code: Code, kinds: Mapping[int, Kind]) -> str:
    """Each question with its answer, its working and the slips to look out for."""
    bodies = [_answer(kind.problem(code)) for kind in kinds.values()]
    return _document("Answer key", code, kinds, "", bodies)


def _statement(problem: Problem) -> str:
    options = problem.key.options.values() if isinstance(problem.key, MultipleChoice) else ()
    items = "".join(f"<li>{inline(option)}</li>" for option in options)
    return paragraphs(problem.question) + (f'<ol type="a">{items}</ol>' if items else "")


def _question(problem: Problem) -> str:
    return _statement(problem) + '<p class="space">Answer:</p>'


def _answer(problem: Problem) -> str:
    key = problem.key
    slips = "".join(
        f"<li>{inline(f'{slip.name}: {key.spell(slip.answer)}')}</li>" for slip in key.slips
    )
    return (
        f'<div class="asked">{_statement(problem)}</div>'
        f'<div class="answer">{paragraphs(f"Answer: {key.shown}")}</div>'
        f"{paragraphs(problem.solution)}"
        f'<p class="slips">Slips to look for:</p><ul class="slips">{slips}</ul>'
    )


def _document(
    title: str, code: Code, kinds: Mapping[int, Kind], preface: str, bodies: Sequence[str]
) -> str:
    sections = "\n".join(
        f"<section><h2>{number}. {escape(kind.title)}</h2>{body}</section>"
        for (number, kind), body in zip(kinds.items(), bodies, strict=True)
    )
    style = files(__package__).joinpath("worksheet.css").read_text("utf-8")
    return (
        '<!doctype html><html lang="en-GB"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title} {code} · Likelihood Lab</title><style>{style}</style></head><body><main>"
        f"<h1>Maximum likelihood: {title.lower()} <small>Code {code}</small></h1>"
        f"{preface}\n{sections}</main></body></html>\n"
    )
