"""What each opponent shows after a flip: everything the pad draws, worked out and worded."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple, Protocol

from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.baselines.runs import required_run
from fakecoin.detect.live import LOG_CAUGHT, Inside, chance_text, faker_probability
from fakecoin.flips import current_runs, longest_run, parse_flips, run_lengths
from fakecoin.game.round import MAX_GAME_FLIPS, Game
from fakecoin.game.watch import Standing, Watch

_SIDES = {"H": "heads", "T": "tails"}
_TALLEST_RUN = 12


class Frame(NamedTuple):
    """The screen after one flip."""

    headline: str
    remark: str
    detail: str
    height: float
    """Of the curve, from 0 to 1."""
    caught_at: int | None
    p_faker: float | None = None


@dataclass(frozen=True)
class Scale:
    """What the headline and the curve mean."""

    goal: str
    caption: str
    guides: list[tuple[float, str]]
    """Labelled heights. The first is the line that decides the round."""
    danger_above: bool


class Opponent(Protocol):
    """One opponent's view of one game."""

    def scale(self) -> Scale: ...

    def frames(self, first: int) -> list[Frame]:
        """The frame after ``first`` flips and after each later one."""

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        """The frame after every continuation of up to ``depth`` flips."""

    def inside(self) -> Inside | None: ...

    def meaning(self) -> str:
        """Why the finished game went as it did."""


def opponent_for(game: Game, watches: dict[str, Watch]) -> Opponent:
    """The game's opponent. ``watches`` carries one player's work from key to key."""
    detector = get_detector(game.opponent)
    if not isinstance(detector, LiveDetector):
        return RunOpponent(game)
    watch = watches.get(game.opponent) or Watch.start(detector)
    watches[game.opponent] = watch = watch.follow(game.flips)
    return FilterOpponent(game, watch)


@dataclass(frozen=True)
class FilterOpponent:
    game: Game
    watch: Watch

    def scale(self) -> Scale:
        span = f"Survive {self.game.length} flips" if self.game.length else "Stay"
        return Scale(
            goal=f"Make up coin flips. {span} below the red line.",
            caption="chance that you are a faker",
            guides=[
                (_height(LOG_CAUGHT), "Caught: 95%"),
                (_height(0), "50%"),
                (_height(-LOG_CAUGHT), "5%"),
            ],
            danger_above=True,
        )

    def frames(self, first: int) -> list[Frame]:
        return [_filter_frame(standing) for standing in self.watch.standings[first:]]

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        tree = self.watch.look_ahead(depth)
        return {path: _filter_frame(standing) for path, standing in tree.items()}

    def inside(self) -> Inside:
        return self.watch.inside()

    def meaning(self) -> str:
        last = self.watch.standings[-1]
        if not last.caught_at:
            return (
                "The evidence never reached 20:1. That is not caught, which is no proof of a coin."
            )
        reached = "By then the flips were 20 times as likely to come from a faker as from a coin."
        if last.log_evidence < LOG_CAUGHT:
            return f"{reached} The evidence fell back later, but once is enough."
        return reached


def _filter_frame(standing: Standing) -> Frame:
    p_faker = float(faker_probability(standing.log_evidence))
    detail = f"It guessed {_SIDES[standing.guess]} · " if standing.guess else ""
    return Frame(
        chance_text(p_faker),
        _remark(standing, p_faker),
        f"{detail}{standing.hits} of {standing.guesses} right" if standing.guesses else "",
        _height(standing.log_evidence),
        standing.caught_at,
        p_faker,
    )


def _remark(standing: Standing, p_faker: float) -> str:
    if standing.caught_at:
        return f"Caught at flip {standing.caught_at:,}!"
    if not standing.flips:
        return "Your move"
    if p_faker >= 0.85:
        return "Nearly caught!"
    if p_faker >= 0.65:
        return "Getting suspicious…"
    return "Could be either" if p_faker >= 0.35 else "Looks like a coin"


def _height(log_evidence: float) -> float:
    """Near the line this is linear in the log odds; far from it, it stays on the chart."""
    return round(0.5 + 0.5 * math.tanh(log_evidence / 5), 4)


@dataclass(frozen=True)
class RunOpponent:
    """Varga's rule. It is no predictor, so it judges once, at the end: looking after every flip
    would accuse far more than 5% of coins."""

    game: Game

    def scale(self) -> Scale:
        needed = self._needed(len(self.game.flips))
        deadline = f"by flip {self.game.length}" if self.game.length else "before you finish"
        return Scale(
            goal=f"Make up coin flips. Dare a long enough run {deadline}.",
            caption="alike in your longest run",
            guides=[((needed - 0.5) / _TALLEST_RUN, f"Safe from {needed} alike")],
            danger_above=False,
        )

    def frames(self, first: int) -> list[Frame]:
        longest = [0, *accumulate(current_runs(parse_flips(self.game.flips)).tolist(), max)]
        return [self._frame(flips, longest[flips]) for flips in range(first, len(longest))]

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        flips = self.game.flips
        runs = run_lengths(parse_flips(flips)).tolist() or [0]
        longest, open_run = max(runs), flips[len(flips) - runs[-1] :]
        paths = ("".join(path) for n in range(1, depth + 1) for path in product("HT", repeat=n))
        return {
            path: self._frame(len(flips) + len(path), max(longest, _longest(open_run + path)))
            for path in paths
        }

    def inside(self) -> None:
        return None

    def meaning(self) -> str:
        flips = len(self.game.flips)
        return (
            f"The longest run was {_longest(self.game.flips)}. In {flips:,} flips, at least 95% "
            f"of real coins reach {self._needed(flips)}."
        )

    def _needed(self, flips: int) -> int:
        return _required_run(self.game.length or flips)

    def _frame(self, flips: int, longest: int) -> Frame:
        needed = self._needed(flips)
        last = len(self.game.flips) if self.game.stopped else self.game.capacity
        caught_at = flips if flips == last and longest < needed else None
        remark = "Long enough" if longest >= max(needed, 2) else f"You need {max(needed, 2)}"
        return Frame(
            str(longest),
            f"Caught at flip {flips:,}!" if caught_at else remark,
            "It judges after the last flip",
            min(longest / _TALLEST_RUN, 1),
            caught_at,
        )


_required_run = lru_cache(maxsize=MAX_GAME_FLIPS)(required_run)


def _longest(flips: str) -> int:
    return int(longest_run(parse_flips(flips)))
