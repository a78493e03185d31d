"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.common.scripts import LOG_DENSITIES, with_data
from mle_core.lessons.sufficiency.twins import SameSum, Window
from mle_core.scripts.writing import Scripts, listed


def sum_scripts(example: SameSum) -> Scripts:
    in_python, in_r = LOG_DENSITIES[example.model.family]
    places = listed(round(example.values.mean() + step, 2) for step in (0.5, 1, 2))
    python = f"""\
loglik = lambda x, t: {in_python}.sum()
for t in [{places}]:  # is the gap the same everywhere?
    print(t, loglik(b, t) - loglik(a, t))"""
    r = f"""\
loglik <- function(x, t) sum({in_r})
for (t in c({places})) {{  # is the gap the same everywhere?
  cat(t, loglik(b, t) - loglik(a, t), "\\n")
}}"""
    return with_data("stats", python, r, a=example.values, b=example.twin.round(12))


def window_scripts(example: Window) -> Scripts:
    python = """\
low, high = x.max() - 0.5, x.min() + 0.5  # every theta between these is an MLE
print(low, high, *(low + (high - low) * np.cos(x[[0, -1]]) ** 2))"""
    r = """\
low <- max(x) - 0.5  # every theta from low to high is an MLE
high <- min(x) + 0.5
cat(low, high, low + (high - low) * cos(x[c(1, length(x))])^2, "\\n")"""
    return with_data("", python, r, x=example.values)
