"""Models typed as formulas in the parameters alone: cells' probabilities, or a whole likelihood."""

from mle_core.models.direct.cells import from_cells
from mle_core.models.direct.likelihood import from_likelihood

__all__ = ["from_cells", "from_likelihood"]
