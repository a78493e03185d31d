"""The built-in families as a student would type them: formula, support, parameters, a true θ."""

TYPED_FAMILIES = {
    "normal": ("exp(-(x-mu)²/(2sigma2)) / sqrt(2π sigma2)", "all x", "mu; sigma2 > 0", (5, 4)),
    "lognormal": (
        "exp(-(ln(x)-mu)²/(2sigma2)) / (x sqrt(2π sigma2))",
        "x > 0",
        "mu; sigma2 > 0",
        (1, 0.5),
    ),
    "exponential": ("e^(-x/mean) / mean", "x > 0", "mean > 0", (3,)),
    "gamma": (
        "x^(shape-1) e^(-x/scale) / (Γ(shape) scale^shape)",
        "x > 0",
        "shape > 0; scale > 0",
        (2.5, 3),
    ),
    "weibull": (
        "shape/scale (x/scale)^(shape-1) exp(-(x/scale)^shape)",
        "x > 0",
        "shape > 0; scale > 0",
        (1.7, 3),
    ),
    "beta": ("x^(a-1) (1-x)^(b-1) / B(a, b)", "0 < x < 1", "a > 0; b > 0", (2, 0.8)),
    "cauchy": ("scale / (π (scale² + (x-loc)²))", "all x", "loc; scale > 0", (2, 3)),
    "logistic": (
        "e^(-(x-loc)/scale) / (scale (1 + e^(-(x-loc)/scale))²)",
        "all x",
        "loc; scale > 0",
        (2, 3),
    ),
    "laplace": ("exp(-|x-loc|/scale) / (2scale)", "all x", "loc; scale > 0", (2, 3)),
    "student_t": (
        "Γ((df+1)/2) / (Γ(df/2) sqrt(df π) scale) (1 + ((x-loc)/scale)²/df)^(-(df+1)/2)",
        "all x",
        "df ≥ 1; loc; scale > 0",
        (4, 2, 3),
    ),
    "uniform": ("1/(upper - lower)", "lower < x < upper", "lower; upper", (2, 7)),
    "pareto": (
        "shape minimum^shape / x^(shape+1)",
        "x > minimum",
        "shape > 0; minimum > 0",
        (2, 3),
    ),
    "bernoulli": ("p^x (1-p)^(1-x)", "x = 0, 1", "0 ≤ p ≤ 1", (0.2,)),
    "geometric": ("p (1-p)^(x-1)", "x = 1, 2, ...", "0 < p ≤ 1", (0.6,)),
    "poisson": ("e^(-mean) mean^x / x!", "x = 0, 1, ...", "mean ≥ 0", (0.8,)),
    "negative_binomial": (
        "Γ(x+size) / (Γ(size) x!) (size/(size+mean))^size (mean/(size+mean))^x",
        "x = 0, 1, ...",
        "size > 0; mean > 0",
        (3, 4),
    ),
}
