import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakecoin.detect import get_detector
from fakecoin.flips import to_text
from fakecoin.game.opponents import opponent_for
from fakecoin.game.round import OPPONENTS, Game
from fakecoin.game.watch import Standing
from fakecoin.simulate import IdealCoin

FILTERS = ["paper", "learned"]


def frames(game, watches=None):
    return opponent_for(game, {} if watches is None else watches).frames(0)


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
    assert last.caught_at == batched.caught_at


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
    standing = Standing().after("H", 0.5, 2.9).after("H", 0.7, 3.0).after("T", 0.7, 0.1)
    assert (standing.caught_at, standing.guesses, standing.hits) == (2, 2, 1)


def test_the_longest_run_rule_judges_at_the_last_flip_only():
    timid = frames(Game("HHHT" * 25, opponent="varga"))
    assert [frame.caught_at for frame in timid] == [None] * 100 + [100]
    assert frames(Game("HHHHHT" + "HT" * 47, opponent="varga"))[-1].caught_at is None
