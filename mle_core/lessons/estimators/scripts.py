"""The lesson's Python and R, from the code that each rival carries."""

from mle_core.lessons.estimators.contests import SAMPLES, USUAL_SIZE, Trials
from mle_core.lessons.estimators.refits import EXAMPLES, REFITS, Refits
from mle_core.scripts.writing import Scripts, listed

_OTHER_DRAWS = "# These random numbers are not the page's, so the results differ a little."
_PYTHON = "import numpy as np\nfrom scipy import stats\n\n"


def trials_scripts(trials: Trials) -> Scripts:
    contest = trials.contest
    python_rules = "".join(f'    "{r.name}": lambda x: {r.code[0]},\n' for r in contest.rivals)
    r_rules = ",\n".join(f'  "{r.name}" = function(x) {r.code[1]}' for r in contest.rivals)
    python = f"""{_PYTHON}{_OTHER_DRAWS}
rng = np.random.default_rng({trials.seed})
n, truth = {USUAL_SIZE}, {contest.truth:g}  # try another n
rules = {{
{python_rules}}}
samples = [
    {contest.code[0]}
    for _ in range({SAMPLES})
]
for name, rule in rules.items():
    misses = np.array([rule(x) for x in samples]) - truth
    print(name, "has mean squared error", np.mean(misses**2))"""
    r = f"""{_OTHER_DRAWS}
set.seed({trials.seed})
n <- {USUAL_SIZE}  # try another
truth <- {contest.truth:g}
rules <- list(
{r_rules}
)
samples <- replicate({SAMPLES}, simplify = FALSE, {{
  {contest.code[1]}
}})
for (name in names(rules)) {{
  misses <- sapply(samples, rules[[name]]) - truth
  cat(name, "has mean squared error", mean(misses^2), "\\n")
}}"""
    return Scripts(python, r.replace("−", "-"))


def refit_scripts(refits: Refits) -> Scripts:
    mle, draw = refits.contest.rivals[0].code, EXAMPLES[refits.key].code
    python = f"""{_PYTHON}data = np.array([{listed(refits.values)}])
n = len(data)


def mle(x):
    return {mle[0]}


estimate = mle(data)
print("MLE", estimate)

{_OTHER_DRAWS}
rng = np.random.default_rng({refits.seed})
refits = [mle({draw[0]}) for _ in range({REFITS})]
print("standard error", np.std(refits, ddof=1))
print("middle", *np.quantile(refits, [0.025, 0.975]))"""
    r = f"""data <- c({listed(refits.values)})
n <- length(data)
mle <- function(x) {mle[1]}
estimate <- mle(data)
cat("MLE", estimate, "\\n")

{_OTHER_DRAWS}
set.seed({refits.seed})
refits <- replicate({REFITS}, mle({draw[1]}))
cat("standard error", sd(refits), "\\n")
cat("middle", quantile(refits, c(0.025, 0.975)), "\\n")"""
    return Scripts(python, r)
