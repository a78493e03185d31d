"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.invariance.induced import Induced
from mle_core.scripts.writing import Scripts, script, show

_SEARCH = Scripts(
    """\
p = np.arange(<steps> + 1) / <steps>
gamma = <gamma>
best = np.argmax(stats.binom.logpmf(<k>, <n>, p))""",
    """\
p <- (0:<steps>) / <steps>
gamma <- <gamma>
best <- which.max(dbinom(<k>, <n>, p, log = TRUE))""",
)


def invariance_scripts(example: Induced) -> Scripts:
    k, n = example.successes, example.trials
    search = _SEARCH.filled(steps=100 * n, gamma=example.function.code, k=k, n=n)
    return script(
        "The likeliest p brings its gamma with it.", search, show("p[best]", "gamma[best]")
    )
