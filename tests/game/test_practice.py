import math

import pytest

from fakecoin.detect.paper import PaperFilter
from fakecoin.errors import InputError
from fakecoin.game.opponents import last_frame, opponent_for
from fakecoin.game.practice import practice_filter, practice_name
from fakecoin.game.replay import from_code, to_code
from fakecoin.game.round import Game
from fakecoin.report.game import result_of
from fakecoin.report.inside import drawable
from fakecoin.simulate import Drift

OWN = PaperFilter(200, 4, Drift(0.035, 0.014), 0.07, 0.29, resampling=False)


def test_a_link_carries_the_settings():
    game = from_code(to_code(Game("HTTH", opponent=practice_name(OWN))))
    assert practice_filter(game.opponent) == OWN


def test_it_judges_as_that_filter_does_at_20_to_1_and_quotes_no_figures_about_people():
    game = Game("HHHTTT" * 8 + "HH", 50, practice_name(OWN))
    opponent, judged = opponent_for(game, {}), OWN.judge(game.flips)
    assert judged.caught_at
    assert last_frame(game, opponent).caught_at == judged.caught_at
    assert last_frame(game, opponent).p_faker == pytest.approx(1 / (1 + math.exp(-judged.score)))
    assert len(set(opponent.scale().line)) == 1
    assert "people" not in " ".join(result_of(game, opponent).facts)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("practice-500-8-20-2-30-150-1", "With 8 lags.*up to 250 particles"),
        ("practice-500-9-20-2-30-150-1", "number of lags"),
        ("practice-500-3-900-2-30-150-1", "drift"),
        ("practice-500-3", "opponent must be"),
    ],
)
def test_settings_that_cannot_be_played_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        Game(opponent=name)


def test_the_games_cloud_is_weighted_and_turns_to_the_lag_with_the_signal():
    cloud = drawable(opponent_for(Game("HHHTTT" * 5, opponent="paper"), {}).inside())["cloud"]
    assert "β₃" in cloud["axes"][0][1]
    dots = [dot for _, own in cloud["classes"] for dot in own]
    areas = [area for *_, area in dots]
    assert len(dots) == 1000
    assert max(areas) > 2 * min(areas)
    assert sum(x * area for x, _, area in dots) / sum(areas) < 35
