"""From least squares to S-shaped curves, separation, centring, groups and rates."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

_PLAIN = (*EXTRAS, "ℓ − ℓmax")
_NO_PROBE = (*_PLAIN, "probe", "ℓ =")

GUIDE = [
    Move(
        ask="Each dot is one car's speed and stopping distance, and its stroke is its miss from "
        "the line. Drag the line's orange dots, or the probe, to make the **sum of squares** of "
        "the misses small.",
        done=at("gap") > -1,
        solution={"intercept": -17.6, "x": 3.93},
        see="The probe climbed $\\ell$ as you went. If the misses are normal, $\\ell$ falls as "
        "their squares grow. So **least squares is the MLE**.",
        hides=_PLAIN,
        reveals=("maximum",),
    ),
    Predict(
        ask="Each dot is a shuttle flight, at 1 if a seal was damaged. An S-shaped curve gives the "
        "chance of that. What does the best one say at 31 °F?",
        answers=["About 0.3", "About 0.7", "Almost 1"],
        right=2,
        see="It says 0.9996. But no flight was colder than 53 °F, so that number rests on the "
        "curve's shape as much as on the data.",
        link={"view": "challenger"},
        hides=_NO_PROBE,
        reveals=("maximum",),
    ),
    Move(
        ask="New data: successes at 1, failures at 0. One failure, at $x = 7$, lies among the "
        "successes. Drag it left, past them all, and watch the green diamond.",
        done=at("f4") < at("s1"),
        solution={"f4": 4},
        see="Now a steeper curve always fits better, so the peak has run off to infinity. The "
        "data are **separated**, and there is no MLE.",
        link={"view": "separation"},
        hides=_NO_PROBE,
    ),
    Move(
        ask="The curve's intercept, $\\beta_0$, sets its height at 0 °F. That is far from all "
        "the flights, so $\\ell$ is a thin ridge. Slide **Measure from** to their mean, 70 °F.",
        done=abs(at("origin") - 69) < 5,
        solution={"origin": 69.5},
        see="The ridge became a hill, and the best curve never moved. The eigenvalues, which say "
        "how sharply $\\ell$ bends each way, are now far closer in size.",
        link={"view": "centring"},
        hides=("β₀ =",),
    ),
    Move(
        ask="Patients had a drug or a placebo. The drug multiplies their mean time free of disease "
        "by $e^{\\beta_1}$. Drag the probe to $\\beta_1 = 0$, where it does nothing.",
        done=abs(at("arm[drug]")) < 0.15,
        solution={"arm[drug]": 0},
        see="At 0, $\\ell$ is 8.2 below its top. Plausible values lie within 1.92 of it, so “no "
        "difference” is far from plausible.",
        link={"view": "groups"},
        hides=_PLAIN,
    ),
    Predict(
        ask="Smokers died at 1.72 times the rate of other doctors, but they were also older. What "
        "happens to that ratio once the model allows for age?",
        answers=["It falls", "It stays", "It rises"],
        right=0,
        see="It falls to 1.50. Age explains some of the gap, but at any one age the model still "
        "puts the smokers' rate 50% higher.",
        link={"view": "rates"},
        hides=_NO_PROBE,
        reveals=("maximum", "likelihood"),
    ),
]
