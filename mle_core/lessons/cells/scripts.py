"""The lesson's Python and R."""

from mle_core.fitting import FitResult
from mle_core.lessons.cells.mixture import MIXTURE_STEPS, mixture_fit
from mle_core.lessons.cells.settings import Settings
from mle_core.lessons.cells.tables import EM_STEPS
from mle_core.scripts import tools
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.em import em_step
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.writing import Piece, Scripts, assign, each_of, joined, loop, show, vector


def _with_em(result: FitResult, start: tuple[float, ...], steps: int, *more: Piece) -> Scripts:
    each = assign("par", "em_step(par)"), show('"EM"', each_of("par"), '"loglik"', "loglik(par)")
    run = loop("taken", (f"range({steps})", f"1:{steps}"), *each)
    helpers = [tools.SLOPES] * (result.covariance is None)
    step = em_step(listing_of(result.likelihood))
    return write_scripts(result, *helpers, step, joined(assign("par", vector(start)), run, *more))


def cells_scripts(settings: Settings) -> Scripts:
    if settings.counted is None:
        return _with_em(mixture_fit(), settings.start, MIXTURE_STEPS)
    result = settings.counted.result
    if settings.view != "em":
        return write_scripts(result)
    rate = "slopes(em_step, mle, 0.05).item()", "slopes(em_step, mle, 0.05)"
    missing = [show('"missing information"', rate)] * (result.covariance is not None)
    return _with_em(result, settings.start, EM_STEPS, *missing)
