import itertools

import numpy as np
import pytest

from benchmarks import tricksters
from fakecoin.detect.base import Trick
from fakecoin.flips import parse_flips
from fakecoin.report.game import TRICK_SENTENCES
from fakecoin.simulate import IdealCoin


def coin(flips, seed=0):
    return IdealCoin().sample(flips, rng=seed)[0]


@pytest.fixture(scope="module")
def copies():
    return list(tricksters.copied(100, np.random.default_rng(0)))


def test_every_copy_is_caught_within_100_flips_and_named(learned, copies):
    judged = learned.judge_all(flips for _, flips in copies)
    assert all(one.caught_at for one in judged)
    assert [one.trick for one in judged] == [trick for trick, _ in copies]


def test_every_trick_has_its_sentence():
    assert set(TRICK_SENTENCES) == set(Trick)


@pytest.mark.parametrize(("name", "digits"), tricksters.famous_digits(1000).items())
def test_a_number_is_known_to_its_thousandth_digit(learned, name, digits):
    flips = (digits[900:] % 2).astype(np.int8)
    trace = learned.trace(flips[None])
    assert trace.trick(0, 98) == f"{name} odd/even"
    assert np.array_equal(trace.p_heads[0, 50:] > 0.5, flips[50:])


def test_a_shift_register_may_have_any_taps_and_start_late(learned):
    rng = np.random.default_rng(1)
    for bits in range(8, 21):
        taps = [bits, *rng.choice(np.arange(1, bits), 3, replace=False)]
        flips = tricksters.shift_register(taps, [1, *coin(bits - 1, bits)], 150)
        assert learned.judge(flips[:100]).caught_at
        assert learned.judge(np.append(coin(70), flips)).verdict == "fake"


@pytest.mark.parametrize(("way", "trick"), [(1, Trick.REPEAT), (-1, Trick.BACKWARDS)])
def test_own_flips_are_recalled_from_far_back(learned, way, trick):
    flips = coin(5000)
    judged = learned.judge(np.append(flips, 1 - flips[100:220][::way]))
    assert (judged.verdict, judged.trick) == ("fake", trick)


def test_players_who_react_to_the_guess_by_a_rule_are_caught(learned):
    rng = np.random.default_rng(0)
    batch = tricksters.reacting(learned, tricksters.every_rule(8), 100, rng)
    judged = learned.judge_all(batch)
    assert np.mean([one.caught_at is not None for one in judged]) >= 0.95
    assert [one.trick for one in judged].count(Trick.REACTING) > 100


@pytest.mark.parametrize("motif", ["H", "HT", "HHT", "HHTT", "HHHTT"])
def test_a_plain_habit_is_not_called_a_trick(learned, motif):
    judged = learned.judge(motif * 60)
    assert (judged.verdict, judged.trick) == ("fake", None)


def test_tricks_cost_other_fakers_no_more_than_their_prior(learned):
    batch = learned.sample(200, 100, rng=0)
    cost = learned.without_tricks().trace(batch).log_evidence - learned.trace(batch).log_evidence
    assert cost.max() <= -2 * np.log(0.99)


@pytest.mark.parametrize("seen", [0, 20, 45, 75])
def test_the_chances_of_all_continuations_add_up_to_one(learned, copies, seen):
    """This is what keeps the 5% promise, so it must hold while a trick is taking over too."""
    endings = np.array(list(itertools.product([0, 1], repeat=6)), dtype=np.int8)
    reactor = tricksters.reacting(learned, np.array([[False, True]]), 75, np.random.default_rng(0))
    for flips in [*reactor, *(flips for _, flips in copies[::7])]:
        before, _ = learned.advance(learned.start(), flips[None, :seen])
        after, _ = learned.advance(before.take(np.zeros(len(endings), dtype=int)), endings)
        start, ends = (
            one.log_evidence + np.maximum(np.logaddexp.reduce(one.habits.tossers), 0)
            for one in (before, after)
        )
        assert np.exp(ends - start).mean() == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("width", [1, 7, 48])
def test_tricks_typed_in_pieces_agree_with_the_whole(learned, copies, width):
    batch = np.stack([flips for _, flips in copies[::3]])
    whole, state = learned.trace(batch), learned.start(len(batch))
    for first in range(0, 100, width):
        block = np.s_[:, first : first + width]
        # Reversed twice, so that rows must find their own past.
        backwards = np.arange(len(batch))[::-1]
        state, part = learned.advance(state.take(backwards), batch[block][::-1])
        state = state.take(backwards)
        assert part.log_evidence[::-1] == pytest.approx(whole.log_evidence[block], abs=1e-9)
        assert np.array_equal(part.tricks[::-1], whole.tricks[block])


def test_the_inside_view_gives_a_trick_the_credit(learned, copies):
    for flips, likeliest in ((copies[0][1], True), (parse_flips("HT" * 50), False)):
        classes = learned.inside(learned.advance(learned.start(), flips[None])[0]).classes
        assert (max(classes, key=classes.get) == "trick") == likeliest
