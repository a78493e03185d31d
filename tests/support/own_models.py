"""A model of each kind that a visitor can fit, as another lesson would be handed it."""

import math
from functools import partial

import numpy as np

from mle_core import Sample, fit, from_cells, from_formula, from_likelihood
from mle_core.lessons.common.own_model import OwnModel
from mle_core.lessons.lesson import Fitting

WAITS = [0.8, 2.9, 1.3, 0.4, 4.6, 1.9, 0.7, 2.2, 3.4, 1.1, 5.3, 0.2]
DOSES = {'dose "mg"\n': [1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6], "arm": ["a"] * 6 + ["b"] * 6}
COUNTS = [1, 0, 2, 4, 3, 9, 2, 1, 5, 4, 11, 12]
INF = math.inf


def typed(formula, support, parameters, data):
    return fit(from_formula(formula, support, parameters), data)


def cells(chances, parameters, counts):
    return fit(from_cells(chances, parameters), counts)


def direct(formula, parameters):
    return fit(from_likelihood(formula, parameters))


_ABO = ["p^2 + 2p(1-p-q)", "q^2 + 2q(1-p-q)", "2 p q", "(1-p-q)^2"]
_FEW = [4, 5, 6, 5, 3]
_CLASSES = Sample.from_intervals([0, 1, 3, 5], [1, 3, 5, INF], [9, 22, 12, 7])
_JOBS = {
    "held": partial(fit, "gamma", WAITS, fixed={"shape": 2}),
    "frequencies": partial(fit, "poisson", [0, 1, 2, 3], weights=[19, 12, 6, 2]),
    "censored": partial(fit, "weibull", np.minimum(WAITS, 3), censored=np.greater(WAITS, 3)),
    "classes": partial(fit, "lognormal", _CLASSES),
    "binomial": partial(fit, "binomial", COUNTS, trials=12),
    "truncated": partial(fit, "poisson", [1, 2, 3, 4], weights=[20, 12, 6, 2], truncated=(1, INF)),
    "window": partial(fit, "normal", WAITS, truncated=(0, 6), fixed={"sigma2": 4}),
    "typed": partial(typed, "lambda e^(-lambda x)", "x > 0", "lambda > 0", WAITS),
    "typed pair": partial(typed, "x^(n - 1) e^(-x/c) / (Γ(n) c^n)", "x > 0", "n > 0; c > 0", WAITS),
    "typed counts": partial(typed, "e^(-λ) λ^x / x!", "x = 0, 1, 2, ...", "λ ≥ 0", COUNTS),
    "typed edge": partial(typed, "2x/θ²", "0 < x < θ", "θ > 0", WAITS),
    "typed whole": partial(typed, "1/N", "x = 1, ..., N", "N = 1, 2, ...", [3, 17, 9, 12]),
    "typed trials": partial(
        typed, "C(k, x) p^x (1-p)^(k-x)", "x = 0, ..., k", "k = 1, 2, ...; 0 < p < 1", _FEW
    ),
    "typed censored": partial(
        typed, "θ e^(-θ y)", "y > 0", "θ > 0", Sample([1, 2, 3, 3], censored=[0, 0, 1, 1])
    ),
    "cells": partial(cells, _ABO, "p > 0; q > 0; p + q < 1", [182, 60, 17, 176]),
    "direct": partial(direct, "(2 + t)^125 (1 - t)^38 t^34", "0 < t < 1"),
    "logistic": partial(fit, "binomial", COUNTS, trials=[12, 15] * 6, covariates=DOSES),
    "rates": partial(fit, "poisson", COUNTS, covariates=DOSES, exposure=WAITS),
    "line": partial(fit, "normal", WAITS, covariates={"count": COUNTS}),
}  # fmt: skip
OWN = {name: OwnModel(name, (), Fitting(job, rows=0)) for name, job in _JOBS.items()}
