"""The reply to one request from the game's pad."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from fakecoin.detect.live import Inside, chance_text
from fakecoin.game.history import History, Played, before, is_repeat, own_flips
from fakecoin.game.opponents import Watches, for_link, opponent_for
from fakecoin.game.replay import to_code
from fakecoin.game.round import Game
from fakecoin.report.game import result_of, share_text
from fakecoin.report.game_history import shown_history
from fakecoin.ui.pad.mount import Message

LOOK_AHEAD = 5
"""Keys that the pad can paint without waiting. It asks again after every second key."""


@dataclass
class Player:
    """What the server holds for one tab, so that a key costs the same after any history."""

    stamp: str | None = None
    """The pad's name for the history as it last sent it."""
    history: History = ()
    watches: Watches = field(default_factory=dict)


def answer(request: Message, player: Player) -> dict[str, Any]:
    """``request`` holds the game, how many of its frames the pad has, and any change it wants.

    The history comes only when it has changed, or when the server has lost it and asks.
    """
    game = Game(**request["game"])
    if "paste" in request:
        return {"game": asdict(game.with_pasted(request["paste"]))}
    if "coin" in request:
        return {"game": asdict(game.with_coin())}

    if "history" in request:
        player.history = [Played(**one) for one in request["history"]]
        player.stamp = request["stamp"]
    if request.get("stamp") != player.stamp:
        return {"wantsHistory": True}

    earlier = before(player.history, game)
    if game.finished and game.origin == "typed" and is_repeat(game, earlier):
        game = replace(game, origin="repeat")
    opponent = opponent_for(game, player.watches, own_flips(earlier))
    inside = opponent.inside() if request.get("inside") else None
    return {
        "frames": opponent.frames(range(request["have"], len(game.flips) + 1)),
        "ahead": {} if game.finished else opponent.look_ahead(LOOK_AHEAD),
        "scale": asdict(opponent.scale()),
        "inside": inside and _drawable(inside),
        "origin": game.origin,
        "result": asdict(result_of(game, opponent, earlier)) if game.finished else None,
        "code": to_code(for_link(game, opponent)),
        "shareText": share_text(game, opponent),
        "history": asdict(shown_history(player.history)) if "history" in request else None,
    }


def _drawable(inside: Inside) -> dict[str, Any]:
    return {
        "classes": [(name, share, chance_text(share)) for name, share in inside.classes.items()],
        "gauges": [vars(gauge) for gauge in inside.gauges],
        "cloud": inside.cloud and vars(inside.cloud),
    }
