"""Models from typed formulas: reading one, checking it, and arguing about its maximum."""

from mle_core.models.formula.declaration import estimated, from_formula

__all__ = ["estimated", "from_formula"]
