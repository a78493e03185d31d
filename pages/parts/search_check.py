"""The derivation step that holds a numerical search against the closed form."""

import hashlib
import threading
from collections.abc import Hashable

from cachetools import LRUCache, cached

from mle_core.fitting import FitResult
from mle_core.formatting import tex
from mle_core.search.numerical import search_numerically
from pages.parts.lesson import Step
from pages.parts.tables import markdown_table


def _problem(result: FitResult) -> Hashable:
    """A key of the same small size, however much was typed."""
    sample = result.sample
    data = sample.values, sample.weights, sample.lower, sample.upper, sample.censored_weights
    digests = (hashlib.blake2b(each.tobytes()).digest() for each in data)
    return result.model.name, *result.fixed.items(), *digests


# A class that simulates counts meets the same few problems again and again.
@cached(LRUCache(maxsize=128), key=_problem, lock=threading.Lock())
def search_step(result: FitResult) -> Step:
    """For a `result` that has an estimate."""
    assert result.estimate is not None and result.loglik is not None
    found = search_numerically(result.likelihood)
    compared = [
        (each.latex, result.estimate[each.name], value)
        for each, value in zip(result.model.parameters, found.theta, strict=True)
        if each.name in result.free
    ]
    compared.append((r"\ell", result.loglik, float(result.likelihood.loglik(found.theta))))
    rows = ([f"${name}$", *(f"${tex(each, 7)}$" for each in pair)] for name, *pair in compared)
    table = markdown_table(["", "Formula", "Search"], rows)
    words = (
        f"SciPy's {found.method} method knows nothing of the formula. It climbed from a rough "
        f"guess, and needed {found.evaluations} values of ℓ."
    )
    return Step("Check it with a numerical search.", f"{words}\n\n{table}")
