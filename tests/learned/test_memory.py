import itertools

import numpy as np
import pytest

from fakecoin.detect import live
from fakecoin.detect.base import Trick
from fakecoin.detect.live import LOG_CAUGHT
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips
from fakecoin.simulate import IdealCoin

WIN = IdealCoin().sample(100, rng=0)[0]


@pytest.fixture(scope="module")
def knowing(learned):
    """A win, and then 10,000 flips by one simulated person."""
    return learned.remembering([WIN, *learned.sample(2000, rng=0).repeat(5, axis=0)])


@pytest.mark.parametrize(
    ("flips", "trick"),
    [
        (WIN, Trick.EARLIER_RUN),
        (1 - WIN, Trick.EARLIER_RUN),
        (WIN[::-1], Trick.EARLIER_RUN_BACKWARDS),
    ],
)
def test_a_memorised_win_fails_by_flip_40(learned, knowing, flips, trick):
    assert learned.judge(flips).caught_at is None
    judged = knowing.judge(flips)
    assert judged.caught_at <= 40
    assert judged.trick is trick


def test_a_stretch_of_a_win_is_recalled_in_the_middle_of_a_run(knowing):
    flips = np.append(IdealCoin().sample(30, rng=1), WIN[30:90])
    assert knowing.judge(flips).trick is Trick.EARLIER_RUN


@pytest.mark.parametrize("earlier", [["H"], ["HT" * 300], ["", "HHT" * 9, WIN]])
def test_a_run_starts_at_even_odds_and_a_coin_expects_to_stay_there(learned, earlier):
    every_sequence = np.array(list(itertools.product([0, 1], repeat=10)), dtype=np.int8)
    trace = learned.remembering(earlier).trace(every_sequence)
    assert (trace.p_heads[:, 0] == 0.5).all()
    assert trace.log_evidence[:, 0] == pytest.approx(0, abs=1e-12)
    assert 0.9 < np.exp(trace.log_evidence[:, -1]).mean() <= 1


def test_few_coins_are_caught_after_a_long_history(knowing):
    paths = knowing.trace(IdealCoin().sample(150, 2000, rng=2)).log_evidence
    assert (paths.max(axis=1) >= LOG_CAUGHT).mean() <= 0.05


def test_a_second_run_is_caught_more_often(learned):
    people = learned.sample(200, 150, rng=3)
    alone = sum(bool(one.caught_at) for one in learned.judge_all(people[:, 100:]))
    known = sum(bool(learned.remembering([row[:100]]).judge(row[100:]).caught_at) for row in people)
    assert known >= alone + 0.05 * len(people)


def test_typed_and_pasted_flips_agree(knowing):
    flips = np.append(parse_flips("HTTHTHHT"), WIN[:50])
    state, typed = knowing.start(), []
    for flip in flips:
        state = knowing.step(state, flip[None])
        typed.append(state.log_evidence[0])
    assert typed == pytest.approx(knowing.evidence_paths([flips])[0], abs=1e-9)


def test_runs_may_be_told_one_at_a_time_and_change_no_other_filter(learned):
    runs = learned.sample(80, 3, rng=4)
    before = learned.judge(runs[2])
    in_turn = learned.remembering(runs[:1]).remembering(runs[1:2]).judge(runs[2])
    assert in_turn == learned.remembering(runs[:2]).judge(runs[2]) != before
    assert learned.judge(runs[2]) == before == learned.remembering([]).judge(runs[2])


def test_the_oldest_flips_are_forgotten_first(monkeypatch):
    monkeypatch.setattr(live, "MAX_REMEMBERED_FLIPS", 5)
    kept = live.remembered([parse_flips(text) for text in ("HH", "HHTH", "", "TTT")])
    assert [run.tolist() for run in kept] == [[0, 1], [0, 0, 0]]


@pytest.mark.parametrize("earlier", ["HTHT", ["HTX"], [[0, 2]]])
def test_what_is_no_list_of_runs_is_refused(learned, earlier):
    with pytest.raises(InputError):
        learned.remembering(earlier)
