"""The learned filter: faker types fitted to people. docs/model-card.md gives the method."""

from fakecoin.detect.learned.filter import LearnedFilter
from fakecoin.detect.learned.fitting import fit

__all__ = ["LearnedFilter", "fit"]
