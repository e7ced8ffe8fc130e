"""A whole class on one app process, driven over Streamlit's own websocket.

    python benchmarks/classroom.py --students 200 --json

Students open the page within ten seconds of each other, join, and enter their flips. What the
database holds is read only after the app has been killed.
"""

import argparse
import asyncio
import json
import random
import secrets
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from websockets.exceptions import WebSocketException

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.websocket_client import visit
from fakecoin.classroom import Database, Instructor
from tests.server import AppServer

ARRIVAL_SECONDS = 10
READING_SECONDS = 1
TARGETS = {"stored": "all", "lost": "0", "p95_ms": "under 1,000", "peak_mb": "under 1,000"}


@dataclass
class Typist:
    """One student: the flips they mean to enter, and what came of it."""

    nickname: str
    flips: str
    token: str = field(default_factory=secrets.token_urlsafe)
    acknowledged: int = 0
    join_seconds: float | None = None
    batch_seconds: list[float] = field(default_factory=list)

    @property
    def store(self):
        return {"student": self.token}


async def take_seat(visitor, typist):
    """Join, or come back, and return the pad's settings."""
    if await visitor.first_of("nickname", "view-") == "nickname":
        await visitor.fill("nickname", typist.nickname)
        await visitor.click("join-room")
    if await visitor.first_of("coin-", "view-") == "coin-":
        await visitor.click("coin-HEADS_UP")
    (settings,) = await visitor.data("view-")
    return settings


async def take_part(url, code, typist, keys_a_second, delay):
    """Like the pad: a batch every few seconds, one at a time, and the last flip at once."""
    await asyncio.sleep(delay)
    arrived = time.monotonic()
    # A student who is cut off stops; their missing flips then count as lost.
    with suppress(OSError, WebSocketException):
        async with visit(url, "classroom", store=typist.store, room=code) as visitor:
            pad = await take_seat(visitor, typist)
            typist.join_seconds = time.monotonic() - arrived
            await asyncio.sleep(random.uniform(0, READING_SECONDS))
            started = due = time.monotonic()
            finished = started + len(typist.flips) / keys_a_second
            while typist.acknowledged < len(typist.flips):
                due = min(due + pad["sendEvery"] / 1000, finished)
                await asyncio.sleep(due - time.monotonic())
                typed = round((time.monotonic() - started) * keys_a_second)
                try:
                    reply = await visitor.ask_pad(flips=typist.flips[:typed])
                finally:
                    # From when the batch was due, so that waiting behind a slow one counts.
                    typist.batch_seconds.append(time.monotonic() - due)
                if "error" in reply:
                    return
                typist.acknowledged = reply["saved"]
            # A finished phone stays on the page, polling for the reveal.
            await asyncio.sleep(ARRIVAL_SECONDS - delay)


async def run_class(app, instructor, typists, keys_a_second):
    """Run the round with the projector watching; return the app's peak memory in bytes."""
    store = {"rooms": json.dumps({instructor.code: instructor.secret})}
    async with visit(app.url, "classroom", store=store, teach=instructor.code) as projector:
        await projector.first_of("OPEN-PLOT")
        delays = np.linspace(0, ARRIVAL_SECONDS, len(typists))
        students = asyncio.gather(
            *(
                take_part(app.url, instructor.code, typist, keys_a_second, delay)
                for typist, delay in zip(typists, delays, strict=True)
            )
        )
        process, peak = psutil.Process(app.process.pid), 0
        while not students.done():
            peak = max(peak, process.memory_info().rss)
            await asyncio.wait([students], timeout=0.25)
        await students
    return peak


def measure(url, students, flips, keys_a_second):
    rng = random.Random(0)
    typists = [
        Typist(f"Student {number + 1}", "".join(rng.choices("HT", k=flips)))
        for number in range(students)
    ]
    with closing(Database(url)) as database:
        instructor = Instructor.open_room(database, flips)
        with AppServer(FAKECOIN_DATABASE_URL=url) as app:
            peak = asyncio.run(run_class(app, instructor, typists, keys_a_second))
            cpu = psutil.Process(app.process.pid).cpu_times()
        held = {entry.nickname: entry.flips for entry in instructor.look()[1]}
        instructor.delete_room()
    kept = [sum(map(str.__eq__, t.flips, held.get(t.nickname, ""))) for t in typists]
    return {
        "stored": kept.count(flips),
        "lost": students * flips - sum(kept),
        "p95_ms": p95_ms([seconds for typist in typists for seconds in typist.batch_seconds]),
        "join_p95_ms": p95_ms([t.join_seconds for t in typists if t.join_seconds is not None]),
        "peak_mb": round(peak / 1e6),
        "app_cpu_seconds": round(cpu.user + cpu.system, 1),
    }


def p95_ms(seconds):
    return round(1000 * float(np.percentile(seconds, 95)), 1) if seconds else None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--flips", type=int, default=100)
    parser.add_argument("--keys-a-second", type=float, default=3)
    parser.add_argument("--database", help="a database URL; default: a temporary SQLite file")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/rooms.db"
        figures = measure(url, options.students, options.flips, options.keys_a_second)
    if options.json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        print(f"{name:16}{value!s:>8}   {TARGETS.get(name, '')}")


if __name__ == "__main__":
    main()
