"""The evidence for a logistic model with given spreads, by Laplace's method.

The logit of each row of counts is a sum of terms: normal effects of tossers and coins, and means
with Beta priors. The log likelihood is replaced by its Taylor expansion, which integrates in
closed form. Two corrections keep that right on few or lopsided tosses: the next term of Laplace's
series for each effect, and quadrature along each mean.

A vector of parameters lists the effects, the widest first, and then the means.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.crossed import CrossedPrecision, coupling_matrix
from fakecoin.study.priors import RatePrior

# An expansion serves until the mode moves this far from it, in logits, or errs by this many nats.
_TRUSTED_AVERAGE_MOVE = 0.02
_TRUSTED_LONGEST_MOVE = 0.15
_TRUSTED_ERROR = 0.005

_NEGLIGIBLE_SD = 0.08
"""A mean known this well, in logits, is off by under 0.1% without quadrature."""
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_REACH = 10.0
"""In standard deviations. A logistic likelihood has heavier tails than a normal curve."""


class Effect(NamedTuple):
    """A normal effect for each tosser, or each coin."""

    group: Ints
    """Each row's tosser or coin."""
    groups: int
    sign: Floats
    """How it enters each row's logit: 1, -1 or 0."""


class Mean(NamedTuple):
    prior: RatePrior
    sign: Floats


class _Expansion(NamedTuple):
    """The log likelihood around ``centre``."""

    centre: Floats
    logits: Floats
    value: float
    gradient: Floats
    second: Floats
    """This and the next two are minus the derivatives along each parameter alone."""
    third: Floats
    fourth: Floats
    effects: CrossedPrecision
    """The negative Hessian among the effects."""
    means: Floats
    """Its columns for the means."""


class _Fit(NamedTuple):
    """The normal posterior that an expansion gives."""

    mode: Floats
    log_evidence: float
    axes: Floats
    """A column for each mean: a move of one standard deviation, earlier parameters following."""
    cut: float
    """Where the last mean is cut off, in standard deviations from its uncut mode."""


class LogisticModel:
    """Holds the last expansion, since the next spreads asked for are usually close by.

    There are at most two ``effects``, and only the last of ``means`` may be cut off at 50%.
    """

    def __init__(
        self, hits: Floats, tosses: Floats, effects: Sequence[Effect], means: Sequence[Mean]
    ) -> None:
        # On the logit scale a Beta(a, b) prior is one more row, of a hits and b misses.
        self._hits = np.append(hits, [mean.prior.a for mean in means])
        self._tosses = np.append(tosses, [mean.prior.a + mean.prior.b for mean in means])
        signs = np.reshape([mean.sign for mean in means], (len(means), len(hits)))
        self._mean_signs = np.hstack([signs, np.eye(len(means))])
        self._log_normaliser = sum(mean.prior.log_normaliser for mean in means)
        self._is_cut = bool(means) and means[-1].prior.above_half

        self._order = sorted(range(len(effects)), key=lambda place: -effects[place].groups)
        self._effects = [
            Effect(np.pad(group, (0, len(means))), groups, np.pad(sign, (0, len(means))))
            for group, groups, sign in (effects[place] for place in self._order)
        ]
        self._groups = [effect.groups for effect in self._effects]
        self._expansion = self._expand(np.zeros(sum(self._groups) + len(means)))

    def log_evidence(self, spreads: Floats) -> float:
        """The log probability of the tosses, given the standard deviation of each effect."""
        precision = np.repeat(spreads[self._order] ** -2.0, self._groups)
        while not self._is_trusted(fit := self._fit(precision)):
            move = fit.mode - self._expansion.centre
            # With this damping a Newton step on a logistic likelihood always goes uphill.
            reach = np.abs(self._logits(move)).max()
            self._expansion = self._expand(self._expansion.centre + move * np.log1p(reach) / reach)
        return fit.log_evidence + self._series_correction(precision) + self._mean_corrections(fit)

    def _logits(self, parameters: Floats) -> Floats:
        logits = parameters[sum(self._groups) :] @ self._mean_signs
        for group, groups, sign in self._effects:
            logits += parameters[group] * sign
            parameters = parameters[groups:]
        return logits

    def _per_parameter(self, per_row: Floats, *, signed: bool) -> Floats:
        """The chain rule, from derivatives in each row's logit to those in each parameter."""
        keep = np.asarray if signed else np.abs
        effects = [np.bincount(group, per_row * keep(sign), n) for group, n, sign in self._effects]
        return np.concatenate([*effects, keep(self._mean_signs) @ per_row])

    def _expand(self, centre: Floats) -> _Expansion:
        logits = self._logits(centre)
        odds = np.exp(logits)
        miss = 1 / (1 + odds)
        variance = odds * miss**2
        weight = self._tosses * variance
        second = self._per_parameter(weight, signed=False)
        means = [self._per_parameter(weight * sign, signed=True) for sign in self._mean_signs]
        return _Expansion(
            centre=centre,
            logits=logits,
            value=float(self._hits @ logits - self._tosses @ np.log1p(odds)),
            gradient=self._per_parameter(self._hits - self._tosses * odds * miss, signed=True),
            second=second,
            third=self._per_parameter(weight * (2 * miss - 1), signed=True),
            fourth=self._per_parameter(weight * (1 - 6 * variance), signed=False),
            effects=CrossedPrecision(second[: sum(self._groups)], self._coupling(weight)),
            means=np.reshape(means, (len(means), len(centre))).T,
        )

    def _coupling(self, weight: Floats) -> object:
        if len(self._effects) < 2:
            return None
        wide, narrow = self._effects
        values = weight * wide.sign * narrow.sign
        return coupling_matrix(wide.group, narrow.group, values, (wide.groups, narrow.groups))

    def _fit(self, precision: Floats) -> _Fit:
        """Integrate the effects out, and then the means."""
        at, size = self._expansion, len(precision)
        effects = at.effects.factorise(precision)
        gradient = at.gradient[:size] - precision * at.centre[:size]
        border = at.means[:size]
        solved = effects.solve(np.column_stack([gradient, border]))
        step, drag = solved[:, 0], solved[:, 1:]

        root = np.linalg.inv(np.linalg.cholesky(at.means[size:] - border.T @ drag))
        deviations = root @ (at.gradient[size:] - step @ border)
        axes = np.concatenate([-drag @ root.T, root.T])
        mode = at.centre + axes @ deviations
        mode[:size] += step
        cut = float(-mode[-1] / root[-1, -1]) if self._is_cut else -math.inf
        if cut > 0:
            mode += cut * axes[:, -1]

        height = gradient @ step + deviations @ deviations - precision @ at.centre[:size] ** 2
        volume = np.log(precision).sum() - effects.log_determinant
        volume += np.log(2 * math.pi * root.diagonal() ** 2).sum()
        log_evidence = at.value + (height + volume) / 2 + special.log_ndtr(-cut)
        return _Fit(mode, float(log_evidence - self._log_normaliser), axes, cut)

    def _is_trusted(self, fit: _Fit) -> bool:
        at = self._expansion
        move = np.abs(fit.mode - at.centre)
        return bool(
            move.max(initial=0) <= _TRUSTED_LONGEST_MOVE
            and at.second @ move**2 <= at.second.sum() * _TRUSTED_AVERAGE_MOVE**2
            and (np.abs(at.third) + at.second * move) @ move**3 / 6 <= _TRUSTED_ERROR
        )

    def _series_correction(self, precision: Floats) -> float:
        """The second-order term of Laplace's series for each effect, given the others."""
        at, size = self._expansion, len(precision)
        variance = 1 / (at.second[:size] + precision)
        return float(
            (5 / 24 * at.third[:size] ** 2 * variance - at.fourth[:size] / 8) @ variance**2
        )

    def _mean_corrections(self, fit: _Fit) -> float:
        means = fit.axes.shape[1]
        return sum(
            self._quadrature_correction(axis, fit.cut if place == means - 1 else -math.inf)
            for place, axis in enumerate(fit.axes.T)
            if axis[place - means] > _NEGLIGIBLE_SD
        )

    def _quadrature_correction(self, axis: Floats, cut: float) -> float:
        """The log ratio of the true integral along an axis to the normal one."""
        low, high = max(cut, -_REACH), math.hypot(max(cut, 0), _REACH)
        deviations = low + (high - low) * (_NODES + 1) / 2
        shift = self._logits(axis)
        moves = np.abs(shift) > _NEGLIGIBLE_SD / 10
        logits, tosses = self._expansion.logits[moves], self._tosses[moves]
        rate = special.expit(logits)
        offsets = np.outer(deviations - max(cut, 0), shift[moves])
        exact = special.log_expit(-logits - offsets) - special.log_expit(-logits)
        remainder = (exact + rate * offsets * (1 + (1 - rate) * offsets / 2)) @ tosses
        normal = np.log(_WEIGHTS) - deviations**2 / 2
        return float(np.logaddexp.reduce(normal + remainder) - np.logaddexp.reduce(normal))
