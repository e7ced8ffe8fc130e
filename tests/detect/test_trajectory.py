import numpy as np
import pytest

from fakecoin.detect.paper import PaperFilter, class_posterior
from fakecoin.detect.trajectory import BAND, most_telling, states_after, trajectory, update
from fakecoin.flips import parse_flips
from fakecoin.simulate import Correlated, Drift, DriftingFaker, IdealCoin
from fakecoin.simulate.experiment import turns_halfway


def test_the_bands_cover_a_simulated_fakers_true_moments_as_often_as_they_claim():
    """The fakers are drawn from the filter's own model: half of each class, starting as a coin."""
    drift = Drift(epsilon=0.04, delta=0.01)
    detector = PaperFilter(600, 2, drift, p_spread=0, covariance_spread=0)
    drawn = [
        DriftingFaker(0.5, [0, 0], own).simulate(120, 75, rng=seed)
        for seed, own in enumerate([Drift(drift.epsilon), drift])
    ]
    truth = np.vstack([one.moments for one in drawn])[:, 39:]
    truth[..., 0] = 2 * truth[..., 0] - 1
    bands = np.array([trajectory(detector, row).bands[40:] for one in drawn for row in one.flips])

    def covered(moments):
        return ((bands[:, :, 0] <= moments) & (moments <= bands[:, :, 1])).mean(axis=(0, 1))

    assert covered(truth) == pytest.approx([BAND] * 3, abs=0.04)
    # They are about each faker, not just wide: another's β is outside them far more often.
    assert covered(np.roll(truth, 1, axis=0))[1:].max() < 0.75


def test_it_follows_a_faker_who_turns_halfway():
    flips, truth = turns_halfway(200, seed=4)
    belief = trajectory(PaperFilter(lags=1), flips)
    assert belief.means[[100, 200], 1] == pytest.approx(truth[[99, 199], 1], abs=0.2)
    assert class_posterior(belief.class_evidence)[-1, 1] > 0.95


def test_the_slow_steps_are_the_kernels_own():
    detector, flips = PaperFilter(200, drift=Drift(0, 0), lags=1), parse_flips("HT" * 20)
    states = list(states_after(detector, flips, range(41)))
    steps = [update(detector, state, flip) for state, flip in zip(states, flips, strict=False)]
    assert any(step.resampled.any() for step in steps)
    for step, later in zip(steps, states[1:], strict=True):
        assert step.weighed.class_evidence.tolist() == later.class_evidence.tolist()
        for kind in (0, 1):
            # Without drift, the next flip's particles are exactly the copies.
            copied = step.weighed.moments[0, kind].repeat(step.copies[kind], axis=1)
            assert copied.tolist() == later.moments[0, kind].tolist()


def test_without_resampling_the_weights_collapse_and_the_filter_goes_on():
    flips = IdealCoin().sample(1000, rng=0)[0]
    kept, collapsed = (trajectory(PaperFilter(resampling=on), flips) for on in (True, False))
    assert kept.effective.min() > 0.2
    assert not collapsed.resampled.any()
    assert collapsed.effective[-1].max() < 0.02
    assert np.isfinite(collapsed.class_evidence).all()


def test_the_most_telling_moment_is_the_one_with_the_signal():
    flips = Correlated(covariances=[0, 0, 0.4]).sample(300, rng=0)[0]
    assert most_telling(trajectory(PaperFilter(), flips).means)[0] == 3


def test_the_prior_enters_by_bayes_rule():
    # Odds of 1 to 9, times Bayes factors of 2 and 16 for the two halves of the 1.
    posterior = class_posterior(np.log([[2.0, 16.0]]), prior=0.1)
    assert posterior[0] == pytest.approx([1 / 18, 8 / 18, 9 / 18])
