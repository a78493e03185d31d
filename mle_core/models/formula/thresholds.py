"""What a typed density does close to an end of its support that a parameter moves."""

import math
from itertools import product

import numpy as np

from mle_core.formatting import plain
from mle_core.models.compiled import Compiled, X
from mle_core.models.formula.edges import covering_range, end_parameters
from mle_core.models.formula.proofs import Proofs
from mle_core.models.scalar import ScalarModel
from mle_core.models.scan import scan_for_starts
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import Verdict, unbounded

_DEPTHS = np.array([[60.0], [120], [240], [480]])  # −ln of the gap between the end and the data


class Thresholds:
    """The log-density in terms of the gap between x and an end, which can then be very small."""

    def __init__(self, model: ScalarModel, proofs: Proofs) -> None:
        self._model, self._proofs = model, proofs
        self._by_gap = {
            side: Compiled(model.formula.xreplace({X: end + (-X if side else X)}), model.names)
            for side, end in enumerate(model.ends)
            if end.free_symbols
        }

    @np.errstate(all="ignore")
    def unbounded(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """Whether ℓ grows without bound as an end closes in on the nearest observation.

        A lognormal's does, but only at gaps such as exp(−n ln n), where no search can follow it.
        """
        model = self._model
        for parameter in end_parameters(model, fixed):
            slopes = self._proofs.end_slopes(parameter.name) or [0, 0]
            limits = covering_range(model, parameter, slopes, sample)
            for side in np.flatnonzero(slopes).tolist():
                edge, extreme = limits[(slopes[side] > 0) != side], sample.extremes[side]
                touching = model.support([edge] * len(model.names))[side]
                if math.isclose(touching, extreme, rel_tol=1e-12, abs_tol=1e-15 * sample.spread):
                    guess = scan_for_starts(model, sample, fixed)[0]
                    held = {**fixed, parameter.name: edge}
                    if self._is_unbounded(sample, side, model.with_fixed(guess, held), held):
                        cause = (
                            f"The likelihood grows without bound as {parameter.name} brings the "
                            f"end of the support up to the value {plain(extreme, 10)}"
                        )
                        return unbounded(cause, {parameter.name: edge})
        return None

    def _is_unbounded(self, sample: Sample, side: int, theta: Theta, held: Fixed) -> bool:
        """On some path, the nearest value gains in step with the depth, and the rest lose less."""
        x, weights = sample.thinned(200).tally
        distances = np.abs(x - sample.extremes[side])
        gaps = distances + np.exp(-_DEPTHS)
        ends = {p.name for p in end_parameters(self._model, {})}
        paths = [
            [value] if p.name in held or p.name in ends else [value, *_escapes(p)]
            for p, value in zip(self._model.parameters, theta, strict=True)
        ]
        for path in product(*paths):
            logs = self._by_gap[side].value(gaps, *map(np.float64, path))[0]
            logs = np.broadcast_to(logs, gaps.shape)
            # The depth doubles each time, so a second difference removes a term in its logarithm.
            second_differences = np.diff(logs, 2, axis=0)
            gain = second_differences[:, distances.argmin()]
            loss = -np.sum(second_differences * weights * (distances > 0), axis=1) / weights.sum()
            steady = gain[0] > 0.1 and math.isclose(gain[1], 2 * gain[0], rel_tol=0.1)
            if steady and loss[1] <= abs(loss[0]) + 1e-6:
                return True
        return False

    @np.errstate(all="ignore")
    def fades_quickly(self, theta: Theta, sample: Sample, fixed: Fixed) -> bool:
        """Whether the usual asymptotics hold although the support moves.

        They do if the density vanishes faster than the gap to each moving end (Smith, 1985).
        """
        gaps = sample.spread * np.array([1e-9, 1e-8])
        for side, code in self._by_gap.items():
            if any(s.name not in fixed for s in self._model.ends[side].free_symbols):
                nearer, near = np.broadcast_to(code.value(gaps, *np.array(theta))[0], 2)
                if not (nearer == -math.inf or near - nearer > 1.001 * math.log(10)):
                    return False
        return True


def _escapes(parameter: Parameter) -> list[Array]:
    """Ways for a parameter to head for an end of its range as the depth grows."""
    paths = [parameter.lower + 1 / _DEPTHS, parameter.upper - 1 / _DEPTHS]
    paths += [max(parameter.lower, 0) + _DEPTHS**power for power in (1, 2)]
    return [path for path in paths if np.all(parameter.contains(path))]
