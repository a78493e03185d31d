"""Time regressions beside statsmodels' fitters and R's glm.fit.

    python -m benchmarks.regression [--family F] [--rows N] [--columns P] [--seed S] [--raw]

Each starts from the arrays that it takes, and ends with the estimate, standard errors and ℓ. Ours
adds the verdict and the Hessian. The rival in each row is the fastest of them, and each is timed
by its best batch of fits. Memory is our peak, over the design matrix's size.
"""

import argparse
import math
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from statsmodels.base.model import LikelihoodModelResults
from threadpoolctl import threadpool_limits

from mle_core import fit
from mle_core.numerics.arrays import Array

SIZES, COLUMNS = (50, 2_000, 200_000), (2, 20)
TARGET, MEMORY_TARGET = 2.0, 5.0
BATCHES, BATCH_SECONDS = 5, 0.03
Fitter = Callable[[Array, Array], LikelihoodModelResults]


def _by_glm(family: sm.families.Family) -> Fitter:
    return lambda y, x: sm.GLM(y, x, family).fit()


RIVALS: dict[str, tuple[str, list[Fitter]]] = {
    "normal": ("gaussian", [lambda y, x: sm.OLS(y, x).fit(), lambda y, x: sm.OLS(y, x).fit("qr")]),
    "bernoulli": (
        "binomial",
        [lambda y, x: sm.Logit(y, x).fit(disp=0), _by_glm(sm.families.Binomial())],
    ),
    "poisson": (
        "poisson",
        [lambda y, x: sm.Poisson(y, x).fit(disp=0), _by_glm(sm.families.Poisson())],
    ),
}
_R = """
data <- matrix(readBin("{path}", "double", {rows} * ({columns} + 1)), {rows})
y <- data[, 1]; x <- data[, -1]; family <- {family}()
once <- function() {{ m <- glm.fit(x, y, family = family); sqrt(diag(chol2inv(m$R))); m }}
cpu <- function() system.time(for (i in 1:{repeats}) once(), gcFirst = FALSE)
cat(min(replicate({batches}, sum(cpu()[1:2]))) / {repeats}, once()$coefficients[2])
"""


def simulated(family: str, rows: int, columns: int, seed: int, raw: bool) -> tuple[Array, Array]:
    """The responses, and a design whose first column is the intercept's.

    `raw` columns are correlated, and have units and origins of their own.
    """
    rng = np.random.default_rng(seed)
    design = np.asfortranarray(rng.normal(size=(rows, columns)))
    design[:, 0] = 1
    eta = design @ np.full(columns, 0.5 / math.sqrt(columns))
    if raw:
        design[:, 1:] += rng.normal(size=(rows, 1)) + rng.uniform(0, 10, columns - 1)
        design[:, 1:] *= 10 ** rng.uniform(-1, 2, columns - 1)
    if family == "normal":
        return rng.normal(eta), design
    y = rng.poisson(np.exp(eta)) if family == "poisson" else rng.random(rows) < expit(eta)
    return y * 1.0, design


def ours(family: str, y: Array, covariates: dict[str, Array]) -> float:
    result = fit(family, y, covariates=covariates)
    assert result.theta and result.standard_errors and result.loglik, result.reason
    assert result.hessian is not None
    return result.theta[1]


def theirs(fitter: Fitter, y: Array, design: Array) -> tuple[Array, float]:
    result = fitter(y, design)
    return result.bse, result.llf


def in_r(family: str, y: Array, design: Array) -> tuple[float, float]:
    """CPU seconds, and the first slope."""
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([y, design]).T.tofile(path := Path(folder) / "data")
        rows, columns = design.shape
        repeats = max(1, min(300, 60_000 // rows))
        sizes = {"rows": rows, "columns": columns, "repeats": repeats, "batches": BATCHES}
        code = _R.format(path=path.as_posix(), family=RIVALS[family][0], **sizes)
        done = subprocess.run(["Rscript", "-"], input=code, capture_output=True, text=True)
    done.check_returncode()
    seconds, slope = map(float, done.stdout.split())
    return seconds, slope


def batch(work: Callable[[], object]) -> float:
    """CPU seconds a call."""
    started, calls = time.process_time(), 0
    while (spent := time.process_time() - started) < BATCH_SECONDS:
        work()
        calls += 1
    return spent / calls


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@threadpool_limits.wrap(limits=1)
def main(
    family: str = "", rows: int = 0, columns: int = 0, seed: int = 1, raw: bool = False
) -> None:
    headings = "n", "columns", "fit, ms", "statsmodels", "glm.fit", "rival/fit", "memory"
    print(f"{'family':10}" + "".join(f"{each:>12}" for each in headings))
    ratios = []
    sizes, widths = [rows] if rows else SIZES, [columns] if columns else COLUMNS
    for n, width, name in product(sizes, widths, [family] if family else RIVALS):
        y, design = simulated(name, n, width, seed, raw)
        own = partial(ours, name, y, {f"x{at}": design[:, at] for at in range(1, width)})
        r_time, slope = in_r(name, y, design)
        assert math.isclose(own(), slope, rel_tol=1e-4), name
        rivals = [partial(theirs, each, y, design) for each in RIVALS[name][1]]
        mine, *python = np.min([[batch(own), *map(batch, rivals)] for _ in range(BATCHES)], axis=0)
        ratios.append(min(*python, r_time) / mine)
        times = "".join(f"{1e3 * each:12.3f}" for each in (mine, min(python), r_time))
        memory = peak_bytes(own) / design.nbytes
        print(f"{name:10}{n:12}{width:12}{times}{ratios[-1]:12.2f}{memory:12.1f}", flush=True)
    print(f"Geometric mean {geometric_mean(ratios):.1f}×, worst {min(ratios):.1f}×")
    print(f"Targets: {TARGET:g}× in every row, and memory within {MEMORY_TARGET:g}× the design's")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("--family", choices=RIVALS)
    for option in ("--rows", "--columns", "--seed"):
        parser.add_argument(option, type=int)
    parser.add_argument("--raw", action="store_true")
    main(**vars(parser.parse_args()))
