"""A live detector following one player's flips, with undo and look-ahead."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Prefix

from fakecoin.detect.live import LOG_CAUGHT, FilterState, Inside, LiveDetector
from fakecoin.flips import parse_flips

_CHECKPOINT_EVERY = 100
_TIE = 1e-9


class Standing(NamedTuple):
    """Where a game stands after some flips."""

    flips: int = 0
    log_evidence: float = 0.0
    caught_at: int | None = None
    guess: str = ""
    """What the detector expected the last flip to be; empty if it had no leaning."""
    guesses: int = 0
    hits: int = 0

    def after(self, flip: str, p_heads: float, log_evidence: float) -> "Standing":
        guess = "" if abs(p_heads - 0.5) < _TIE else "TH"[p_heads > 0.5]
        return Standing(
            self.flips + 1,
            log_evidence,
            self.caught_at or (self.flips + 1 if log_evidence >= LOG_CAUGHT else None),
            guess,
            self.guesses + bool(guess),
            self.hits + (guess == flip),
        )


@dataclass(frozen=True, eq=False)
class Watch:
    """Immutable, so a rerun that is interrupted halfway leaves nothing broken."""

    detector: LiveDetector[Any]
    flips: str
    standings: tuple[Standing, ...]
    """One for each prefix of the flips, the empty one included."""
    state: FilterState
    checkpoints: tuple[FilterState, ...]
    """Earlier states to go back to, so that undo costs the same in a game of any length."""

    @classmethod
    def start(cls, detector: LiveDetector[Any]) -> Self:
        state = detector.start()
        return cls(detector, "", (Standing(),), state, (state,))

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
        for path, p_heads, evidence in rows:
            for at, flip in enumerate(path):
                if path[: at + 1] not in tree:
                    tree[path[: at + 1]] = tree[path[:at]].after(flip, p_heads[at], evidence[at])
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
            for step in zip(
                part, trace.p_heads[0].tolist(), trace.log_evidence[0].tolist(), strict=True
            ):
                standings.append(standings[-1].after(*step))
            if len(part) == room:
                checkpoints.append(state)
        return type(self)(
            self.detector, self.flips + more, tuple(standings), state, tuple(checkpoints)
        )
