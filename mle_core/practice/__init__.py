"""Practice problems drawn from a short code, and their marking."""

from mle_core.practice.codes import Code
from mle_core.practice.marking import Grade, Outcome, mark

__all__ = ["Code", "Grade", "Outcome", "mark"]
