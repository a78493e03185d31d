"""A claim, tested by its drop, its distance and its slope."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Move(
        ask="Back to the bulbs, whose best mean life was 3.27. The probe is someone's claim "
        "about $\\beta$: the **null hypothesis**. Drag it right, until $\\ell$ drops to "
        "the dotted line.",
        done=abs(at("mean") - 8.41) < 0.7,
        solution={"mean": 8.41},
        see="A claim that drops more than 1.92 is rejected. That is the **likelihood-ratio "
        "test**. The claims it keeps, 1.56 to 8.41, are its approximate 95% **interval**.",
        link={"at.mean": "4.5"},
        hides=("The statistics", "second", "third", "curvature", "Estimate"),
    ),
    Move(
        ask="**Wald's test** is a shortcut. It pretends that $\\ell$ is the purple parabola, "
        "so it needs only the distance from the peak. Drag the claim to 7.",
        done=abs(at("mean") - 7.1) < 0.9,
        solution={"mean": 7},
        see="The parabola is below the dotted line, so Wald rejects this claim. The real curve is "
        "above it, and keeps it. When $\\ell$ is lopsided, trust the curve.",
        link={"at.mean": "4.5"},
        hides=("The statistics", "third", "Estimate"),
    ),
    Move(
        ask="The **score test** looks only at the slope where the claim stands. Drag the "
        "claim to the peak.",
        done=abs(at("mean") - 3.27) < 0.5,
        solution={"mean": 3.274},
        see="At the MLE, distance, drop and slope are all zero. They are three ways to ask one "
        "question. Each bar holds the claims that its test keeps.",
        hides=("Data", "Estimate"),
    ),
    Predict(
        ask="You test $\\beta = 6$. With the same data, a friend tests the rate $1/\\beta = "
        "1/6$. Which test can give you different answers?",
        answers=["Neither", "Wald's", "Likelihood ratio"],
        right=1,
        see="Relabelling the axis keeps every height of $\\ell$, so the drop is the same. "
        "But a distance depends on the ruler, and the parabolas differ.",
        link={"view": "scale", "scale": "reciprocal"},
        hides=("Approximate",),
        reveals=("Against 1/β",),
    ),
]
