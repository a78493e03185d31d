"""Three real data sets, and what to check before trusting a fit."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Move(
        ask="These are real: the hours between failures of an aircraft's air conditioning. "
        "The gamma model has a shape $k$ and a scale $\\theta$. Drag the probe to the "
        "top.",
        done=at("gap") > -0.3,
        solution={"shape": 0.71, "scale": 153},
        see="Every fit here starts with a **verdict**: is there a maximum, and is it the "
        "highest? Read it before any number.",
        reveals=("maximum",),
        cards=("Verdict",),
    ),
    Predict(
        ask="We fit a bell to 272 waits between a geyser's eruptions. Its likelihood has "
        "one clean peak. Does that show that a bell suits the data?",
        answers=["Yes", "No"],
        right=1,
        see="The waits have two humps. The MLE is only the best of the curves on offer, so "
        "always look at it over the data.",
        link={"set": "old_faithful", "model": "normal"},
        reveals=("Data",),
    ),
    Move(
        ask="The steps show the share of patients still free of disease. Each ○ is one last seen "
        "well: a censored time. Drag the probe until the curve follows the steps.",
        done=at("gap") > -0.75,
        solution={"shape": 1.35, "scale": 34},
        see="A ○ says “at least this long”, and the likelihood uses just that. Now press "
        "**Explore**, and paste in data of your own.",
        link={"set": "remission"},
        reveals=("maximum",),
    ),
]
