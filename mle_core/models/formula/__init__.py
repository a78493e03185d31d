"""Models from typed formulas: reading one, checking it, and arguing about its maximum."""

from mle_core.models.formula.declaration import declare, from_formula

__all__ = ["declare", "from_formula"]
