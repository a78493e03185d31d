"""The record that each lesson's folder exports."""

from collections.abc import Sequence
from dataclasses import dataclass

from mle_core.practice.problem import Kind


@dataclass(frozen=True)
class Lesson:
    path: str
    """Its address, which is empty for the first lesson."""
    title: str
    summary: str
    problems: Sequence[Kind]
    large_link: str
    """The most work that it accepts, for benchmarks, with {} for a number that defeats caches."""

    @property
    def name(self) -> str:
        """That of its folder and its page."""
        return self.path.replace("-", "_") or "start"
