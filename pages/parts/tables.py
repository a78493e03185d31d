"""Tables in Markdown."""

from collections.abc import Iterable, Sequence

_RULES = {"<": "---", ">": "--:"}


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> str:
    """`align` has a < or a > for each column. Without it, all are flush left."""
    rule = "|".join(_RULES[side] for side in align or "<" * len(headings))
    head, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join([head, f"|{rule}|", *body])
