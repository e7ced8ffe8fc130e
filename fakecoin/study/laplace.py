"""The evidence and the posterior of a logistic model with given spreads, by Laplace's method.

The logit of each row of counts is a sum of terms: normal effects of tossers and coins, and means
with Beta priors. The log likelihood is replaced by its Taylor expansion, which integrates in
closed form. Two corrections keep that right on few or lopsided tosses: the next term of Laplace's
series for each effect, and quadrature along each mean.

Where an effect may be an exception, its prior is a mixture of two normals. One normal stands in
for it, which shrinks that group as the mixture would, and the ratio of their integrals is put back.

A vector of parameters lists the effects, the widest first, and then the means.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from fakecoin.flips import Floats, Ints
from fakecoin.study.crossed import CrossedPrecision, Factorised, coupling_matrix
from fakecoin.study.priors import EXCEPTION_VARIANCE, RatePrior

# An expansion serves until the mode moves this far from it, in logits, or errs by this many nats.
_TRUSTED_AVERAGE_MOVE = 0.02
_TRUSTED_LONGEST_MOVE = 0.15
_TRUSTED_ERROR = 0.005
_ERROR_BY_DEPTH = 0.001
"""Spreads far less probable than the best add nothing, so they may err by this share of the gap."""

_DENSE_SIZE = 100_000
"""Up to this many entries, a dense design matrix is as quick as a sparse one."""

_EXTRA_VARIANCES = np.array([[0], [EXCEPTION_VARIANCE]])
_USUAL_VARIANCE = 0.01
"""Between groups. It keeps one that has most of the tosses from being the middle by itself."""

_LARGEST_TERM = 0.1
"""In nats. The series diverges for a group that never misses, as the spread grows."""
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
    exceptions: float
    """The chance that a group is one."""
    mean: int | None
    """The place of the mean that the groups lie around, if the model has it."""


class Mean(NamedTuple):
    prior: RatePrior
    sign: Floats


class Mixture(NamedTuple):
    """Posteriors in logits, each a mixture of normals: a column each, and a row for each normal."""

    weights: Floats
    centres: Floats
    variances: Floats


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


class _Gaussian(NamedTuple):
    """The normal posterior that an expansion gives."""

    mode: Floats
    log_evidence: float
    axes: Floats
    """A column for each mean: a move of one standard deviation, earlier parameters following."""
    cut: float
    """Where the last mean is cut off, in standard deviations from its uncut mode."""
    effects: Factorised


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
        rows = (0, len(means))
        self._effects = [
            effect._replace(group=np.pad(effect.group, rows), sign=np.pad(effect.sign, rows))
            for effect in (effects[place] for place in self._order)
        ]
        self._groups = [effect.groups for effect in self._effects]
        self._size = sum(self._groups)
        self._places = [
            slice(end - n, end)
            for n, end in zip(self._groups, accumulate(self._groups), strict=True)
        ]
        self._design = self._design_matrix()
        self._magnitudes = abs(self._design)
        self._expansion = self._expand(np.zeros(self._size + len(means)))

        chance = np.repeat([effect.exceptions for effect in self._effects], self._groups)
        self._chances = np.array([1 - chance, chance])
        self._own = self._own_likelihoods() if chance.any() else None

    def log_evidence(self, spreads: Floats, best: float) -> float:
        """The log probability of the tosses, given the standard deviation of each effect.

        ``best`` is the value that would make these spreads the most probable so far.
        """
        variances, precision = self._priors(spreads)
        fit = self._settled(precision, error=math.inf)
        rough = self._corrected(fit, variances, precision)
        if self._is_trusted(fit, max(_TRUSTED_ERROR, _ERROR_BY_DEPTH * (best - rough))):
            return rough
        return self._corrected(self._settled(precision), variances, precision)

    def posteriors(self, spreads: Floats) -> list[Mixture]:
        """That of each mean, and then those of each effect's groups, with their mean added."""
        variances, precision = self._priors(spreads)
        fit, size = self._settled(precision), self._size
        effect_variances = fit.effects.variances()
        skew = self._skew(fit, effect_variances)
        means = fit.mode[size:] + skew[size:]
        mixtures = [
            Mixture(*np.reshape([1, mean, axes @ axes], (3, 1, 1)))
            for mean, axes in zip(means, fit.axes[size:], strict=True)
        ]

        information, score = self._given_the_rest(fit, precision)
        weights = _weigh(information, score, variances, self._chances)[1]
        own = 1 / (information + 1 / variances)
        borrowed = effect_variances - 1 / (information + precision)
        for place in np.argsort(self._order):
            part, mean = self._places[place], self._effects[place].mean
            assert mean is not None
            centres = means[mean] + (score * own + skew[:size])[:, part]
            shared = ((fit.axes[part] + fit.axes[size + mean]) ** 2).sum(axis=1)
            mixtures.append(Mixture(weights[:, part], centres, (own + borrowed)[:, part] + shared))
        return mixtures

    def _corrected(self, fit: _Gaussian, variances: Floats, precision: Floats) -> float:
        corrections = self._series_correction(fit, precision) + self._mean_corrections(fit)
        if self._own:
            information, score = self._given_the_rest(fit, precision)
            mixed = _weigh(information, score, variances, self._chances)[0]
            corrections += (mixed - _log_integrals(information, score, 1 / precision)).sum()
        return fit.log_evidence + corrections

    def _skew(self, fit: _Gaussian, effect_variances: Floats) -> Floats:
        """From the mode to the posterior mean, to first order in the third derivatives."""
        variances = sum(self._logits(axis) ** 2 for axis in fit.axes.T)
        for effect, part in zip(self._effects, self._places, strict=True):
            variances += effect_variances[part][effect.group] * effect.sign**2
        rate = special.expit(self._expansion.logits)
        pulls = self._tosses * rate * (1 - rate) * (rate - 0.5) * variances
        pull = self._design @ pulls
        skew = fit.axes @ (pull @ fit.axes)
        skew[: self._size] += fit.effects.solve(pull[: self._size, None])[:, 0]
        return np.asarray(skew)

    def _priors(self, spreads: Floats) -> tuple[Floats, Floats]:
        """Each effect's variance as usual and as an exception, and its stand-in's precision."""
        variances = np.repeat(spreads[self._order] ** 2.0, self._groups) + _EXTRA_VARIANCES
        if not self._own:
            return variances, 1 / variances[0]
        information, score = self._own
        shrinkage = _weigh(information, score, variances, self._chances)[1]
        shrinkage /= 1 + information * variances
        return variances, shrinkage.sum(axis=0) / (shrinkage * variances).sum(axis=0)

    def _own_likelihoods(self) -> tuple[Floats, Floats]:
        """What each group's own tosses say of its effect, measured from the middle group."""
        precision = np.full(self._size, 1 / EXCEPTION_VARIANCE)
        fit = self._settled(precision)
        information, score = self._given_the_rest(fit, precision)
        for effect, part in zip(self._effects, self._places, strict=True):
            if effect.mean is not None:
                weights = information[part] / (1 + information[part] * _USUAL_VARIANCE)
                score[part] -= information[part] * _median(fit.mode[part], weights)
        return information, score

    def _given_the_rest(self, fit: _Gaussian, precision: Floats) -> tuple[Floats, Floats]:
        """Each effect's log likelihood, as ``score × x − information × x² / 2``."""
        information = self._expansion.second[: self._size]
        return information, (information + precision) * fit.mode[: self._size]

    def _settled(self, precision: Floats, error: float = _TRUSTED_ERROR) -> _Gaussian:
        while not self._is_trusted(fit := self._fit(precision), error):
            move = fit.mode - self._expansion.centre
            # With this damping a Newton step on a logistic likelihood always goes uphill.
            reach = np.abs(self._logits(move)).max()
            self._expansion = self._expand(self._expansion.centre + move * np.log1p(reach) / reach)
        return fit

    def _design_matrix(self) -> Any:
        """How each parameter enters each row's logit, with a row for each parameter."""
        effects = zip(self._effects, self._places, strict=True)
        terms: list[tuple[Ints | int, Floats]] = [(at.start + e.group, e.sign) for e, at in effects]
        terms += enumerate(self._mean_signs, self._size)
        rows, parameters = len(self._hits), self._size + len(self._mean_signs)
        places, signs = np.empty((rows, len(terms)), np.int32), np.empty((rows, len(terms)))
        for term, (place, sign) in enumerate(terms):
            places[:, term], signs[:, term] = place, sign
        if rows * parameters > _DENSE_SIZE:
            from scipy.sparse import csc_array  # Slow to import, and only large studies need it.

            ends = len(terms) * np.arange(rows + 1, dtype=np.int32)
            return csc_array((signs.ravel(), places.ravel(), ends), shape=(parameters, rows))
        design = np.zeros((rows, parameters))
        np.put_along_axis(design, places, signs, axis=1)
        return design.T

    def _logits(self, parameters: Floats) -> Floats:
        return np.asarray(self._design.T @ parameters)

    def _expand(self, centre: Floats) -> _Expansion:
        logits = self._logits(centre)
        odds = np.exp(logits)
        miss = 1 / (1 + odds)
        variance = odds * miss**2
        weight = self._tosses * variance
        second = self._magnitudes @ weight
        means = [self._design @ (weight * sign) for sign in self._mean_signs]
        return _Expansion(
            centre=centre,
            logits=logits,
            value=float(self._hits @ logits - self._tosses @ np.log1p(odds)),
            gradient=self._design @ (self._hits - self._tosses * odds * miss),
            second=second,
            third=self._design @ (weight * (2 * miss - 1)),
            fourth=self._magnitudes @ (weight * (1 - 6 * variance)),
            effects=CrossedPrecision(second[: self._size], self._coupling(weight)),
            means=np.reshape(means, (len(means), len(centre))).T,
        )

    def _coupling(self, weight: Floats) -> object:
        if len(self._effects) < 2:
            return None
        wide, narrow = self._effects
        values = weight * wide.sign * narrow.sign
        return coupling_matrix(wide.group, narrow.group, values, (wide.groups, narrow.groups))

    def _fit(self, precision: Floats) -> _Gaussian:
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
        return _Gaussian(mode, float(log_evidence - self._log_normaliser), axes, cut, effects)

    def _is_trusted(self, fit: _Gaussian, error: float) -> bool:
        at = self._expansion
        move = np.abs(fit.mode - at.centre)
        return bool(
            move.max(initial=0) <= _TRUSTED_LONGEST_MOVE
            and at.second @ move**2 <= at.second.sum() * _TRUSTED_AVERAGE_MOVE**2
            and (np.abs(at.third) + at.second * move) @ move**3 / 6 <= error
        )

    def _series_correction(self, fit: _Gaussian, precision: Floats) -> float:
        """The second-order term of Laplace's series for each effect, given the others."""
        at, size = self._expansion, len(precision)
        variance = 1 / (at.second[:size] + precision)
        terms = (5 / 24 * at.third[:size] ** 2 * variance - at.fourth[:size] / 8) * variance**2
        # The curvature was measured at the expansion's centre, and belongs at the mode.
        moved = (at.third[:size] * variance) @ (fit.mode - at.centre)[:size] / 2
        return float(_LARGEST_TERM * np.tanh(terms / _LARGEST_TERM).sum() - moved)

    def _mean_corrections(self, fit: _Gaussian) -> float:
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


def _log_integrals(information: Floats, score: Floats, variances: Floats) -> Floats:
    """Of each effect's likelihood under a normal prior, relative to an effect of zero."""
    widening = 1 + information * variances
    return (score**2 * variances / widening - np.log(widening)) / 2


def _weigh(
    information: Floats, score: Floats, variances: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """The log integrals under the mixtures, and the posterior chance of each part."""
    logs = _log_integrals(information, score, variances)
    top = np.where(chances[1] > 0, logs.max(axis=0), logs[0])
    parts = chances * np.exp(np.minimum(logs - top, 0))
    total = parts.sum(axis=0)
    return top + np.log(total), parts / total


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    reached = weights[order].cumsum() - weights[order] / 2
    return float(np.interp(weights.sum() / 2, reached, values[order]))
