"""What each opponent shows after a flip: everything the pad draws, worked out and worded."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from fakecoin.detect import LiveDetector, get_detector
from fakecoin.detect.base import Trick
from fakecoin.detect.baselines.runs import required_run
from fakecoin.detect.calibration import round_line
from fakecoin.detect.live import LOG_CAUGHT, Inside, faker_probability
from fakecoin.flips import current_runs, longest_run, parse_flips, run_lengths
from fakecoin.game.practice import practice_filter
from fakecoin.game.round import MAX_GAME_FLIPS, Game, Sketch
from fakecoin.game.watch import Line, Standing, Watch, line_at
from fakecoin.wording import chance_text, counted

_SIDES = {"H": "heads", "T": "tails"}
_TALLEST_RUN = 12
_LINE_STEPS = 40
_SKETCH_POINTS = 24


class Frame(NamedTuple):
    """The screen after one flip."""

    headline: str
    remark: str
    detail: str
    height: float
    """Of the curve, from 0 to 1."""
    caught_at: int | None
    p_faker: float | None = None
    trick: Trick | None = None


@dataclass(frozen=True)
class Scale:
    """What the headline and the curve mean."""

    goal: str
    caption: str
    line: list[float]
    """The heights of the line that decides the game, evenly spaced from its start to its end."""
    label: str
    guides: list[tuple[float, str]]
    """Other heights, labelled."""
    danger_above: bool


class Opponent(Protocol):
    """One opponent's view of one game."""

    def scale(self) -> Scale: ...

    def frames(self, counts: Iterable[int]) -> list[Frame]:
        """The frame after each of these numbers of flips."""

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        """The frame after every continuation of up to ``depth`` flips."""

    def inside(self) -> Inside | None: ...

    def meaning(self) -> str:
        """Why the finished game went as it did."""


Watches: TypeAlias = dict[tuple[str, int | None, tuple[str, ...]], Watch]
"""Carries one player's work from key to key, for as long as the rules and the memory stay."""


def opponent_for(game: Game, watches: Watches, earlier: tuple[str, ...] = ()) -> Opponent:
    """The game's opponent. In survival it remembers the player's ``earlier`` games."""
    if game.sketch:
        return SketchedOpponent(game, Sketch.of(game.sketch))
    practice = practice_filter(game.opponent)
    detector = practice or get_detector(game.opponent)
    if not isinstance(detector, LiveDetector):
        return RunOpponent(game)
    known = earlier if detector.remembers and game.length is None else ()
    rules = game.opponent, game.length, known
    if not (watch := watches.get(rules)):
        # A line that closes in takes a long simulation to place; 20:1 holds for any settings.
        line = round_line(detector, game.length).tolist() if game.length and not practice else ()
        watch = Watch.start(detector.remembering(known) if known else detector, line)
        watches.clear()
    watches[rules] = watch = watch.follow(game.flips)
    return FilterOpponent(game, watch, known)


def last_frame(game: Game, opponent: Opponent) -> Frame:
    return opponent.frames([len(game.flips)])[0]


def heights(game: Game, opponent: Opponent, points: int) -> list[float]:
    """The curve in brief."""
    counts = np.linspace(0, len(game.flips), points).round().astype(int).tolist()
    return [frame.height for frame in opponent.frames(counts)]


def for_link(game: Game, opponent: Opponent) -> Game:
    """What the opponent remembered stays private, so a link cannot work out its curve again."""
    if not (isinstance(opponent, FilterOpponent) and opponent.known):
        return game
    sketch = Sketch(last_frame(game, opponent).caught_at, heights(game, opponent, _SKETCH_POINTS))
    return replace(game, sketch=str(sketch))


@dataclass(frozen=True)
class FilterOpponent:
    game: Game
    watch: Watch
    known: tuple[str, ...]
    """The player's earlier games that it remembers."""

    def scale(self) -> Scale:
        if own := practice_filter(self.game.opponent):
            size = f"{own.particles:,} particles and {counted(own.lags, 'lag')}"
            goal = f"Practise against a filter with {size}. Stay below the red line."
        elif length := self.game.length:
            goal = f"Make up coin flips. Survive {length} flips below the red line."
        elif self.known:
            flips = counted(sum(map(len, self.known)), "flip")
            goal = f"Last as long as you can. It remembers {flips} of yours."
        else:
            goal = "Make up coin flips. Last as long as you can below the red line."
        return _filter_scale(goal, "chance that you are a faker", self.watch.line)

    def frames(self, counts: Iterable[int]) -> list[Frame]:
        return [self._frame(self.watch.standings[flips]) for flips in counts]

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        tree = self.watch.look_ahead(depth)
        return {path: self._frame(standing) for path, standing in tree.items()}

    def inside(self) -> Inside:
        return self.watch.inside()

    def meaning(self) -> str:
        last = self.watch.standings[-1]
        if not last.caught_at:
            return "The evidence never touched the red line."
        odds = math.exp(self.watch.standings[last.caught_at].log_evidence)
        touched = f"The evidence for a faker touched the line, at {odds:.0f} to 1."
        if last.log_evidence < line_at(self.watch.line, last.flips):
            return f"{touched} It fell back later, but once is enough."
        return touched

    def _frame(self, standing: Standing) -> Frame:
        p_faker = float(faker_probability(standing.log_evidence))
        detail = f"It guessed {_SIDES[standing.guess]} · " if standing.guess else ""
        return Frame(
            chance_text(p_faker),
            self._remark(standing, p_faker),
            f"{detail}{standing.hits} of {standing.guesses} right" if standing.guesses else "",
            _height(standing.log_evidence),
            standing.caught_at,
            p_faker,
            standing.trick,
        )

    def _remark(self, standing: Standing, p_faker: float) -> str:
        if standing.caught_at:
            return f"Caught at flip {standing.caught_at:,}!"
        if not standing.flips:
            return "Your move"
        if standing.flips == self.game.length:
            return "Not caught!"
        if standing.log_evidence >= 0.6 * line_at(self.watch.line, standing.flips):
            return "Nearly caught!"
        if p_faker >= 0.65:
            return "Getting suspicious…"
        return "Could be either" if p_faker >= 0.35 else "Looks like a coin"


@dataclass(frozen=True)
class SketchedOpponent:
    """A filter that remembered another player, as far as a link tells of it."""

    game: Game
    sketch: Sketch

    def scale(self) -> Scale:
        return _filter_scale("A survival run, against a filter that knew the player.", "flips", ())

    def frames(self, counts: Iterable[int]) -> list[Frame]:
        sketched_at = np.linspace(0, len(self.game.flips), len(self.sketch.heights))
        return [
            self._frame(flips, float(np.interp(flips, sketched_at, self.sketch.heights)))
            for flips in counts
        ]

    def look_ahead(self, depth: int) -> dict[str, Frame]:
        return {}

    def inside(self) -> None:
        return None

    def meaning(self) -> str:
        touched = "touched" if self.sketch.caught_at else "never touched"
        return f"The evidence {touched} the red line."

    def _frame(self, flips: int, height: float) -> Frame:
        caught_at = self.sketch.caught_at
        if caught_at and flips >= caught_at:
            return Frame(f"{flips:,}", f"Caught at flip {caught_at:,}!", "", height, caught_at)
        return Frame(f"{flips:,}", "Not caught", "", height, None)


def _filter_scale(goal: str, caption: str, line: Line) -> Scale:
    flips = [round(step * len(line) / _LINE_STEPS) for step in range(_LINE_STEPS + 1)]
    return Scale(
        goal,
        caption,
        line=[_height(line_at(line, flip)) for flip in flips],
        label="Stay below this line",
        guides=[(_height(0), "50%"), (_height(-LOG_CAUGHT), "5%")],
        danger_above=True,
    )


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
            line=[(needed - 0.5) / _TALLEST_RUN] * 2,
            label=f"Safe from {needed} alike",
            guides=[],
            danger_above=False,
        )

    def frames(self, counts: Iterable[int]) -> list[Frame]:
        longest = [0, *accumulate(current_runs(parse_flips(self.game.flips)).tolist(), max)]
        return [self._frame(flips, longest[flips]) for flips in counts]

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
            f"The longest run was {_longest(self.game.flips)}. In {counted(flips, 'flip')}, "
            f"at least 95% of real coins reach {self._needed(flips)}."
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
