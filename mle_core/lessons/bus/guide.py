"""A window that wants to be short, and the corner that stops it."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

GUIDE = [
    Predict(
        ask="The dots are eight days' buses. In this model, every time inside the orange "
        "window is equally likely. Which window makes the dots most likely?",
        answers=["A very wide one", "The tightest fit"],
        right=1,
        see="The box's area is always 1, so a shorter window is taller. Each bus puts that "
        "height into the product $L$.",
        hides=(*EXTRAS, "Log-likelihood", "ℓ"),
        reveals=("maximum",),
    ),
    Move(
        ask="So why not shorter still? Drag the window's start to the right, past the first bus.",
        done=at("lower") > 14,
        solution={"lower": 17},
        see="A bus outside the window is impossible, so $L = 0$. On the map, each point is "
        "one window, and the grey ones miss a bus.",
        hides=(*EXTRAS, "maximum"),
    ),
    Move(
        ask="On the map, darker blue is more likely. Drag the probe as far into the dark as you "
        "can, without entering the grey.",
        done=at("gap") > -1.2,
        solution={"lower": 13.6, "upper": 29.6},
        see="The top is a **corner**: from the first bus, 5:14, to the last, 5:29. The "
        "slope there is not zero, so solving “score = 0” would never find it.",
        link={"at.lower": "4", "at.upper": "39"},
        reveals=("maximum",),
    ),
    Move(
        ask="One day the bus is very late. Drag the ringed dot to the right, past 5:35.",
        done=at("x5") > 35,
        solution={"x5": 39},
        see="The best window, in green, stretched all the way with it. Only the first and "
        "last buses decide the estimate.",
        link={"at.upper": "42"},
    ),
]
