"""Bayes' rule by counting: what a detector makes of a hall in which some students are fakers."""

from typing import NamedTuple

STUDENTS = 1000
CATCHES, ACCUSES = 3 / 4, 1 / 20
"""The shares of fakers and of honest students that it calls caught: about the game's."""


class Hall(NamedTuple):
    """The number of students to expect in each group."""

    missed: int
    caught: int
    accused: int
    cleared: int

    @classmethod
    def with_fakers(cls, fakers: int) -> "Hall":
        """
        >>> Hall.with_fakers(20)
        Hall(missed=5, caught=15, accused=49, cleared=931)
        """
        honest = STUDENTS - fakers
        caught, accused = round(CATCHES * fakers), round(ACCUSES * honest)
        return cls(fakers - caught, caught, accused, honest - accused)

    @property
    def guilty_share(self) -> float:
        """The chance that a student whom it calls caught is a faker."""
        return self.caught / (self.caught + self.accused)
