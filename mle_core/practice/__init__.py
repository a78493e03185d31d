"""Practice problems drawn from a short code, and their marking."""

from mle_core.practice.catalogue import KINDS, kinds_for, problem_for
from mle_core.practice.codes import Code
from mle_core.practice.marking import Mark, Outcome, mark

__all__ = ["KINDS", "Code", "Mark", "Outcome", "kinds_for", "mark", "problem_for"]
