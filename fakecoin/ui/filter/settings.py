"""What the filter page's address may hold, and the addresses that lead there."""

from collections.abc import Mapping
from urllib.parse import urlencode

from fakecoin.detect.paper import MAX_LAGS, PaperFilter
from fakecoin.game.practice import practice_filter
from fakecoin.game.replay import LINK_PARAMETER, to_code
from fakecoin.game.round import Game
from fakecoin.report.inside import symbol
from fakecoin.ui.linked import Choice, Control, Number
from fakecoin.ui.simulator.settings import CONTROLS as SIMULATOR_CONTROLS
from fakecoin.ui.simulator.settings import NAMED
from fakecoin.ui.sitemap import PAGES

TYPED, GAME, HALFWAY, OWN = "Typed here", "Your last game", "Turns halfway", "Your own faker"
SOURCE = Choice("flips", HALFWAY, [TYPED, GAME, HALFWAY, *NAMED, OWN])
PARTICLES = Choice(
    "particles", PaperFilter.particles, (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
)
RESAMPLING = Choice("resampling", "On", ("On", "Off"))
AUTOMATIC = "Automatic"
LAGS: Choice[str | int] = Choice("filter_lags", AUTOMATIC, [AUTOMATIC, *range(1, MAX_LAGS + 1)])
EPSILON = Number("epsilon", PaperFilter.drift.epsilon, 0.0, 0.1, 0.005)
DELTA = Number("delta", PaperFilter.drift.delta, 0.0, 0.1, 0.002)
PRIOR = Number("prior", 0.5, 0.01, 0.99, 0.01)
P_SPREAD = Number("p_spread", PaperFilter.p_spread, 0.0, 0.2, 0.01)
BETA_SPREAD = Number("beta_spread", PaperFilter.covariance_spread, 0.0, 0.5, 0.01)
MOMENTS = {AUTOMATIC: None} | {symbol(moment): moment for moment in range(1 + MAX_LAGS)}
ACROSS, UP = (Choice(key, AUTOMATIC, list(MOMENTS)) for key in ("across", "up"))
CONTROLS: list[Control] = [
    *(SOURCE, PARTICLES, RESAMPLING, LAGS, EPSILON, DELTA, PRIOR, P_SPREAD, BETA_SPREAD),
    *(ACROSS, UP, *SIMULATOR_CONTROLS),
]


def game_address(game: Game) -> str:
    """With the opponent's own settings, if it is a particle filter.

    >>> "filter_lags=3" in game_address(Game(opponent="paper"))
    True
    """
    query: dict[str, object] = {SOURCE.key: GAME}
    if game.shared:
        query[LINK_PARAMETER] = to_code(game)
    if own := PaperFilter() if game.opponent == "paper" else practice_filter(game.opponent):
        query |= {
            PARTICLES.key: own.particles,
            LAGS.key: own.lags,
            EPSILON.key: own.drift.epsilon,
            DELTA.key: own.drift.delta,
            P_SPREAD.key: own.p_spread,
            BETA_SPREAD.key: own.covariance_spread,
            RESAMPLING.key: "On" if own.resampling else "Off",
        }
    return _address(query)


def simulator_address(query: Mapping[str, str]) -> str:
    """The Simulator's own settings mean the same here."""
    kept = {one.key: query[one.key] for one in SIMULATOR_CONTROLS if one.key in query}
    return _address({SOURCE.key: OWN, **kept})


def _address(query: Mapping[str, object]) -> str:
    return f"./{PAGES['Filter'].address}?{urlencode(query)}"
