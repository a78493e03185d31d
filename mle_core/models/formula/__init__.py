"""Models from typed formulas: reading one, checking it, and arguing about its maximum."""

from mle_core.models.formula.declaration import declare, estimated, from_formula

__all__ = ["declare", "estimated", "from_formula"]
