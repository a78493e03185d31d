"""Our own Markdown as HTML. Formulas become MathML, so they need no script and no font."""

import re
from functools import cache, lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mle_core.formatting import displayed


@cache
def _markdown() -> MarkdownIt:
    def to_mathml(latex: str, options: dict[str, bool]) -> str:
        # TeX puts space round a function's name, and the converter does not.
        latex = re.sub(r"\\ln(?![(a-z])", r"\\,\\ln\\,", latex)
        return convert(latex, display="block" if options["display_mode"] else "inline")

    return MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=to_mathml)


def paragraphs(markdown: str) -> str:
    return _markdown().render(displayed(markdown))


@lru_cache(maxsize=1024)
def inline(markdown: str) -> str:
    return _markdown().renderInline(markdown)
