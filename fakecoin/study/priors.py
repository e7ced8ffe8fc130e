"""What the tests expect before they see a toss."""

import math
from dataclasses import dataclass
from typing import Literal, Self

from scipy import special

from fakecoin.errors import InputError, require_within

MIN_BETA, MAX_BETA = 1, 1_000_000
MIN_SPREAD, MAX_SPREAD = 0.001, 1.0
POINTS_PER_LOGIT = 25
"""Percentage points, near 50%."""
_GAMMA_SHAPE = 4


@dataclass(frozen=True)
class RatePrior:
    """Beta(a, b) for a rate; with ``above_half``, cut off below 50% and renormalised."""

    a: float
    b: float
    above_half: bool = False

    def __post_init__(self) -> None:
        require_within("A Beta prior's a", self.a, MIN_BETA, MAX_BETA)
        require_within("A Beta prior's b", self.b, MIN_BETA, MAX_BETA)
        if self.mass < 1e-6:
            raise InputError(
                f"Beta({self.a:g}, {self.b:g}) expects less than 50%, but this prior is cut off "
                "at 50%: make a at least as large as b."
            )

    def __str__(self) -> str:
        return f"Beta({self.a:g}, {self.b:g})" + (" above 50%" if self.above_half else "")

    @classmethod
    def around(cls, rate: float, sd: float) -> Self:
        """The prior for a same-side rate with this mean and standard deviation before the cut.

        >>> print(RatePrior.around(0.6, 0.1))
        Beta(13.8, 9.2) above 50%
        """
        tosses = rate * (1 - rate) / sd**2 - 1
        return cls(rate * tosses, (1 - rate) * tosses, above_half=True)

    @property
    def mass(self) -> float:
        """The share of the Beta distribution that the cut leaves."""
        return float(special.betaincc(self.a, self.b, 0.5)) if self.above_half else 1.0

    @property
    def log_normaliser(self) -> float:
        return float(special.betaln(self.a, self.b)) + math.log(self.mass)

    @property
    def mean(self) -> float:
        upper = special.betaincc(self.a + 1, self.b, 0.5) if self.above_half else 1.0
        return float(self.a / (self.a + self.b) * upper / self.mass)


@dataclass(frozen=True)
class SpreadPrior:
    """The prior for σ, the standard deviation between tossers or coins, in logits.

    ``scale`` is the half-normal's own, or the mean of a Gamma distribution of shape 4.
    """

    family: Literal["gamma", "half-normal"]
    scale: float

    def __post_init__(self) -> None:
        require_within("A spread's scale", self.scale, MIN_SPREAD, MAX_SPREAD)

    def __str__(self) -> str:
        if self.family == "gamma":
            return f"Gamma({_GAMMA_SHAPE}, rate {_GAMMA_SHAPE / self.scale:g})"
        return f"half-normal({self.scale:g})"

    def log_density(self, spread: float) -> float:
        if self.family == "gamma":
            scaled = spread * _GAMMA_SHAPE / self.scale
            return (
                _GAMMA_SHAPE * math.log(scaled)
                - scaled
                - math.log(spread * math.gamma(_GAMMA_SHAPE))
            )
        return -0.5 * (spread / self.scale) ** 2 - math.log(self.scale * math.sqrt(math.pi / 2))


@dataclass(frozen=True)
class Priors:
    """A prior for each effect. None leaves the effect out of every model."""

    same_side: RatePrior
    heads: RatePrior | None
    tossers: SpreadPrior | None
    coins: SpreadPrior | None


FOLLOW_UP = Priors(
    same_side=RatePrior(5100, 4900, above_half=True),
    heads=RatePrior(5000, 5000),
    tossers=SpreadPrior("gamma", 0.02),
    coins=SpreadPrior("gamma", 0.02),
)
"""Bartoš et al., arXiv:2310.04153."""

THESIS = Priors(
    same_side=RatePrior(5069, 4931, above_half=True),
    heads=None,
    tossers=SpreadPrior("half-normal", 0.01),
    coins=SpreadPrior("half-normal", 0.01),
)
"""Sahrani (2023), as the thesis's code has them."""
