"""The lesson's Python and R."""

from mle_core.lessons.coin.tosses import Tosses
from mle_core.scripts.writing import Scripts


def coin_scripts(tosses: Tosses) -> Scripts:
    python = f"""\
from scipy import stats

heads, tosses = {tosses.heads}, {tosses.count}
p = heads / tosses
loglik = stats.bernoulli.logpmf([1] * heads + [0] * (tosses - heads), p).sum()
print(p, loglik)"""
    r = f"""\
heads <- {tosses.heads}
tosses <- {tosses.count}
p <- heads / tosses
loglik <- sum(dbinom(rep(1:0, c(heads, tosses - heads)), 1, p, log = TRUE))
cat(p, loglik, "\\n")"""
    return Scripts(python, r)
