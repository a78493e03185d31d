"""What surrounds every lesson: navigation, projector mode, sharing and the way on."""

import streamlit as st

from mle_core.course import LESSONS, SECTIONS
from mle_core.errors import DataError
from mle_core.lessons.lesson import Lesson
from pages.parts import controls, link
from pages.parts.course_map import page_file
from pages.parts.host import assets
from pages.parts.lesson import PageEnded, literal
from pages.parts.sharing import PRIVATE_DATA, share_panel

_STYLE, _PROJECTOR_STYLE = (
    (assets.FOLDER / name).read_text("utf-8") for name in ("page.css", "projector.css")
)
_ICON = (assets.FOLDER / "icon.svg").read_text("utf-8")


def _page(lesson: Lesson) -> st.Page:
    path = lesson.path
    return st.Page(page_file(lesson), title=lesson.title, url_path=path or None, default=not path)


def show_lesson() -> None:
    sections = {name: [_page(each) for each in lessons] for name, lessons in SECTIONS.items()}
    pages = [page for section in sections.values() for page in section]
    chosen = st.navigation(sections, position="top")
    st.set_page_config(f"{chosen.title} · Likelihood Lab", _ICON, layout="wide")
    link.open_page(chosen.url_path)

    with st.container(key="page-tools", horizontal=True, vertical_alignment="center"):
        projected = controls.toggle(link.PROJECTOR, "Projector")
        if st.button("Share", key="share", type="tertiary"):
            st.dialog("Share this view")(share_panel)()
        st.html(f"<style>{_STYLE}{_PROJECTOR_STYLE if projected else ''}</style>")
    st.session_state[PRIVATE_DATA] = False

    notices = st.empty()
    try:
        chosen.run()
    except DataError as error:
        st.error(literal(str(error)))
        st.button("↺ Back to the example", on_click=link.replace, args=({},))
    except PageEnded:
        pass
    if not projected:
        index = ([page.url_path for page in pages].index(chosen.url_path) + 1) % len(pages)
        way = f"Next: {LESSONS[index].title}" if index else "Back to the start"
        st.page_link(pages[index], label=f"**{way} →** {LESSONS[index].summary}")
    link.publish()
    if refusals := link.current().refusals:
        notices.warning("\n\n".join(refusals.values()))


def apologise(_error: Exception) -> bool:
    """What a visitor sees of a bug. The traceback goes to the server's log alone."""
    st.error("This page has hit a fault of its own. Your input is kept: try changing a value.")
    return True
