"""The draggable explorer in a notebook, or in a file, with no server."""

from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path

from mle_core.errors import DataError
from mle_core.figures.explore import Explorer
from mle_core.figures.packing import pack
from mle_core.fitting import FitResult
from mle_core.lessons.stage import with_scene
from mle_core.teaching import light_pages
from mle_core.teaching.links import open_link


@dataclass(frozen=True, repr=False)
class Exploration:
    title: str
    body: str

    def __repr__(self) -> str:
        return f"<{self.title}: shown in a trusted notebook, or by .save('explorer.html')>"

    def _repr_html_(self) -> str:
        # Plotly would add 5 MB to every cell, for the 3-D view alone.
        page = light_pages.document(self.title, self.body, "cell", None, plotly=False)
        frame = f'title="{escape(self.title)}" style="width: 100%; height: 620px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(page)}"></iframe>'

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file that drags offline."""
        Path(path).write_text(light_pages.document(self.title, self.body, "alone", None), "utf-8")


def explore(subject: FitResult | str) -> Exploration:
    """The explorer of a fit, or of a share link such as `/bus?seed=3`."""
    if isinstance(subject, FitResult):
        if not subject.free:
            raise DataError("Every parameter is held fixed, so there is nothing to drag. Free one.")
        scene = pack(Explorer(subject).scene())
        shown = with_scene({"moved": {}, "rest": scene.rest({})}, scene).decode()
        return Exploration("The likelihood explorer", light_pages.data_block("explorer", shown))
    if not isinstance(subject, str):
        raise DataError("Give explore() the result of fit(), or a link such as '/bus?seed=3'.")
    stage = open_link(subject)
    heading = light_pages.introduction(stage) if stage.scene else ""
    return Exploration(stage.lesson.title, heading + light_pages.linked(stage, None))
