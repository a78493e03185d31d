"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.censored.inspection import Count, Inspection
from mle_core.scripts.writing import Scripts, listed, literal


def _count_scripts(data: Count) -> Scripts:
    at, size, k = literal(data.at), data.size, data.count
    python = f"""\
import numpy as np

M, n, k = {at}, {size}, {k}

print("count only:", -M / np.log(1 - k / n) if 0 < k < n else "no MLE")"""
    r = f"""\
M <- {at}
n <- {size}
k <- {k}

cat("count only:", if (0 < k && k < n) -M / log(1 - k / n) else "no MLE", "\\n")"""
    return Scripts(python, r)


def inspection_scripts(data: Count) -> Scripts:
    if not isinstance(data, Inspection):
        return _count_scripts(data)
    times, at, k = listed(data.times), literal(data.at), data.count
    ends = int((~data.unfinished).sum())
    python = f"""\
import numpy as np

t = np.array([{times}])
M, n = {at}, len(t)
k = {k}  # ended by M
ends = {ends}  # ended at all

print("count only:", -M / np.log(1 - k / n) if 0 < k < n else "no MLE")
print("times up to M:", np.minimum(t, M).sum() / k if k else "no MLE")
print("every time:", t.sum() / ends if ends else "no MLE")"""
    r = f"""\
t <- c({times})
M <- {at}
n <- length(t)
k <- {k}  # ended by M
ends <- {ends}  # ended at all

cat("count only:", if (0 < k && k < n) -M / log(1 - k / n) else "no MLE", "\\n")
cat("times up to M:", if (k > 0) sum(pmin(t, M)) / k else "no MLE", "\\n")
cat("every time:", if (ends > 0) sum(t) / ends else "no MLE", "\\n")"""
    return Scripts(python, r)
