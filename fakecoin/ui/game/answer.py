"""The reply to one request from the game's pad."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from operator import attrgetter
from typing import Annotated, Any, Self

import msgspec

from fakecoin.detect.live import MAX_REMEMBERED_RUNS
from fakecoin.errors import InputError
from fakecoin.game.history import History, Played, before, is_repeat, own_flips
from fakecoin.game.opponents import Watches, for_link, opponent_for
from fakecoin.game.replay import to_code
from fakecoin.game.round import OPPONENTS, Game
from fakecoin.report.game import result_of, share_text
from fakecoin.report.game_history import shown_history
from fakecoin.report.inside import drawable
from fakecoin.ui.filter.settings import game_address

LOOK_AHEAD = 5
"""Keys that the pad can paint without waiting. It asks again after every second key."""
FEW_FLIPS = 50

_rules = attrgetter("opponent", "length", "number", "shared", "sketch")


@dataclass(frozen=True)
class Request:
    game: Game
    have: Annotated[int, msgspec.Meta(ge=0)] = 0
    """How many of the game's frames the pad has."""
    inside: bool = False
    stamp: str | None = None
    history: Annotated[list[Played], msgspec.Meta(max_length=MAX_REMEMBERED_RUNS)] | None = None
    """It comes only when it has changed, or when the server has lost it and asks."""
    paste: str | None = None
    coin: bool = False

    @classmethod
    def of(cls, message: Mapping[str, Any]) -> Self:
        """From what the browser sent, which may be anything."""
        try:
            return msgspec.convert(message, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"This browser's game or history is damaged: {error}") from error


@dataclass
class Player:
    """What the server holds for one tab, so that a key costs the same after any history."""

    stamp: str | None = None
    """The pad's name for the history as it last sent it."""
    history: History = ()
    watches: Watches = field(default_factory=dict)
    game: Game | None = None
    """The one that the watches have followed."""


def is_keystroke(request: Request, player: Player) -> bool:
    """Whether the answer is sure to be quick: the game last answered has gone on by a few flips."""
    game, last = request.game, player.game
    return (
        last is not None
        and request.history is None
        and game.opponent in OPPONENTS  # A practice filter may have any number of particles.
        and _rules(game) == _rules(last)
        and last.flips.startswith(game.flips[:-FEW_FLIPS])
        and len(game.flips) - request.have <= FEW_FLIPS
    )


def answer(request: Request, player: Player) -> dict[str, Any]:
    game = request.game
    if request.paste is not None:
        return {"game": asdict(game.with_pasted(request.paste))}
    if request.coin:
        return {"game": asdict(game.with_coin())}

    if request.history is not None:
        player.history, player.stamp = request.history, request.stamp
    if request.stamp != player.stamp:
        return {"wantsHistory": True}

    earlier = before(player.history, game)
    if game.finished and game.origin == "typed" and is_repeat(game, earlier):
        game = replace(game, origin="repeat")
    opponent = opponent_for(game, player.watches, own_flips(earlier))
    player.game = game
    inside = opponent.inside() if request.inside else None
    return {
        "frames": opponent.frames(range(request.have, len(game.flips) + 1)),
        "ahead": {} if game.finished else opponent.look_ahead(LOOK_AHEAD),
        "scale": vars(opponent.scale()),
        "inside": inside and drawable(inside),
        "filterAddress": inside and game_address(game),
        "origin": game.origin,
        "result": asdict(result_of(game, opponent, earlier)) if game.finished else None,
        "code": to_code(for_link(game, opponent)),
        "shareText": share_text(game, opponent),
        "history": None if request.history is None else asdict(shown_history(player.history)),
    }
