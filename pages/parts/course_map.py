"""Links to the lessons: the menus, the map and the way on."""

from html import escape

from mle_core.course import LESSONS, SECTIONS
from mle_core.lessons.lesson import AnyLesson
from pages.parts.controls import tag


def _address(lesson: AnyLesson, query: str = "") -> str:
    return f"./{lesson.path}?{query}".removesuffix("?")


def page_link(lesson: AnyLesson, lead: str, rest: str, query: str = "") -> str:
    words = f"<b>{escape(lead)}</b> {escape(rest)}"
    return tag("a", {"class": "lab-page-link", "href": _address(lesson, query)}, words)


def way_on(lesson: AnyLesson) -> str:
    following = LESSONS[(LESSONS.index(lesson) + 1) % len(LESSONS)]
    lead = f"Next: {following.title}" if following.path else "Back to the start"
    return page_link(following, f"{lead} →", following.summary)


def course_map() -> str:
    sections = (
        tag("h3", {}, escape(name))
        + "".join(page_link(each, each.title, f"· {each.summary}") for each in lessons)
        for name, lessons in SECTIONS.items()
        if name
    )
    return tag("div", {"class": "lab-map"}, "".join(tag("section", {}, each) for each in sections))


def menus() -> str:
    """One for each section on a wide screen, and one for the whole course on a narrow one."""

    def menu(label: str, content: str, kind: str) -> str:
        inside = tag("summary", {"role": "button"}, escape(label)) + tag(
            "div", {"class": "lab-menu"}, content
        )
        return tag("details", {"class": f"lab-fold {kind}"}, inside)

    links = {
        name: "".join(tag("a", {"href": _address(each)}, escape(each.title)) for each in lessons)
        for name, lessons in SECTIONS.items()
    }
    wide = "".join(menu(name, each, "") if name else each for name, each in links.items())
    whole = "".join(tag("b", {}, escape(name)) + each for name, each in links.items())
    return tag("div", {"class": "lab-sections"}, wide) + menu("Lessons", whole, "lab-course")
