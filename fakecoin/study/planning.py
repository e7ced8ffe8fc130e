"""How large a study must be to answer the same-side question."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from fakecoin.study.priors import RatePrior
from fakecoin.study.wording import STRONG
from fakecoin.wording import rounded

_VARIANCES = np.geomspace(1e-9, 10, 2000)


class StudySize(NamedTuple):
    tosses: int
    tossers: int


def size_needed(prior: RatePrior, *, tossers: int, spread: float) -> StudySize:
    """The size with an even chance of strong evidence, if the bias is what the prior expects.

    The mean's logit is estimated with variance ``4 / tosses + spread² / tossers``. No number of
    tosses removes the second part, so tossers are added if it would take over half.
    """
    variance = _variance_for_strong_evidence(prior)
    tossers = max(tossers, rounded(math.ceil(2 * spread**2 / variance), 2))
    return StudySize(rounded(4 / (variance - spread**2 / tossers), 2), tossers)


def _variance_for_strong_evidence(prior: RatePrior) -> float:
    """The largest, with the prior and the estimate taken as normal on the logit scale."""
    bias, centre = special.logit(prior.mean), math.log(prior.a / prior.b)
    width = 1 / prior.a + 1 / prior.b
    joint = _VARIANCES + width
    log_bayes_factors = (
        bias**2 / _VARIANCES - (bias - centre) ** 2 / joint + np.log(_VARIANCES / joint)
    ) / 2
    if prior.above_half:
        posterior_mean = (bias * width + centre * _VARIANCES) / joint
        posterior_sd = np.sqrt(width * _VARIANCES / joint)
        log_bayes_factors += special.log_ndtr(posterior_mean / posterior_sd) - math.log(prior.mass)
    return float(_VARIANCES[log_bayes_factors >= STRONG].max(initial=_VARIANCES[0]))
