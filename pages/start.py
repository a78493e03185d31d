"""The front door and the first lesson: what a likelihood is, and the words for its shape."""

from dataclasses import replace

import streamlit as st

from mle_core.fitting import fit
from mle_core.lessons.start import LESSON
from mle_core.lessons.start.weighing import TOSSES, Weighing
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import extended, show
from pages.parts import lesson
from pages.parts.course_map import course_map
from pages.parts.explorer import explorer

settings = lesson.opened(LESSON)


def picture(view: str) -> None:
    explorer(LESSON.packed_scene(replace(settings, view=view)), view)


lesson.prose(
    r"""## That was maximum likelihood

The bell curve is a **model**, and its centre $\mu$ is a **parameter**: a number we do not know.
The curve's height $f(x)$ says how readily this scale, which errs by about 1 g, gives a reading
near $x$.

- The **likelihood** multiplies the heights at the readings, because they are independent:
  $L = f(x_1) \times \dots \times f(x_n)$.
- The **log-likelihood** $\ell = \ln L$ turns that tiny product into a sum, and peaks in the same
  place.
- The **maximum-likelihood estimate (MLE)** is the parameter value at the peak. It wears a hat:
  $\hat\mu$.

Open one idea at a time."""
)

with st.expander("A likelihood is not a probability distribution"):
    lesson.prose(
        rf"""Toss a bent coin {TOSSES} times. One formula gives the probability of each number of
heads, for each chance of heads $\theta$. Fix $\theta$ and vary the data, and you have
**probabilities**, which add up to 1. Fix the data and vary $\theta$, and you have the
**likelihood**, whose area need not be 1."""
    )
    picture("coin")
    lesson.slips(
        (
            r"“$L(\theta)$ is the probability that $\theta$ is the true value.”",
            "Then the area under it would be 1, and it is not. A likelihood only compares: it says "
            r"how many times better one $\theta$ accounts for the data than another.",
        )
    )

with st.expander("More data, a sharper peak"):
    lesson.predict(
        "With four times as many readings, what happens to the likelihood's peak?",
        [
            "It stays as wide as it was.",
            "It becomes half as wide.",
            "It becomes a quarter as wide.",
        ],
        right=1,
        why=r"Its width shrinks like $1/\sqrt{n}$ for $n$ readings. Check it below: compare "
        "$n = 4$ with $n = 16$.",
    )
    lesson.prose(
        """These readings are simulated, so we know this key's true weight. The likelihood is drawn
as a share of its maximum, L / Lmax, and each new reading narrows it. The peak's width gives the
**standard error**: how far the estimate typically lands from the truth."""
    )
    picture("more")

with st.expander("Find the peak without looking"):
    lesson.prose(
        r"""The **score** is the slope of the log-likelihood, $\ell'$. It points uphill, and at a
smooth peak it is zero. So most MLEs are found by solving $\ell' = 0$.

The **curvature** is the slope of the score, $\ell''$. Where the score is zero, a negative
curvature marks a peak. The more negative it is, the sharper the peak: the
standard error is about $1/\sqrt{-\ell''}$."""
    )
    picture("slope")

with st.expander("Two unknowns make a hill"):
    lesson.prose(
        r"""Suppose that we do not know how shaky the scale is either. Its *variance* $\sigma^2$
sets the curve's width. With two parameters $\ell$ is a hill, drawn here with contours like a
walker's map. Each is labelled with its depth below the top, ℓ − ℓmax.

- The **Hessian** is the table of all the second derivatives of $\ell$: its curvature, in every
  direction at once.
- Its **eigenvalues** $\lambda$ are the curvatures along the hill's own axes, the two arrows. If the
  score is zero and all of them are negative, you are on a peak.
- The **quadratic approximation** is the smooth dome with just those curvatures. Near the top, it
  is hard to tell from the hill."""
    )
    picture("hill")

with st.expander("The same in Python or R"):
    weighing = Weighing.read(settings.readings)
    likelihood = show('"L"', ("np.exp(loglik(mle))", "exp(loglik(mle))"))
    hill = write_scripts(fit("normal", weighing.readings), record=["Now with two unknowns."])
    lesson.scripts(*extended(write_scripts(weighing.result, likelihood), hill))

lesson.prose(
    """## The course

In every lesson, the orange **probe** is your guess and the best fit is green. A **slice** shows ℓ
along one parameter, while the others stay at the probe. Some likelihoods peak several times, and
some never do, so every fit gives a **verdict** before any number. A **local** maximum beats its
neighbours; a **global** one beats every point."""
)
st.html(course_map())
