"""What a finished game means, in plain words, and the text that shares it."""

from collections.abc import Iterator
from dataclasses import dataclass

from fakecoin.detect import learned_filter
from fakecoin.detect.base import Trick
from fakecoin.detect.evaluation import recorded
from fakecoin.detect.habits import find_tells
from fakecoin.flips import parse_flips
from fakecoin.game.history import History, Record
from fakecoin.game.opponents import FilterOpponent, Frame, Opponent, heights, last_frame
from fakecoin.game.round import OPPONENTS, ROUND_LENGTHS, Game, opponent_title
from fakecoin.wording import counted

ORIGIN_BADGES = {
    "typed": "",
    "practice": "Practice",
    "repeat": "Practice: played before",
    "coin": "A real coin",
    "replay": "Replay",
}
TRICK_SENTENCES = {
    Trick.REACTING: "You are reacting to its guesses, by a rule.",
    Trick.PI_ODD_EVEN: "Those are the digits of π, odd and even.",
    Trick.PI_HIGH_LOW: "Those are the digits of π, high and low.",
    Trick.E_ODD_EVEN: "Those are the digits of e, odd and even.",
    Trick.E_HIGH_LOW: "Those are the digits of e, high and low.",
    Trick.ROOT_TWO_ODD_EVEN: "Those are the digits of √2, odd and even.",
    Trick.ROOT_TWO_HIGH_LOW: "Those are the digits of √2, high and low.",
    Trick.GOLDEN_ODD_EVEN: "Those are the digits of the golden ratio, odd and even.",
    Trick.GOLDEN_HIGH_LOW: "Those are the digits of the golden ratio, high and low.",
    Trick.COUNTING: "That is counting in binary.",
    Trick.SHIFT_REGISTER: "That is a shift register: each flip follows from a few earlier ones.",
    Trick.REPEAT: "Those are your own flips again, as they were or with the sides swapped.",
    Trick.BACKWARDS: "Those are your own flips, backwards.",
    Trick.EARLIER_RUN: "You played those flips before, as they are or with the sides swapped.",
    Trick.EARLIER_RUN_BACKWARDS: "Those are flips that you played before, backwards.",
}

_BARS = "▁▂▃▄▅▆▇█"
_SHARED_BARS = 16


@dataclass(frozen=True)
class ShownTell:
    sentence: str
    coin: str
    positions: list[int]


@dataclass(frozen=True)
class GameResult:
    title: str
    meaning: str
    facts: list[str]
    tells: list[ShownTell]
    tells_note: str
    tells_title: str
    lasted: int
    won: bool
    """It counts, and is a round survived, a new best or a link beaten."""


def result_of(game: Game, opponent: Opponent, earlier: History = ()) -> GameResult:
    last = last_frame(game, opponent)
    by_coin = game.origin == "coin"
    found = [] if by_coin else find_tells(parse_flips(game.flips), caught=bool(last.caught_at))
    feats = list(_feats(game, last, Record.of(earlier, game.opponent, game.length)))
    trick = TRICK_SENTENCES[last.trick] if last.trick and not by_coin else ""
    survived = game.origin == "typed" and bool(game.length) and not last.caught_at
    return GameResult(
        title=_title(game, last),
        meaning=" ".join(filter(None, [*feats, trick])) or opponent.meaning(),
        facts=list(_facts(game, opponent, last)),
        tells=[ShownTell(tell.sentence, tell.coin, tell.positions.tolist()) for tell in found],
        tells_note=_tells_note(game, last, len(found)),
        tells_title="No tells" if not found else "Tells" if game.shared else "Your tells",
        lasted=_lasted(game, last),
        won=survived or (bool(feats) and not game.length),
    )


def share_text(game: Game, opponent: Opponent) -> str:
    """The outcome, and the curve in characters. The browser adds the link."""
    last = last_frame(game, opponent)
    flips = counted(_lasted(game, last), "flip")
    if not game.finished:
        outcome, mark = f"{counted(len(game.flips), 'flip')} so far", "…"
    elif not game.length:
        outcome, mark = f"Lasted {flips} in survival", "❌" if last.caught_at else "✅"
    elif last.caught_at:
        outcome, mark = f"Caught at flip {last.caught_at} of {game.length}", "❌"
    else:
        outcome, mark = f"Survived {flips}", "🏆"
    badge = f" ({ORIGIN_BADGES[game.origin].lower()})" if game.origin != "typed" else ""
    against = opponent_title(game.opponent).lower()
    picture = _picture(game, opponent)
    return f"Can you fake a coin?\n{outcome} against the {against}{badge}.\n{picture} {mark}"


def _picture(game: Game, opponent: Opponent) -> str:
    """The curve from its lowest point up to the line."""
    curve = heights(game, opponent, _SHARED_BARS)
    low, high = min(curve), max(*curve, *opponent.scale().line)
    return "".join(
        _BARS[round((len(_BARS) - 1) * (one - low) / (high - low or 1))] for one in curve
    )


def _lasted(game: Game, last: Frame) -> int:
    return last.caught_at - 1 if last.caught_at else len(game.flips)


def _title(game: Game, last: Frame) -> str:
    flips = counted(_lasted(game, last), "flip")
    if game.origin == "coin":
        return "Even a real coin gets caught" if last.caught_at else "The real coin got through"
    if game.origin == "typed" and not game.length:
        return f"Lasted {flips}" if game.shared else f"You lasted {flips}"
    if last.caught_at:
        return f"Caught at flip {last.caught_at:,}"
    if game.origin == "typed":
        return f"Survived {flips}!" if game.shared else f"You win! {flips} survived"
    return f"Not caught in {flips}"


def _feats(game: Game, last: Frame, record: Record) -> Iterator[str]:
    if game.origin != "typed" or game.shared:
        return
    lasted = _lasted(game, last)
    if game.to_beat is not None and lasted > game.to_beat:
        yield f"You beat the link's {counted(game.to_beat, 'flip')}!"
    if game.length and not last.caught_at:
        if record.streak:
            yield f"That is {record.streak + 1} wins in a row!"
        elif not record.wins:
            yield "Your first win at this level!"
    elif record.scores and lasted > max(record.scores):
        yield f"A new best, up from {max(record.scores):,}!"


def _facts(game: Game, opponent: Opponent, last: Frame) -> Iterator[str]:
    method, flips = game.opponent, len(game.flips)
    coins = "at most 5% of real coins, by bad luck"
    measured = learned_filter().is_shipped if method == "learned" else method in OPPONENTS
    in_round = measured and game.length in ROUND_LENGTHS
    if in_round:
        caught = recorded.people_caught if method == "varga" else recorded.people_caught_in_round
        yield f"In {flips} flips it catches {caught(method, flips):.0%} of people, and {coins}."
    else:
        if measured and not game.length and method != "varga":
            outlasted = recorded.survival_rank(method, _lasted(game, last))
            yield f"That outlasts {outlasted:.0%} of real people on their first run."
        yield f"It catches {coins}."
    if not isinstance(opponent, FilterOpponent):
        return
    end = opponent.watch.standings[-1]
    if end.guesses:
        share = end.hits / end.guesses
        guessed = f"{end.hits:,} of {counted(end.guesses, 'flip')} ({share:.0%})"
        yield f"It guessed {guessed}. On a coin it gets half."
    if in_round:
        beaten = min(max(recorded.rank_among_people(method, flips, end.log_evidence), 0.01), 0.99)
        yield f"These flips look more like a coin's than those of {beaten:.0%} of real people."


def _tells_note(game: Game, last: Frame, tells: int) -> str:
    if game.origin == "coin":
        return "A coin has no habits. Whatever patterns you see above are chance."
    if tells:
        return "The chosen tell is marked on the flips."
    if last.trick:
        return "It was the trick, and no habit, that gave these flips away."
    if last.caught_at and not game.sketch:
        return "No single habit stands out: many small ones added up, or it was bad luck."
    return "None of the usual habits stands out more than it would for a coin."
