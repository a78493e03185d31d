"""`fit`, its verdict and its result."""

from mle_core.fitting.covariance import minus_two_loglik
from mle_core.fitting.fit import fit
from mle_core.fitting.ratio_test import likelihood_ratio_test
from mle_core.fitting.result import FitResult
from mle_core.models import Status

__all__ = ["FitResult", "Status", "fit", "likelihood_ratio_test", "minus_two_loglik"]
