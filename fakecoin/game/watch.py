"""A live detector following one player's flips, with undo and look-ahead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from rapidfuzz.distance import Prefix

from fakecoin.detect.base import Trick
from fakecoin.detect.live import LOG_CAUGHT, TIE, FilterState, Inside, LiveDetector
from fakecoin.flips import parse_flips

_CHECKPOINT_EVERY = 100

Line: TypeAlias = Sequence[float]
"""The log evidence that catches at each flip of a round. Empty, it is 20:1 for ever."""


def line_at(line: Line, flip: int) -> float:
    return line[flip - 1] if 0 < flip <= len(line) else LOG_CAUGHT


class Standing(NamedTuple):
    """Where a game stands after some flips."""

    flips: int = 0
    log_evidence: float = 0.0
    caught_at: int | None = None
    guess: str = ""
    """What the detector expected the last flip to be; empty if it had no leaning."""
    guesses: int = 0
    hits: int = 0
    trick: Trick | None = None
    """The last one named since the catch."""

    def after(
        self, flip: str, p_heads: float, log_evidence: float, trick: Trick | None, line: Line
    ) -> "Standing":
        likelier = "H" if p_heads > 0.5 else "T"
        guess = "" if abs(p_heads - 0.5) < TIE else likelier
        touches = log_evidence >= line_at(line, self.flips + 1)
        caught_at = self.caught_at or (self.flips + 1 if touches else None)
        return Standing(
            self.flips + 1,
            log_evidence,
            caught_at,
            guess,
            self.guesses + bool(guess),
            self.hits + (guess == flip),
            (trick or self.trick) if caught_at else None,
        )


@dataclass(frozen=True, eq=False)
class Watch:
    """Immutable, so a rerun that is interrupted halfway leaves nothing broken."""

    detector: LiveDetector[Any]
    line: Line
    flips: str
    standings: tuple[Standing, ...]
    """One for each prefix of the flips, the empty one included."""
    state: FilterState
    checkpoints: tuple[FilterState, ...]
    """Earlier states to go back to, so that undo costs the same in a game of any length."""

    @classmethod
    def start(cls, detector: LiveDetector[Any], line: Line = ()) -> Self:
        state = detector.start()
        return cls(detector, line, "", (Standing(),), state, (state,))

    def follow(self, flips: str) -> Self:
        """Move to these flips, computing only what differs from the current ones."""
        if flips.startswith(self.flips):
            return self._extend(flips[len(self.flips) :])
        checkpoint = Prefix.similarity(flips, self.flips) // _CHECKPOINT_EVERY
        kept = checkpoint * _CHECKPOINT_EVERY
        return replace(
            self,
            flips=flips[:kept],
            standings=self.standings[: kept + 1],
            state=self.checkpoints[checkpoint],
            checkpoints=self.checkpoints[: checkpoint + 1],
        )._extend(flips[kept:])

    def look_ahead(self, depth: int) -> dict[str, Standing]:
        """The standing after every continuation of up to ``depth`` flips, from one batch."""
        paths = list(map("".join, product("HT", repeat=depth)))
        branches = self.state.take(np.zeros(len(paths), dtype=np.int64))
        _, trace = self.detector.advance(branches, parse_flips("".join(paths)).reshape(-1, depth))
        tree = {"": self.standings[-1]}
        rows = zip(paths, trace.p_heads.tolist(), trace.log_evidence.tolist(), strict=True)
        for row, (path, p_heads, evidence) in enumerate(rows):
            for at, flip in enumerate(path):
                if path[: at + 1] not in tree:
                    tree[path[: at + 1]] = tree[path[:at]].after(
                        flip, p_heads[at], evidence[at], trace.trick(row, at), self.line
                    )
        del tree[""]
        return tree

    def inside(self) -> Inside:
        return self.detector.inside(self.state)

    def _extend(self, more: str) -> Self:
        state, standings, checkpoints = self.state, list(self.standings), list(self.checkpoints)
        left = more
        while left:
            room = _CHECKPOINT_EVERY - standings[-1].flips % _CHECKPOINT_EVERY
            part, left = left[:room], left[room:]
            state, trace = self.detector.advance(state, parse_flips(part)[None])
            p_heads, evidence = trace.p_heads[0].tolist(), trace.log_evidence[0].tolist()
            for at, flip in enumerate(part):
                standings.append(
                    standings[-1].after(
                        flip, p_heads[at], evidence[at], trace.trick(0, at), self.line
                    )
                )
            if len(part) == room:
                checkpoints.append(state)
        return type(self)(
            self.detector, self.line, self.flips + more, tuple(standings), state, tuple(checkpoints)
        )
