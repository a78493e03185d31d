"""A lesson in one Markdown file. It is a stored format, which docs/lesson-files.md describes."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from mle_core import markup
from mle_core.course import LESSONS
from mle_core.errors import DataError
from mle_core.teaching import light_pages
from mle_core.teaching.links import UnansweredError, open_link

FORMAT = 1
MOST_BYTES = 2**20
_SHARE_LINK = re.compile(r"(https?://|/)\S*", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)


def _share_link(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    # The whole line, so that a link after a list's dash or a quote's mark stays as it is.
    text = state.env["lines"][line].strip()
    if state.is_code_block(line) or not _SHARE_LINK.fullmatch(text):
        return False
    if not silent:
        token = state.push("share_link", "", 0)
        token.content, token.map = text, [line, line + 1]
        state.line = line + 1
    return True


@cache
def _reader() -> MarkdownIt:
    reader = markup.reader().enable(["table", "strikethrough"]).use(front_matter_plugin)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    reader.block.ruler.before("lheading", "share_link", _share_link, {"alt": interrupts})
    return reader


def _by_line(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        yield line, token
        for child in token.children or ():
            yield line, child
            line += child.content.count("\n") + child.type.endswith("break")


def _check_format(front_matter: str) -> None:
    named = re.search(r"^format: *(\d+) *$", front_matter, re.MULTILINE)
    if named and named[1] != str(FORMAT):
        raise DataError(f"This is format {named[1]}, and this release reads format {FORMAT}.")


def _picture(folder: Path, source: str) -> str:
    """The picture itself, so that it goes wherever the page does."""
    path, kind = (folder / unquote(source)).resolve(), mimetypes.guess_type(source)[0] or ""
    if not (kind.startswith("image/") and path.is_relative_to(folder) and path.is_file()):
        raise DataError(f"There is no picture “{unquote(source)}” in the lesson's folder.")
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


@dataclass(frozen=True)
class LessonFile:
    """One reading of the file."""

    path: Path

    @property
    def name(self) -> str:
        """Its address on a server."""
        return re.sub(r"[^\w.-]+", "-", self.path.stem)

    @cached_property
    def _text(self) -> str:
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise DataError(f"{self.path.name} is larger than 1 MB, so it is no lesson file.")
            return self.path.read_text("utf-8-sig")
        except OSError as error:
            raise DataError(f"{self.path.name} cannot be read: {error.strerror}.") from None
        except UnicodeError:
            raise DataError(f"{self.path.name} is not UTF-8 text. Save it as that.") from None

    def _tokens(self) -> list[Token]:
        return _reader().parse(self._text, {"lines": self._text.split("\n")})

    @property
    def title(self) -> str:
        """Its first heading, or else its name."""
        try:
            tokens = self._tokens()
        except DataError:  # its own page says why, and the menu must not fail with it
            return self.name
        after = (tokens[i + 1] for i, each in enumerate(tokens) if each.type == "heading_open")
        words = next((heading.children or [] for heading in after), [])
        return "".join(each.content for each in words) or self.name

    def html(self, root: str | None) -> str:
        """Raises a DataError that has a line for each fault."""
        tokens, faults, dead = self._tokens(), [], False
        for line, token in _by_line(tokens):
            try:
                self._settle(token, root)
            except DataError as fault:
                faults.append(f"{self.path.name}, line {line}: {fault}")
            if token.type == "link_open":  # one into the app leads nowhere without it
                dead = root is None and _leads_into_the_app(str(token.attrs["href"]))
            token.hidden |= dead and token.type.startswith("link_")
        if faults:
            raise DataError("\n".join(faults))
        return _reader().renderer.render(tokens, _reader().options, {})

    def _settle(self, token: Token, root: str | None) -> None:
        if token.type == "share_link":
            try:
                shown = light_pages.linked(open_link(token.content), root)
            except UnansweredError as doubt:
                if root is None:
                    raise
                shown = light_pages.unanswered(doubt, root)
            token.type, token.content = "html_block", shown
        elif token.type == "front_matter":
            _check_format(token.content)
        elif token.type.startswith("math_"):
            markup.mathml(token.content.strip())
        elif token.type == "image" and not _ELSEWHERE.match(source := str(token.attrs["src"])):
            token.attrs["src"] = _picture(self.path.resolve().parent, source)


def _leads_into_the_app(address: str) -> bool:
    return address.partition("?")[0].strip("./") in (lesson.path for lesson in LESSONS)
