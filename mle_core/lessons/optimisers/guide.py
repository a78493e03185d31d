"""Two ways to climb, and a climb that ends on the wrong peak."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Move(
        ask="A computer cannot see this map. **Gradient ascent** feels the slope where it "
        "stands, and steps uphill. Slide **Step** past 10.",
        done=at("step") >= 10,
        solution={"step": 14},
        see="It zigzags, because the steepest way up seldom points at the top. Still, every "
        "step gains height.",
        link={"optimiser": "gradient", "at.step": "0"},
        hides=("Data", "Still to climb"),
    ),
    Predict(
        ask="That took 19 steps. **Newton's method** also feels the curvature, and jumps to the "
        "top of the dome that fits there. How many steps will it need?",
        answers=["About 4", "About 20", "About 100"],
        right=0,
        see="Near the top, each jump roughly doubles the number of correct digits. The "
        "price is working out the Hessian.",
        link={"optimiser": "newton"},
        hides=("Data",),
        reveals=("second", "Still to climb"),
    ),
    Move(
        ask="This is the Cauchy's curve with four peaks. The probe is where the climb "
        "starts. Drag it to about 1, and let go.",
        done=abs(at("loc") - 0.6) < 1.2,
        solution={"loc": 1.0},
        see="It climbed the nearest peak and stopped, with no sign of a higher one. So try "
        "several starts, and keep the best.",
        link={"example": "cauchy_peaks", "optimiser": "gradient", "at.loc": "-10"},
        hides=("Data", "Still to climb"),
    ),
]
