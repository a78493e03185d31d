"""Time regressions beside statsmodels' fitters and R's glm.fit.

    python -m benchmarks.regression

Each starts from arrays and ends with standard errors. Ours adds the verdict and the Hessian.
The rival in each row is the fastest of them. Memory is our peak, over the design matrix's size.
"""

import math
import subprocess
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from threadpoolctl import threadpool_limits

from benchmarks.fits import seconds
from mle_core import fit
from mle_core.numerics.arrays import Array

SIZES, COLUMNS = (50, 2_000, 200_000), (2, 20)
TARGET, MEMORY_TARGET = 2.0, 5.0
RIVALS: dict[str, tuple[str, list[Callable[[Array, Array], object]]]] = {
    "normal": ("gaussian", [lambda y, x: sm.OLS(y, x).fit().bse]),
    "bernoulli": (
        "binomial",
        [
            lambda y, x: sm.Logit(y, x).fit(disp=0).bse,
            lambda y, x: sm.GLM(y, x, sm.families.Binomial()).fit().bse,
        ],
    ),
    "poisson": (
        "poisson",
        [
            lambda y, x: sm.Poisson(y, x).fit(disp=0).bse,
            lambda y, x: sm.GLM(y, x, sm.families.Poisson()).fit().bse,
        ],
    ),
}
_R = """
data <- matrix(readBin("{path}", "double", {rows} * ({columns} + 1)), {rows})
y <- data[, 1]; x <- data[, -1]; family <- {family}()
once <- function() {{ m <- glm.fit(x, y, family = family); chol2inv(m$R); m }}
cpu <- function() system.time(for (i in 1:{repeats}) once(), gcFirst = FALSE)
cat(min(replicate(3, sum(cpu()[1:2]))) / {repeats}, sprintf("%.12g", once()$coefficients[2]))
"""


def simulated(family: str, rows: int, columns: int) -> tuple[Array, Array]:
    """The responses, and a design whose first column is the intercept's."""
    rng = np.random.default_rng(1)
    design = np.asfortranarray(rng.normal(size=(rows, columns)))
    design[:, 0] = 1
    eta = design @ np.full(columns, 0.5 / math.sqrt(columns))
    if family == "normal":
        return rng.normal(eta), design
    y = rng.poisson(np.exp(eta)) if family == "poisson" else rng.random(rows) < expit(eta)
    return y * 1.0, design


def ours(family: str, y: Array, design: Array) -> float:
    result = fit(family, y, covariates={f"x{at}": design[:, at] for at in range(1, len(design.T))})
    assert result.theta and result.standard_errors and result.hessian is not None
    return result.theta[1]


def in_r(family: str, y: Array, design: Array) -> tuple[float, float]:
    """CPU seconds, and the first slope."""
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([y, design]).T.tofile(path := Path(folder) / "data")
        rows, columns = design.shape
        sizes = {"rows": rows, "columns": columns, "repeats": max(1, min(200, 40_000 // rows))}
        code = _R.format(path=path.as_posix(), family=RIVALS[family][0], **sizes)
        done = subprocess.run(["Rscript", "-"], input=code, capture_output=True, text=True)
    done.check_returncode()
    time, slope = map(float, done.stdout.split())
    return time, slope


def peak_memory(family: str, y: Array, design: Array) -> float:
    tracemalloc.start()
    ours(family, y, design)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / design.nbytes


@threadpool_limits.wrap(limits=1)
def main() -> None:
    headings = "n", "columns", "fit, ms", "statsmodels", "glm.fit", "rival/fit", "memory"
    print(f"{'family':10}" + "".join(f"{each:>12}" for each in headings))
    ratios, memories = [], []
    for rows in SIZES:
        for columns in COLUMNS:
            for family, (_, fitters) in RIVALS.items():
                y, design = simulated(family, rows, columns)
                r_time, slope = in_r(family, y, design)
                assert math.isclose(ours(family, y, design), slope, rel_tol=1e-4), family
                own = min(seconds(ours, family, y, design) for _ in range(3))
                python = min(seconds(each, y, design) for each in fitters for _ in range(2))
                ratios.append(min(python, r_time) / own)
                memory = peak_memory(family, y, design)
                memories += [memory] * (rows == SIZES[-1])
                times = "".join(f"{1e3 * each:12.3f}" for each in (own, python, r_time))
                print(f"{family:10}{rows:12}{columns:12}{times}{ratios[-1]:12.1f}{memory:12.1f}")
    print(f"Geometric mean {geometric_mean(ratios):.1f}×, worst {min(ratios):.1f}×", end=" ")
    print(f"(target {TARGET:g}×)")
    print(f"Most memory at n = {SIZES[-1]:,}: {max(memories):.1f}× (target {MEMORY_TARGET:g}×)")


if __name__ == "__main__":
    main()
