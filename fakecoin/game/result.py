"""What a finished game means, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from fakecoin.detect import learned_filter
from fakecoin.detect.evaluation.recorded import coins_caught, people_caught, rank_among_people
from fakecoin.detect.habits import find_tells
from fakecoin.flips import parse_flips
from fakecoin.game.opponents import FilterOpponent, Frame, Opponent
from fakecoin.game.round import OPPONENTS, ROUND_LENGTHS, Game

_MEASURED_LENGTHS = range(20, 201)


@dataclass(frozen=True)
class ShownTell:
    sentence: str
    coin: str
    positions: list[int]


@dataclass(frozen=True)
class Result:
    title: str
    meaning: str
    facts: list[str]
    tells: list[ShownTell]
    tells_note: str
    summary: str
    """One line for the list of earlier rounds."""


def result_of(game: Game, opponent: Opponent) -> Result:
    (last,) = opponent.frames(len(game.flips))
    by_coin = game.origin == "coin"
    found = [] if by_coin else find_tells(parse_flips(game.flips), caught=bool(last.caught_at))
    outcome = f"caught at flip {last.caught_at:,}" if last.caught_at else "not caught"
    counted = "" if game.origin == "typed" else " (real coin)" if by_coin else " (practice)"
    return Result(
        title=_title(game, last),
        meaning=opponent.meaning(),
        facts=list(_facts(game, opponent)),
        tells=[ShownTell(tell.sentence, tell.coin, tell.positions.tolist()) for tell in found],
        tells_note=_tells_note(game, last, len(found)),
        summary=f"{OPPONENTS[game.opponent]}, {len(game.flips):,} flips: {outcome}{counted}",
    )


def _title(game: Game, last: Frame) -> str:
    if game.origin == "coin":
        return "Even a real coin gets caught" if last.caught_at else "The real coin got through"
    if last.caught_at:
        return f"Caught at flip {last.caught_at:,}"
    if game.origin == "typed":
        return f"You survived {len(game.flips):,} flips!"
    return f"Not caught in {len(game.flips):,} flips"


def _facts(game: Game, opponent: Opponent) -> Iterator[str]:
    method, flips = game.opponent, len(game.flips)
    lengths = _MEASURED_LENGTHS if isinstance(opponent, FilterOpponent) else ROUND_LENGTHS
    measured = flips in lengths and (method != "learned" or learned_filter().is_shipped)
    if measured:
        yield (
            f"In {flips} flips it catches {people_caught(method, flips):.0%} of people, and "
            f"{coins_caught(method, flips):.1%} of real coins by bad luck."
        )
    else:
        yield "It catches at most 5% of fair coins, by bad luck."
    if not isinstance(opponent, FilterOpponent):
        return
    last = opponent.watch.standings[-1]
    if last.guesses:
        yield (
            f"It guessed the next flip {last.hits:,} times of {last.guesses:,} "
            f"({last.hits / last.guesses:.0%}). On a coin it gets half."
        )
    if measured:
        beaten = min(max(rank_among_people(method, flips, last.log_evidence), 0.01), 0.99)
        yield f"These flips look more like a coin's than those of {beaten:.0%} of real people."


def _tells_note(game: Game, last: Frame, tells: int) -> str:
    if game.origin == "coin":
        return "A coin has no habits. Whatever patterns you see above are chance."
    if tells:
        return "The chosen tell is marked on your flips."
    if last.caught_at:
        return "No single habit stands out: many small ones added up, or it was bad luck."
    return "None of the usual habits stands out more than it would for a coin."
