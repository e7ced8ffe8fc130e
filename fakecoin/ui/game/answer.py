"""The reply to one request from the game's pad."""

from dataclasses import asdict
from typing import Any

from fakecoin.detect.live import Inside, chance_text
from fakecoin.game.opponents import opponent_for
from fakecoin.game.replay import to_code
from fakecoin.game.result import result_of
from fakecoin.game.round import Game
from fakecoin.game.watch import Watch
from fakecoin.ui.pad.mount import Message

LOOK_AHEAD = 5
"""Keys that the pad can paint without waiting. It asks again after every second key."""


def answer(request: Message, watches: dict[str, Watch]) -> dict[str, Any]:
    """``request`` holds the game, how many of its frames the pad has, and any change it wants."""
    game = Game(**request["game"])
    if "paste" in request:
        return {"game": asdict(game.with_pasted(request["paste"]))}
    if "coin" in request:
        return {"game": asdict(game.with_coin())}

    opponent = opponent_for(game, watches)
    inside = opponent.inside() if request.get("inside") else None
    return {
        "frames": opponent.frames(request["have"]),
        "ahead": {} if game.finished else opponent.look_ahead(LOOK_AHEAD),
        "scale": asdict(opponent.scale()),
        "inside": inside and _drawable(inside),
        "result": asdict(result_of(game, opponent)) if game.finished else None,
        "code": to_code(game),
    }


def _drawable(inside: Inside) -> dict[str, Any]:
    return {
        "classes": [(name, share, chance_text(share)) for name, share in inside.classes.items()],
        "gauges": [vars(gauge) for gauge in inside.gauges],
        "cloud": inside.cloud and vars(inside.cloud),
    }
