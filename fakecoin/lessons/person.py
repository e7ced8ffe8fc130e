"""The learned model of people, as a source of flips."""

from typing import cast

from fakecoin.detect import get_detector
from fakecoin.simulate import Source


def typical_person() -> Source:
    """Each sequence is a new simulated person, drawn from what the learned filter expects."""
    return cast(Source, get_detector("learned"))
