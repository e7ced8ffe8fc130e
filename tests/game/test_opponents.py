import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakecoin.detect import get_detector
from fakecoin.detect.base import Trick
from fakecoin.detect.calibration import round_line
from fakecoin.detect.live import caught_at
from fakecoin.flips import to_text
from fakecoin.game.opponents import opponent_for
from fakecoin.game.round import OPPONENTS, Game
from fakecoin.game.watch import Standing
from fakecoin.simulate import IdealCoin

FILTERS = ["paper", "learned"]


def frames(game, watches=None, earlier=()):
    opponent = opponent_for(game, {} if watches is None else watches, earlier)
    return opponent.frames(range(len(game.flips) + 1))


@pytest.mark.parametrize("method", FILTERS)
@settings(max_examples=8)
@given(st.text("HT", min_size=1, max_size=60))
def test_typed_pasted_and_batched_flips_agree(method, text):
    watches = {}
    for typed in range(len(text) + 1):
        last = frames(Game(text[:typed], opponent=method), watches)[-1]
    batched = get_detector(method).judge_all(["HT" * 30, text, text[::-1]])[1]
    assert last.p_faker == pytest.approx(frames(Game(text, opponent=method))[-1].p_faker, abs=1e-9)
    assert last.p_faker == pytest.approx(batched.p_faker, abs=1e-9)
    (path,) = get_detector(method).evidence_paths([text])
    assert last.caught_at == caught_at(path, round_line(get_detector(method), 100))


@pytest.mark.parametrize("method", FILTERS)
@pytest.mark.parametrize("kept", [0, 99, 100, 129])
def test_undo_leaves_no_trace(method, kept):
    text, watches = to_text(IdealCoin().sample(130, rng=4)[0]), {}
    frames(Game(text, 200, method), watches)
    retyped = Game(text[:kept] + "HHT", 200, method)
    assert frames(retyped, watches) == [pytest.approx(one, abs=1e-12) for one in frames(retyped)]


@pytest.mark.parametrize("method", OPPONENTS)
def test_the_look_ahead_is_what_typing_gives(method):
    start, watches = "HTT" * 15 + "HH", {}
    tree = opponent_for(Game(start, 50, method), watches).look_ahead(3)
    assert len(tree) == 2 + 4 + 8
    for path, frame in tree.items():
        assert frame == pytest.approx(frames(Game(start + path, 50, method), dict(watches))[-1])


def test_being_caught_lasts_though_the_evidence_falls():
    standing = Standing()
    for step in (("H", 0.5, 2.9), ("H", 0.7, 3.0), ("T", 0.7, 0.1)):
        standing = standing.after(*step, None, ())
    assert (standing.caught_at, standing.guesses, standing.hits) == (2, 2, 1)


def test_a_round_catches_where_the_command_does_and_where_its_line_is_drawn(run_cli):
    switches = np.random.default_rng(0).random((30, 50)) < 0.66
    below_20_to_1 = 0
    for flips in map(to_text, (switches.cumsum(axis=1) % 2).astype(np.int8)):
        game = Game.of(flips)
        (printed,) = json.loads(run_cli("score", flips, "--round", "--json")[1])
        shown, line = frames(game), opponent_for(game, {}).scale().line
        assert shown[-1].caught_at == printed["caught_at"]
        if shown[-1].height >= line[-1]:
            assert shown[-1].caught_at
        below_20_to_1 += bool(printed["caught_at"]) and not get_detector().judge(flips).caught_at
    assert below_20_to_1 >= 3


def test_only_survival_remembers_and_it_starts_from_even_odds():
    win = to_text(IdealCoin().sample(100, rng=0)[0])
    start, *_, last = frames(Game(win, None), earlier=(win,))
    assert start.p_faker == pytest.approx(0.5)
    assert (last.caught_at <= 40, last.trick) == (True, Trick.EARLIER_RUN)
    assert frames(Game(win, 100), earlier=(win,)) == frames(Game(win, 100))


def test_the_longest_run_rule_judges_at_the_last_flip_only():
    timid = frames(Game("HHHT" * 25, opponent="varga"))
    assert [frame.caught_at for frame in timid] == [None] * 100 + [100]
    assert frames(Game("HHHHHT" + "HT" * 47, opponent="varga"))[-1].caught_at is None
