"""Many people playing the live game on one process, and its memory over many games.

Each simulated player follows the pad's rules over Streamlit's own websocket. A key counts as
painted from look-ahead if its frame had arrived before it was pressed.
"""

import argparse
import asyncio
import time
from dataclasses import asdict

import numpy as np
import psutil

from benchmarks.websocket_client import visit
from fakecoin.flips import to_text
from fakecoin.game.round import Game
from fakecoin.simulate import IdealCoin
from fakecoin.ui.game.answer import LOOK_AHEAD
from tests.server import AppServer

KEYS_PER_SECOND = 4
KEYS_PER_REQUEST = 2


async def ask(visitor, flips, have):
    reply = await visitor.ask_pad(game=asdict(Game(flips)), have=have, inside=False)
    assert "error" not in reply, reply
    return reply


async def play(url, seed):
    """How many of a round's 100 keys were painted from look-ahead."""
    rng = np.random.default_rng(seed)
    flips = to_text(IdealCoin().sample(100, rng=rng)[0])
    await asyncio.sleep(rng.uniform(0, 5))
    async with visit(url) as visitor:
        await ask(visitor, "", 0)
        typed = answered = ahead = 0
        pressed = asyncio.Event()

        async def keep_in_step():
            nonlocal answered
            while answered < len(flips):
                await pressed.wait()
                pressed.clear()
                if (asked := typed) - answered >= KEYS_PER_REQUEST or asked == len(flips):
                    await ask(visitor, flips[:asked], min(asked, answered + LOOK_AHEAD) + 1)
                    answered = asked

        link = asyncio.create_task(keep_in_step())
        for typed in range(1, len(flips) + 1):
            ahead += typed - answered <= LOOK_AHEAD
            pressed.set()
            await asyncio.sleep(rng.uniform(0.5, 1.5) / KEYS_PER_SECOND)
        await link
    return ahead


async def crowd(app, players):
    server, started = psutil.Process(app.process.pid), time.monotonic()
    used = sum(server.cpu_times()[:2])
    ahead = await asyncio.gather(*(play(app.url, seed) for seed in range(players)))
    load = (sum(server.cpu_times()[:2]) - used) / (time.monotonic() - started)
    print(
        f"{players} players at {KEYS_PER_SECOND} keys/s: {np.mean(ahead):.1f}% of keys from "
        f"look-ahead (target 95% at 50), with the server at {load:.0%} of a core."
    )


async def beside_a_heavy_job(app, players=10):
    async def compare_many():
        async with visit(app.url, "compare", view="simulated", count=2000):
            await asyncio.Event().wait()

    job = asyncio.create_task(compare_many())
    print("While another visitor compares 2,000 simulated fakers:")
    await crowd(app, players)
    job.cancel()


async def many_games(app, games):
    """Each game is a new visitor, who sends a round in five parts and leaves."""
    for game in range(1, games + 1):
        flips = to_text(IdealCoin().sample(100, rng=game)[0])
        async with visit(app.url) as visitor:
            for typed in range(20, 101, 20):
                await ask(visitor, flips[:typed], typed - 20)
        if game % (games // 5) == 0:
            megabytes = psutil.Process(app.process.pid).memory_info().rss / 1e6
            print(f"After {game:,} games: {megabytes:.0f} MB")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=50)
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args()
    with AppServer() as app:
        async with visit(app.url) as first:
            await ask(first, "HT" * 50, 0)
        await crowd(app, options.players)
        await many_games(app, options.games)
        await beside_a_heavy_job(app)


if __name__ == "__main__":
    asyncio.run(main())
