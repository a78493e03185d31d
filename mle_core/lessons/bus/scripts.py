"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.bus.arrivals import Arrivals
from mle_core.scripts.writing import Scripts, listed


def bus_scripts(arrivals: Arrivals) -> Scripts:
    minutes, note = listed(arrivals.result.sample.values), f"minutes after {arrivals.clock(0)}"
    python = f"""\
import numpy as np

x = np.array([{minutes}])  # {note}
lower, upper = x.min(), x.max()
loglik = -len(x) * np.log(upper - lower)
print(lower, upper, loglik)"""
    r = f"""\
x <- c({minutes})  # {note}
lower <- min(x)
upper <- max(x)
loglik <- sum(dunif(x, lower, upper, log = TRUE))
cat(lower, upper, loglik, "\\n")"""
    return Scripts(python, r)
