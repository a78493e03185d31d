"""The lesson's Python and R."""

from mle_core.fitting import fit
from mle_core.lessons.regression import fits
from mle_core.lessons.regression.settings import Settings
from mle_core.reading.functions import as_typed
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.enquiries import function_script, ratio_test_lines
from mle_core.scripts.writing import Scripts, extended

_LEVEL = 0.95


def _centring(origin: float) -> Scripts:
    warmth = fits.FLIGHTS.columns["temperature"] - origin
    result = fit("bernoulli", fits.FLIGHTS.values, covariates={"temperature − origin": warmth})
    return write_scripts(result, record=[f"Temperature is measured from {origin:g} °F."])


def regression_scripts(settings: Settings, origin: float) -> Scripts:
    result, view = settings.result, settings.view
    if view == "centring":
        return _centring(origin)
    if view == "dose":
        half = result.derived("-intercept / log_dose")
        return extended(write_scripts(result), function_script(half, _LEVEL, None))
    if view not in ("challenger", "rates", "groups"):
        return write_scripts(result)
    smaller = fits.without_last(result)
    scripts = write_scripts(result, ratio_test_lines(result, smaller))
    if view == "challenger":
        return scripts
    ratio = result.derived(f"exp({as_typed(*smaller.fixed)})")
    return extended(scripts, function_script(ratio, _LEVEL, ratio.interval(_LEVEL)))
