"""Many people playing the live game on one process, and its memory over many games.

    python -m benchmarks.players --players 150 --json

Each simulated player opens the page, and then follows the pad's rules over the pad's transports:
Streamlit's wire for the first request, and the game's socket from then on. A key counts as painted
from look-ahead if its frame had arrived before it was pressed. With --json, only the crowd is run.
"""

import argparse
import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import asdict

import numpy as np
import psutil

from benchmarks.websocket_client import game_socket, visit
from fakecoin.flips import to_text
from fakecoin.game.round import OPPONENTS, Game
from fakecoin.simulate import IdealCoin
from tests.server import AppServer

FLIPS = 100
KEYS_PER_SECOND = 4
ARRIVAL_SECONDS = 5
CROWD_SECONDS = 42
"""A key that a player could not press by then counts as not painted."""
# As in game.js.
KEYS_PER_REQUEST = 2
PAINT_SECONDS = 0.016


class Pad:
    """What the browser's pad asks, and when."""

    def __init__(self, opponent):
        self.opponent, self.flips, self.painted = opponent, "", 0
        self._root, self._tree, self._have = 0, {}, 0
        self._wanted = asyncio.Event()

    async def sync(self, ask, **more):
        game = Game(self.flips, FLIPS, self.opponent)
        have = min(self._have, len(game.flips))
        reply = await ask(game=asdict(game), have=have, inside=False, stamp="first", **more)
        self._root, self._tree, self._have = len(game.flips), reply["ahead"], len(game.flips) + 1

    async def keep_in_step(self, ask):
        while self._root < FLIPS:
            await self._wanted.wait()
            self._wanted.clear()
            await self.sync(ask)

    def press(self, flip):
        self.flips += flip
        if self.flips[self._root :] in self._tree:
            self.painted += 1
            self._have = len(self.flips) + 1
        if len(self.flips) - self._root >= KEYS_PER_REQUEST or len(self.flips) == FLIPS:
            asyncio.get_running_loop().call_later(PAINT_SECONDS, self._wanted.set)


@asynccontextmanager
async def open_game(url, pad, wire_only=False):
    """Yields the function with which the pad asks."""
    async with visit(url) as visitor:
        await pad.sync(visitor.ask_pad, history=[])
        if wire_only:
            yield visitor.ask_pad
            return
        async with game_socket(url) as ask:
            await pad.sync(ask, history=[])
            yield ask


async def play(url, pad, seed, wire_only):
    rng = np.random.default_rng(seed)
    await asyncio.sleep(rng.uniform(0, ARRIVAL_SECONDS))
    async with open_game(url, pad, wire_only) as ask:
        link = asyncio.create_task(pad.keep_in_step(ask))
        # By the clock, so that a busy machine does not slow the players down.
        due = time.monotonic() + np.cumsum(rng.uniform(0.5, 1.5, FLIPS) / KEYS_PER_SECOND)
        for flip, moment in zip(to_text(IdealCoin().sample(FLIPS, rng=rng)[0]), due, strict=True):
            await asyncio.sleep(moment - time.monotonic())
            pad.press(flip)
        await link


async def crowd(app, players, opponent, wire_only=False):
    server, started = psutil.Process(app.process.pid), time.monotonic()
    used = sum(server.cpu_times()[:2])
    pads = [Pad(opponent) for _ in range(players)]
    games = [asyncio.create_task(play(app.url, pad, n, wire_only)) for n, pad in enumerate(pads)]
    ended, unfinished = await asyncio.wait(games, timeout=CROWD_SECONDS)
    used = sum(server.cpu_times()[:2]) - used
    for game in unfinished:
        game.cancel()
    return {
        "from_look_ahead": sum(pad.painted for pad in pads) / (players * FLIPS),
        "finished": sum(game.exception() is None for game in ended),
        "share_of_a_core": round(used / (time.monotonic() - started), 2),
        "cpu_ms_a_key": round(1000 * used / (players * FLIPS), 2),
    }


async def beside_a_heavy_job(app, opponent):
    async def compare_many():
        async with visit(app.url, "compare", view="simulated", count=2000):
            await asyncio.Event().wait()

    job = asyncio.create_task(compare_many())
    print("10 players, beside a comparison of 2,000 fakers:", await crowd(app, 10, opponent))
    job.cancel()


async def play_quickly(app, opponent, seed):
    """A new visitor, who sends a round in five parts and leaves."""
    pad, flips = Pad(opponent), to_text(IdealCoin().sample(FLIPS, rng=seed)[0])
    async with open_game(app.url, pad) as ask:
        for typed in range(20, FLIPS + 1, 20):
            pad.flips = flips[:typed]
            await pad.sync(ask)


async def many_games(app, games, opponent):
    for game in range(1, games + 1):
        await play_quickly(app, opponent, game)
        if game % (games // 5) == 0:
            megabytes = psutil.Process(app.process.pid).memory_info().rss / 1e6
            print(f"After {game:,} games: {megabytes:.0f} MB")


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=150)
    parser.add_argument("--opponent", choices=OPPONENTS, default="learned")
    parser.add_argument("--wire-only", action="store_true", help="as on a host without the socket")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with AppServer() as app:
        await play_quickly(app, options.opponent, 0)
        figures = await crowd(app, options.players, options.opponent, options.wire_only)
        if options.json:
            print(json.dumps(figures))
            return
        print(f"{options.players} players at {KEYS_PER_SECOND} keys/s:", figures)
        await many_games(app, options.games, options.opponent)
        await beside_a_heavy_job(app, options.opponent)


if __name__ == "__main__":
    asyncio.run(main())
