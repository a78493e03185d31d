"""Links that open the model and data on screen in the lessons that can work on any model."""

from urllib.parse import urlencode

import streamlit as st

from mle_core import jobs
from mle_core.course import lesson_at
from mle_core.errors import DataError
from mle_core.lessons.common import own_model
from mle_core.lessons.common.own_model import Use
from mle_core.lessons.controls import Html, Note
from pages.parts import lesson
from pages.parts.course_map import page_link

_OFFERS: dict[Use, str] = {
    "intervals": "Test a null value of a parameter.",
    "sampling": "Draw more samples from the fitted model.",
    "optimisers": "Watch the optimisers climb this ℓ.",
}


def offer_other_lessons() -> None:
    st.markdown("## Take this model further", anchors=False)
    link = lesson.link()
    with lesson.controls("onwards") as form, form.within(form.above):
        try:
            model = own_model.on_page(link.lesson, link.form())
            found = jobs.private.run("Fitting…", own_model.outline, model, timeout=60)
        except DataError as refusal:
            form.add(Note(str(refusal)))
            return
        level = {"level": link.values["level"]} if "level" in link.values else {}
        for use, offer in _OFFERS.items():
            other = lesson_at(use)
            if use in found.obstacles:
                form.add(Note(f"“{other.title}” cannot show this model. {found.obstacles[use]}"))
            else:
                query = urlencode(model.link | level)
                form.add(Html(page_link(other, f"{other.title} →", offer, query)))
