"""The practice problem of one kind that a code gives."""

from mle_core.course import KINDS


def problem_for(code, kind):
    return KINDS[kind].problem(code)
