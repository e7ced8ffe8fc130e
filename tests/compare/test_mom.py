import math
from itertools import pairwise, product

import numpy as np
import pytest

from fakecoin.detect import get_detector
from fakecoin.detect.baselines import mom
from fakecoin.detect.baselines.mom import MarkovObservation, Parameters
from fakecoin.errors import InputError
from fakecoin.flips import NamedSequence, parse_flips

MOODS = Parameters(
    start=np.array([0.7, 0.3]),
    transitions=np.array([[0.95, 0.05], [0.1, 0.9]]),
    p_heads=np.array([[0.9, 0.1], [0.2, 0.8]]),
)


def sample(parameters, flips, rng):
    state, made = rng.choice(2, p=parameters.start), [rng.integers(2)]
    for _ in range(flips - 1):
        state = int(rng.random() < parameters.transitions[state, 1])
        made.append(int(rng.random() < parameters.p_heads[made[-1], state]))
    return np.array(made, dtype=np.int8)


def test_the_evidence_is_the_sum_over_every_path_of_hidden_states():
    flips = parse_flips("HTTHTHHHT")
    total = 0
    for path in product(range(2), repeat=len(flips)):
        chance = MOODS.start[path[0]] / 2
        for (before, state), (last, flip) in zip(pairwise(path), pairwise(flips), strict=True):
            heads = MOODS.p_heads[last, state]
            chance *= MOODS.transitions[before, state] * (heads if flip else 1 - heads)
        total += chance
    (evidence,) = MarkovObservation(MOODS).scores(flips[None])
    assert evidence == pytest.approx(math.log(total * 2 ** len(flips)))


@pytest.mark.parametrize("flips", [1, 2, 3, 50, 1_001])
def test_blocks_predict_what_a_flip_at_a_time_does(flips):
    batch = np.random.default_rng(0).integers(2, size=(20, flips), dtype=np.int8)
    batch[0] = 1
    model = get_detector("mom")
    np.testing.assert_allclose(model.trace(batch[:3]).p_heads, model.trace(batch).p_heads[:3])


def test_fitting_recovers_the_model_that_made_the_flips():
    rng = np.random.default_rng(0)
    people = [NamedSequence(str(n), sample(MOODS, 100 + n, rng)) for n in range(150)]
    found = mom.fit(people, states=2).parameters
    order = np.argsort(-found.p_heads[0])
    np.testing.assert_allclose(found.p_heads[:, order], MOODS.p_heads, atol=0.03)
    np.testing.assert_allclose(found.transitions[order][:, order], MOODS.transitions, atol=0.02)
    np.testing.assert_allclose(found.start[order], MOODS.start, atol=0.15)


def test_fitting_needs_flips_and_a_sensible_number_of_states():
    with pytest.raises(InputError, match="two flips"):
        mom.fit([NamedSequence("1", parse_flips("H"))])
    with pytest.raises(InputError, match="between 2 and 8"):
        mom.fit([NamedSequence("1", parse_flips("HTH"))], states=9)
