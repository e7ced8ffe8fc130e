"""A whole class, driven over Streamlit's own websocket.

    python benchmarks/classroom.py --students 200 --json
    python benchmarks/classroom.py --students 500 --processes 2 --busy 2 --kill-one

Students open the page within ten seconds of each other, join, and enter their flips. What the
database holds is read only after the app has been killed. Several processes run behind nginx, on a
throwaway PostgreSQL unless --database names one.
"""

import argparse
import asyncio
import json
import random
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from websockets.exceptions import WebSocketException

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.proxy import nginx
from benchmarks.websocket_client import visit
from fakecoin.classroom import Database, Instructor
from tests.classroom.postgres import Postgres
from tests.server import AppServer

ARRIVAL_SECONDS = 10
READING_SECONDS = 1
RECONNECT_SECONDS = 1
CLASS_SECONDS = 300
"""What is not stored by then counts as lost."""


@dataclass
class Typist:
    """One student: the flips they mean to enter, and what came of it."""

    nickname: str
    flips: str
    token: str = field(default_factory=secrets.token_urlsafe)
    acknowledged: int = 0
    connections: int = 0
    started: float | None = None
    join_seconds: float | None = None
    batch_seconds: list[float] = field(default_factory=list)

    @property
    def store(self):
        return {"student": self.token}


async def take_seat(visitor, typist):
    """Join, or come back, and return the pad's settings."""
    if await visitor.first_of("nickname", "coin-", "view-") == "nickname":
        await visitor.fill("nickname", typist.nickname)
        await visitor.click("join-room")
    if await visitor.first_of("coin-", "view-") == "coin-":
        await visitor.click("coin-HEADS_UP")
    (settings,) = await visitor.data("view-")
    return settings


async def enter_flips(visitor, typist, keys_a_second, batch_seconds):
    """Like the pad: a batch every few seconds, one at a time, and the last flip at once."""
    finished = typist.started + len(typist.flips) / keys_a_second
    due = max(typist.started, time.monotonic())
    while typist.acknowledged < len(typist.flips):
        due = min(due + batch_seconds, finished)
        await asyncio.sleep(due - time.monotonic())
        flips = typist.flips[: round((time.monotonic() - typist.started) * keys_a_second)]
        reply = await visitor.ask_pad(flips=flips, edits=len(flips))
        # From when the batch was due, so that waiting behind a slow one counts.
        typist.batch_seconds.append(time.monotonic() - due)
        typist.acknowledged = reply.get("saved", typist.acknowledged)
        due = max(due, time.monotonic() - batch_seconds)


async def take_part(url, code, typist, keys_a_second, delay):
    """A student who is cut off types on, and their browser connects again.

    One whose page has not appeared in half a minute reloads it.
    """
    await asyncio.sleep(delay)
    arrived = time.monotonic()
    while True:
        with suppress(OSError, WebSocketException):
            typist.connections += 1
            async with visit(url, "classroom", store=typist.store, room=code) as visitor:
                pad = await take_seat(visitor, typist)
                if typist.started is None:
                    typist.join_seconds = time.monotonic() - arrived
                    typist.started = time.monotonic() + random.uniform(0, READING_SECONDS)
                await enter_flips(visitor, typist, keys_a_second, pad["sendEvery"] / 1000)
                # A finished phone stays on the page, polling for the reveal.
                await asyncio.Event().wait()
        await asyncio.sleep(RECONNECT_SECONDS)


async def run_class(url, apps, instructor, typists, options):
    """Run the round with the projector watching."""
    store = {"rooms": json.dumps({instructor.code: instructor.secret})}
    processes = [psutil.Process(app.process.pid) for app in apps]
    peak, cpu_seconds, begun = 0, {}, time.monotonic()
    # Straight to the first process, which is never the one killed.
    async with visit(apps[0].url, "classroom", store=store, teach=instructor.code) as projector:
        await projector.first_of("OPEN-PLOT")
        delays = np.linspace(0, ARRIVAL_SECONDS, len(typists))
        students = [
            asyncio.create_task(take_part(url, instructor.code, one, options.keys_a_second, delay))
            for one, delay in zip(typists, delays, strict=True)
        ]
        while time.monotonic() - begun < CLASS_SECONDS:
            peak = max(peak, sum(process.memory_info().rss for process in processes))
            cpu_seconds |= {one.pid: round(sum(one.cpu_times()[:2]), 1) for one in processes}
            done = sum(typist.acknowledged for typist in typists) / len(typists) / options.flips
            if done == 1:
                break
            if options.kill_one and done > 0.5 and len(processes) == len(apps):
                processes.pop().kill()
            await asyncio.sleep(0.25)
        for student in students:
            if student.done():
                student.result()  # A fault of the benchmark's own.
            student.cancel()
    return {
        "seconds": round(time.monotonic() - begun),
        "peak_mb": round(peak / 1e6),
        "app_cpu_seconds": round(sum(cpu_seconds.values()), 1),
        "phones_cpu_seconds": round(time.process_time(), 1),
        "by_process": list(cpu_seconds.values()),
    }


def measure(database_url, folder, options):
    rng = random.Random(0)
    typists = [
        Typist(f"Student {number + 1}", "".join(rng.choices("HT", k=options.flips)))
        for number in range(options.students)
    ]
    with closing(Database(database_url)) as database:
        instructor = Instructor.open_room(database, options.flips)
        with ExitStack() as running:
            apps = [
                running.enter_context(AppServer(FAKECOIN_DATABASE_URL=database_url))
                for _ in range(options.processes)
            ]
            url = running.enter_context(nginx(apps, folder)) if len(apps) > 1 else apps[0].url
            burn = [sys.executable, "-c", "while True: pass"]
            burners = [subprocess.Popen(burn) for _ in range(options.busy)]
            for process in [*burners, *(app.process for app in apps)]:
                running.callback(process.kill)
                # Phones have processors of their own. This one process plays them all.
                psutil.Process(process.pid).nice(5)
            load = asyncio.run(run_class(url, apps, instructor, typists, options))
        held = {entry.nickname: entry.flips for entry in instructor.look()[1]}
        instructor.delete_room()
    kept = [sum(map(str.__eq__, t.flips, held.get(t.nickname, ""))) for t in typists]
    return {
        "stored": kept.count(options.flips),
        "lost": options.students * options.flips - sum(kept),
        "confirmed": sum(typist.acknowledged == options.flips for typist in typists),
        "p95_ms": p95_ms([seconds for typist in typists for seconds in typist.batch_seconds]),
        "join_p95_ms": p95_ms([t.join_seconds for t in typists if t.join_seconds is not None]),
        "reconnected": sum(typist.connections > 1 for typist in typists),
        **load,
    }


def p95_ms(seconds):
    return round(1000 * float(np.percentile(seconds, 95)), 1) if seconds else None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--flips", type=int, default=100)
    parser.add_argument("--keys-a-second", type=float, default=3)
    parser.add_argument("--database", help="a database URL; default: a temporary SQLite file")
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--busy", type=int, default=0, help="other processes that burn a core each")
    parser.add_argument("--kill-one", action="store_true", help="kill a process halfway through")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.kill_one and options.processes == 1:
        parser.error("--kill-one needs a second process.")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        url = options.database
        if not url and options.processes > 1:
            url = running.enter_context(Postgres(durable=True)).new_database()
        figures = measure(url or f"sqlite:///{folder}/rooms.db", folder, options)
    if options.json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        print(f"{name:16}{value}")


if __name__ == "__main__":
    main()
