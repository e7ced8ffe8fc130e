"""A study room's tossers, over Streamlit's own websocket, while the app is killed twice.

    python benchmarks/study_room.py --tossers 120 --tosses 2000
    python benchmarks/study_room.py --postgres

Each simulated tosser joins, tosses half on one device, and the rest on a second that holds only
their personal token. They undo and fail now and then, and toss on while the app is down. After each
kill, the database must hold every batch that was acknowledged; at the end, exactly what was tossed.
"""

import argparse
import asyncio
import json
import random
import secrets
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from websockets.exceptions import WebSocketException

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.classroom import p95_ms
from benchmarks.websocket_client import visit
from fakecoin.classroom import Brief, Database, Owner, Tosser
from tests.classroom.postgres import Postgres
from tests.server import AppServer

KILLED_AT = (0.25, 0.7)
"""Shares of all the tosses."""
ARRIVALS_A_SECOND = 6
PATIENCE_SECONDS = 900


@dataclass
class Device:
    """A browser, with the one sitting that is keyed into it."""

    name: str
    store: dict[str, str]
    wanted: int
    seed: int
    entry: str = ""
    edits: int = 0
    acknowledged: tuple[str, int] = ("", 0)

    def key_in(self, rng, keys):
        for key in rng.choices("HTX<", [48, 48, 2, 2], k=keys):
            if valid(self.entry) < self.wanted:
                self.entry = self.entry[:-1] if key == "<" else self.entry + key
                self.edits += 1


def valid(entry):
    return len(entry) - entry.count("X")


async def toss_on(device, app, code, options, waits):
    rng = random.Random(device.seed)
    while True:
        with suppress(OSError, WebSocketException):
            async with visit(app.url, "collect", store=device.store, room=code) as visitor:
                device.store = visitor.store
                if await visitor.first_of("nickname", "start-sitting", "view-") == "nickname":
                    await visitor.fill("nickname", device.name)
                    await visitor.click("join-room")
                if await visitor.first_of("start-sitting", "view-") == "start-sitting":
                    await visitor.click("start-sitting")
                await visitor.data("view-")
                await visitor.redraw()  # By now the store has the sitting, as a browser's would.
                while valid(device.acknowledged[0]) < device.wanted:
                    await asyncio.sleep(options.pause)
                    device.key_in(rng, options.batch)
                    sent = time.monotonic()
                    reply = await visitor.ask_pad(flips=device.entry, edits=device.edits)
                    waits.append(time.monotonic() - sent)
                    if "saved" in reply:
                        device.acknowledged = device.entry, device.edits
                return
        device.key_in(rng, 2)
        await asyncio.sleep(rng.uniform(0.1, 2 * options.pause + 0.1))


async def run_study(app, owner, pairs, options):
    waits, missing = [], 0

    async def take_part(place, devices):
        await asyncio.sleep(place / ARRIVALS_A_SECOND)
        for device in devices:
            await toss_on(device, app, owner.code, options, waits)

    def acknowledged():
        return sum(valid(device.acknowledged[0]) for devices in pairs for device in devices)

    async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as tossers:
        for place, devices in enumerate(pairs):
            tossers.create_task(take_part(place, devices))
        for share in options.killed_at:
            while acknowledged() < share * options.tossers * options.tosses:
                await asyncio.sleep(0.01)
            app.kill()
            await asyncio.sleep(0.2)  # For the last replies that were on their way.
            missing += sum(acknowledged_but_missing(owner, devices) for devices in pairs)
            await asyncio.to_thread(app.start)
    return waits, missing


def acknowledged_but_missing(owner, devices):
    """How many of a tosser's sittings are behind what their pads were told is saved."""
    token = devices[0].store[f"study.token.{owner.code}"]
    *_, member = Tosser(owner.database, owner.code, token).look()
    held = [(member.edits[s.id], s.entry) for s in member.sittings if s.entry] if member else []
    held += [(0, "")] * len(devices)
    return sum(
        edits <= device.acknowledged[1] and entry != device.acknowledged[0]
        for device, (edits, entry) in zip(devices, held, strict=False)
    )


def measure(url, options):
    with closing(Database(url)) as database:
        owner = Owner.open_study(database, Brief("Benchmark", options.tossers, options.tosses))
        pairs = []
        for number in range(options.tossers):
            link = {f"study.token.{owner.code}": secrets.token_urlsafe()}
            shares = options.tosses // 2, options.tosses - options.tosses // 2
            name, halves = f"Tosser {number + 1}", enumerate(shares, start=2 * number)
            pairs.append([Device(name, dict(link), share, seed) for seed, share in halves])
        with AppServer(FAKECOIN_DATABASE_URL=url) as app:
            waits, missing = asyncio.run(run_study(app, owner, pairs, options))
        notebook = owner.notebook()
        owner.delete_room()
    held = [
        [s.entry for s in notebook.sittings if s.tosser == a.name and s.entry] for a, _ in pairs
    ]
    return {
        "tossed": sum(valid(device.entry) for devices in pairs for device in devices),
        "stored": notebook.tosses,
        "tossers_exact": sum(
            entries == [device.entry for device in devices]
            for entries, devices in zip(held, pairs, strict=True)
        ),
        "acknowledged_but_missing": missing,
        "p95_ms": p95_ms(waits),
    }


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tossers", type=int, default=120)
    parser.add_argument("--tosses", type=int, default=2000, help="valid ones, from each")
    parser.add_argument("--batch", type=int, default=50, help="keys between two requests")
    parser.add_argument("--pause", type=float, default=2, help="seconds between two requests")
    parser.add_argument("--killed-at", type=float, nargs="*", default=KILLED_AT)
    parser.add_argument("--postgres", action="store_true", help="a throwaway one, not SQLite")
    parser.add_argument("--json", action="store_true")
    return parser.parse_args(arguments)


def main():
    options = parse()
    with ExitStack() as stack:
        if options.postgres:
            url = stack.enter_context(Postgres()).new_database()
        else:
            url = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/rooms.db"
        figures = measure(url, options)
    lines = (f"{name:26}{value!s:>8}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
