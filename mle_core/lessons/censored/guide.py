"""What a count knows, what watching would add, and when to look."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

_UNWATCHED = {"at.levels": "0"}
_PLAIN = (*EXTRAS, "approximate")

GUIDE = [
    Move(
        ask="Ten bulbs are lit. We look once, at time $M = 3$, and 4 are still going. The orange "
        "curve is the share expected to last, for a mean life $\\beta$. Drag the probe until "
        "that curve meets the ◇.",
        done=at("gap") > -0.06,
        solution={"mean": 3.274},
        see="As with the coin, the best fit matches the share seen, 4/10. That gives $\\beta "
        "= 3.27$, with no failure time used.",
        link=_UNWATCHED,
        hides=_PLAIN,
        reveals=("maximum",),
    ),
    Move(
        ask="Each level line is one bulb's life, which we never saw. Drag the ringed one slowly to "
        "the right, until it outlasts $M$. When does the green curve move?",
        done=at("x6") > 3,
        solution={"x6": 4.0},
        see="Only as the dot crosses $M$. A count knows on which side of $M$ each life "
        "ended, and no more. Such data are called **censored**.",
        link=_UNWATCHED,
        hides=_PLAIN,
    ),
    Move(
        ask="Suppose that we had sat and noted when each bulb failed. Press **If we had watched**.",
        done=at("levels") == 1,
        solution={"levels": 1},
        see="The dotted curve uses all ten lives. It peaks in nearly the same place, but it is "
        "narrower: a surer estimate.",
        link=_UNWATCHED,
        hides=(*_PLAIN, "times up to M"),
    ),
    Predict(
        ask="You may count only once. How many bulbs should have failed by then, to learn "
        "most about $\\beta$?",
        answers=["About 20%", "Half", "About 80%"],
        right=2,
        see="Too early, and almost none has failed. Too late, and almost all have. At 1.6 "
        "mean lives, a count tells 65% of what watching would.",
        link={"view": "timing"},
        hides=("times up to M",),
        reveals=("Information kept", "the count keeps", "u ="),
    ),
]
