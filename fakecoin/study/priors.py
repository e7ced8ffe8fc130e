"""What the models expect before they see a toss."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from scipy import special

from fakecoin.errors import InputError, require_within
from fakecoin.flips import Floats

MIN_BETA, MAX_BETA = 1, 1_000_000
MIN_SPREAD, MAX_SPREAD = 0.001, 1.0
POINTS_PER_LOGIT = 25
"""Percentage points, near 50%."""
EXCEPTION_VARIANCE = 1.0
_GAMMA_SHAPE = 4


@dataclass(frozen=True)
class RatePrior:
    """Beta(a, b) for a rate; with ``above_half``, cut off below 50% and renormalised."""

    a: float
    b: float
    above_half: bool = False
    any_size: float = 0.0
    """The chance that the rate comes from ANY_SIZE instead."""

    def __post_init__(self) -> None:
        require_within("A Beta prior's a", self.a, MIN_BETA, MAX_BETA)
        require_within("A Beta prior's b", self.b, MIN_BETA, MAX_BETA)
        if self.mass < 1e-6:
            raise InputError(
                f"Beta({self.a:g}, {self.b:g}) expects less than 50%, but this prior is cut off "
                "at 50%: make a at least as large as b."
            )

    def __str__(self) -> str:
        beta = f"Beta({self.a:g}, {self.b:g})" + (" above 50%" if self.above_half else "")
        return _mixed(beta, self.any_size, ANY_SIZE)

    def expecting(self, bias: float) -> Self:
        """The same kind of prior, for a rate about this far from 50%.

        >>> print(FOLLOW_UP.same_side.expecting(0.1))
        Beta(57, 38) above 50%
        """
        rate, sd = (0.5 + bias, bias / 2) if self.above_half else (0.5, bias)
        tosses = rate * (1 - rate) / sd**2 - 1
        return replace(self, a=rate * tosses, b=(1 - rate) * tosses)

    def density(self, rates: Floats) -> Floats:
        """Of the Beta distribution alone."""
        logs = (self.a - 1) * np.log(rates) + (self.b - 1) * np.log1p(-rates) - self.log_normaliser
        return np.where(self.above_half & (rates < 0.5), 0, np.exp(logs))

    def components(self) -> list[tuple[float, "RatePrior"]]:
        """Single Beta distributions, each with its weight."""
        parts = (1 - self.any_size, replace(self, any_size=0)), (self.any_size, ANY_SIZE)
        return [(weight, prior) for weight, prior in parts if weight]

    @property
    def mass(self) -> float:
        """The share of the Beta distribution that the cut leaves."""
        return float(special.betaincc(self.a, self.b, 0.5)) if self.above_half else 1.0

    @property
    def log_normaliser(self) -> float:
        return float(special.betaln(self.a, self.b)) + math.log(self.mass)


ANY_SIZE = RatePrior(2, 2)


@dataclass(frozen=True)
class SpreadPrior:
    """The prior for σ, the standard deviation between tossers or coins, in logits.

    ``scale`` is the half-normal's own, or the mean of a Gamma distribution of shape 4.
    """

    family: Literal["gamma", "half-normal"]
    scale: float
    any_size: float = 0.0
    """The chance that σ comes from ANY_SPREAD instead."""
    exceptions: float = 0.0
    """The share of tossers or coins whose variance is σ² + EXCEPTION_VARIANCE, such as a trick
    tosser or a bent coin."""

    def __post_init__(self) -> None:
        require_within("A spread's scale", self.scale, MIN_SPREAD, MAX_SPREAD)

    def __str__(self) -> str:
        usual = f"half-normal({self.scale:g})"
        if self.family == "gamma":
            usual = f"Gamma({_GAMMA_SHAPE}, rate {_GAMMA_SHAPE / self.scale:g})"
        return _mixed(usual, self.any_size, ANY_SPREAD)

    def log_density(self, spread: float) -> float:
        usual = -0.5 * (spread / self.scale) ** 2 - math.log(self.scale * math.sqrt(math.pi / 2))
        if self.family == "gamma":
            scaled = spread * _GAMMA_SHAPE / self.scale
            usual = math.log(scaled**_GAMMA_SHAPE / spread / math.gamma(_GAMMA_SHAPE)) - scaled
        if not self.any_size:
            return usual
        wide = math.log(self.any_size) + ANY_SPREAD.log_density(spread)
        return float(np.logaddexp(math.log1p(-self.any_size) + usual, wide))


ANY_SPREAD = SpreadPrior("half-normal", 0.5, exceptions=0.01)


def _mixed(usual: str, any_size: float, wide: object) -> str:
    return f"{1 - any_size:g} × {usual} + {any_size:g} × {wide}" if any_size else usual


@dataclass(frozen=True)
class Priors:
    """A prior for each effect. None leaves the effect out of every model."""

    same_side: RatePrior
    heads: RatePrior | None
    tossers: SpreadPrior | None
    coins: SpreadPrior | None
    lone_effects: bool = False
    """Whether a lone tosser or coin may differ from the mean, which no tosses can show."""


DEFAULT = Priors(
    same_side=RatePrior(312, 312, any_size=0.15),
    heads=RatePrior(312, 312, any_size=0.15),
    tossers=replace(ANY_SPREAD, scale=0.12, any_size=0.05),
    coins=replace(ANY_SPREAD, scale=0.12, any_size=0.05),
)
"""A bias is probably of about two percentage points, but may have any size and either direction."""

FOLLOW_UP = Priors(
    same_side=RatePrior(5100, 4900, above_half=True),
    heads=RatePrior(5000, 5000),
    tossers=SpreadPrior("gamma", 0.02),
    coins=SpreadPrior("gamma", 0.02),
    lone_effects=True,
)
"""Bartoš et al., arXiv:2310.04153."""

THESIS = Priors(
    same_side=RatePrior(5069, 4931, above_half=True),
    heads=None,
    tossers=SpreadPrior("half-normal", 0.01),
    coins=SpreadPrior("half-normal", 0.01),
)
"""Sahrani (2023), as the thesis's code has them."""
