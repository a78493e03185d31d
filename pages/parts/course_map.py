"""Links to the lessons: the menus, the map and the way on."""

from html import escape

from mle_core.course import LESSONS, SECTIONS
from mle_core.lessons.lesson import AnyLesson
from mle_core.teaching.served import served
from pages.parts.controls import tag


def address(lesson: AnyLesson, query: str = "") -> str:
    return f"./{lesson.path}?{query}".removesuffix("?")


def page_link(lesson: AnyLesson, lead: str, rest: str, query: str = "") -> str:
    words = f"<b>{escape(lead)}</b> {escape(rest)}"
    return tag("a", {"class": "lab-page-link", "href": address(lesson, query)}, words)


def following(lesson: AnyLesson) -> AnyLesson:
    return LESSONS[(LESSONS.index(lesson) + 1) % len(LESSONS)]


def way_on(lesson: AnyLesson) -> str:
    onward = following(lesson)
    lead = f"Next: {onward.title}" if onward.path else "Back to the start"
    return page_link(onward, f"{lead} →", onward.summary)


def _entry(lesson: AnyLesson, look: str | None, words: str) -> str:
    """A link that shows how much of its lesson's guide is done."""
    return tag("a", {"class": look, "href": address(lesson), "data-lesson": lesson.path}, words)


def course_map() -> str:
    def summary(lesson: AnyLesson) -> str:
        return tag("span", {}, escape(f"· {lesson.summary}"))

    sections = (
        tag("h3", {}, escape(name))
        + "".join(
            _entry(each, "lab-page-link", f"<b>{escape(each.title)}</b> {summary(each)}")
            for each in lessons
        )
        for name, lessons in SECTIONS.items()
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
        name: "".join(_entry(each, None, escape(each.title)) for each in lessons)
        for name, lessons in SECTIONS.items()
    }
    if own := served():
        links["Your course"] = "".join(
            tag("a", {"href": f"./{each.name}"}, escape(each.title)) for each in own
        )
    wide = "".join(menu(name, each, "") for name, each in links.items())
    whole = "".join(tag("b", {}, escape(name)) + each for name, each in links.items())
    return tag("div", {"class": "lab-sections"}, wide) + menu("Lessons", whole, "lab-course")
