"""The built-in scalar families. Importing a module here enters its families in FAMILIES."""

# isort: off
from mle_core.models.families import (
    normal,
    lifetimes,
    beta,
    edges,
    counts,
    symmetric,
    heavy_tailed,
    mixture,
)

__all__ = ["beta", "counts", "edges", "heavy_tailed", "lifetimes", "mixture", "normal", "symmetric"]
