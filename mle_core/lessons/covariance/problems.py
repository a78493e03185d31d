"""Problems on a 2×2 covariance matrix."""

from statistics import fmean

from mle_core.formatting import plain, tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, MultipleChoice, Number, Problem, Slip

_PAIRS = 5


def _products(first: list[int], second: list[int]) -> float:
    """The sum of products about the means, exact up to one division."""
    raw = sum(a * b for a, b in zip(first, second, strict=True))
    return (_PAIRS * raw - sum(first) * sum(second)) / _PAIRS


def _correlation_squared(x: list[int], y: list[int]) -> float:
    return _products(x, y) * _products(x, y) / (_products(x, x) * _products(y, y))


def covariance_entry(dice: Dice) -> Problem:
    def easy(values: list[int]) -> bool:
        return sum(values) % _PAIRS == 0 and _products(values, values) >= 20

    x = dice.several(_PAIRS, 1, 9, easy)
    y = dice.several(_PAIRS, 1, 9, lambda y: easy(y) and 0.1 < _correlation_squared(x, y) < 0.9)
    products = _products(x, y)
    entry = products / _PAIRS
    known = [
        slips.divisor(products / (_PAIRS - 1)),
        Slip("No centring", entry + fmean(x) * fmean(y), "Subtract each mean before multiplying."),
        Slip("The total", products, "That is the sum of the products. Divide it by $n$."),
    ]
    pairs = ", ".join(f"({a},\u00a0{b})" for a, b in zip(x, y, strict=True))
    terms = ", ".join(plain((a - fmean(x)) * (b - fmean(y))) for a, b in zip(x, y, strict=True))
    return Problem(
        {"x": x, "y": y},
        f"The pairs {pairs} come from a bivariate normal distribution, whose means and covariance "
        "matrix are unknown.\n\n**Find the MLE of the covariance $\\sigma_{12}$.**",
        Number(entry, known),
        [
            f"The means' MLEs are the sample means, {plain(fmean(x))} and {plain(fmean(y))}.",
            r"$\hat\sigma_{12} = \frac1n\sum (x_i-\bar x)(y_i-\bar y)$.",
        ],
        f"Subtract the means, {plain(fmean(x))} and {plain(fmean(y))}, and multiply within each "
        f"pair: {terms}. The MLE is the mean of these."
        rf"$$\hat\sigma_{{12}} = \frac{{{tex(products)}}}{{{_PAIRS}}} = {tex(entry)}$$",
        link={"rows": "\n".join(f"{a}, {b}" for a, b in zip(x, y, strict=True))},
    )


def _matrix(a: int, b: int, c: int) -> str:
    return rf"$\begin{{pmatrix}} {a} & {b} \\ {b} & {c} \end{{pmatrix}}$"


def valid_start(dice: Dice) -> Problem:
    a, c = dice.several(2, 2, 6)
    b = -dice.whole(1, min(a, c) - 1)
    root, large = dice.whole(2, 3), max(a, c) + dice.whole(1, 2)
    known = [
        Slip(
            "Testing only the determinant",
            _matrix(-c, -b, -a),
            "Its determinant is positive because *both* eigenvalues are negative.",
        ),
        Slip(
            "Testing only the entries",
            _matrix(a, large, c),
            f"Its determinant is {plain(a * c - large**2)}: the correlation would be above 1.",
        ),
        Slip(
            "Allowing a zero eigenvalue",
            _matrix(1, root, root**2),
            "Its determinant is 0, so it has no inverse and gives no density.",
        ),
    ]
    return Problem(
        {"start": [a, b, c], "root": root, "large": large},
        r"You will minimise $-2\ell(\Sigma)$ numerically over a normal covariance matrix $\Sigma$."
        "\n\n**At which of these starting points is the likelihood defined?**",
        MultipleChoice.shuffle(dice, _matrix(a, b, c), known),
        [
            r"$\Sigma$ must be positive definite: both its eigenvalues must be above 0.",
            r"For a 2×2 matrix, that means $\sigma_{11} > 0$ and $\det\Sigma > 0$ together.",
        ],
        r"$\Sigma$ must be positive definite, which needs $\sigma_{11} > 0$ and $\det\Sigma > 0$ "
        f"together. Only {_matrix(a, b, c)} has both, with determinant {a * c - b * b}. Its "
        "negative entry does no harm: it is a negative correlation.",
        link={"start": [a, b, c]},
        link_note="The search starts from this matrix, on the lesson's own data.",
    )


KINDS = [
    Kind("covariance-entry", "covariance", "A covariance by hand", covariance_entry),
    Kind("valid-start", "covariance", "Where a search can start", valid_start),
]
