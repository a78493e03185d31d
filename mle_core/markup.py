"""Markdown as HTML. Formulas become MathML, so they need no script and no font.

Raw HTML stays text, in a formula too, so the Markdown may be anyone's.
"""

import re
from functools import cache, lru_cache
from html import unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mle_core.errors import DataError
from mle_core.formatting import displayed


@lru_cache(maxsize=1024)
def mathml(latex: str, block: bool = False) -> str:
    # TeX puts space round a function's name, and the converter does not.
    spaced = re.sub(r"\\ln(?![(a-z])", r"\\,\\ln\\,", latex)
    try:
        formula = convert_to_element(spaced, display="block" if block else "inline")
    except Exception:  # its refusals share no other class
        raise DataError(f"The formula “{latex[:60]}” cannot be read as LaTeX.") from None
    # The converter's own writer unescapes the whole tree, which makes markup of \text{<b>}.
    for node in formula.iter():
        node.text = node.text and unescape(node.text)
        for name in ("href", "style", "class"):
            node.attrib.pop(name, None)
    return tostring(formula, encoding="unicode")


def reader() -> MarkdownIt:
    """A new one, for a caller to add its own rules to."""
    return MarkdownIt("commonmark", {"html": False}).use(
        dollarmath_plugin,
        allow_labels=False,
        # As in Pandoc, so that “$5 or $6” is money.
        allow_digits=False,
        allow_space=False,
        double_inline=True,
        renderer=lambda latex, options: mathml(latex, options["display_mode"]),
    )


_shared = cache(reader)


def paragraphs(markdown: str) -> str:
    return _shared().render(displayed(markdown))


@lru_cache(maxsize=1024)
def inline(markdown: str) -> str:
    return _shared().renderInline(markdown)
