"""A hall votes on five rounds of Spot the fake, driven over Streamlit's own websocket.

    python -m benchmarks.votes --students 200

Each student taps within five seconds of seeing a question; one in five taps twice, and one in five
changes their mind. A vote is timed from the tap until the phone shows it. The counts are read from
the database after the app has been killed, and set against the students' own tally.
"""

import argparse
import asyncio
import json
import random
import secrets
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, closing

import psutil

from benchmarks.classroom import ARRIVAL_SECONDS, p95_ms
from benchmarks.websocket_client import visit
from fakecoin.classroom import Database, Instructor, votes
from fakecoin.classroom.room import Step
from tests.server import AppServer

QUESTIONS = 5
OPTIONS = 2
THINKING_SECONDS = 5
DISCUSSION_SECONDS = 5


class Hall:
    def __init__(self, instructor):
        self.instructor = instructor
        self.rng = random.Random(0)
        self.tally = defaultdict(Counter)
        self.vote_seconds, self.question_seconds = [], []

    async def vote(self, phone, poll, asked_at):
        await phone.first_of(f"vote-{poll}")
        self.question_seconds.append(time.monotonic() - asked_at)
        await asyncio.sleep(self.rng.uniform(0, THINKING_SECONDS))
        choices = self.rng.sample(range(OPTIONS), 2 if self.rng.random() < 0.2 else 1)
        for choice in choices:
            tapped_at = time.monotonic()
            for _ in range(2 if self.rng.random() < 0.2 else 1):
                label = await phone.choose(f"vote-{poll}", choice)
            await phone.alert(containing=f"is in: **{label}**")
            self.vote_seconds.append(time.monotonic() - tapped_at)
        self.tally[poll][choices[-1]] += 1

    async def showing(self, step, other_than=()):
        """The poll on the phones, once the projector has brought it to this step."""
        while True:
            poll = votes.count(self.instructor)
            if poll and poll.step is step and poll.id not in other_than:
                return poll.id
            await asyncio.sleep(0.05)

    async def run(self, url, students):
        code = self.instructor.code
        async with AsyncExitStack() as visits:

            async def arrive(delay):
                await asyncio.sleep(delay)
                store = {"student": secrets.token_urlsafe()}
                phone = await visits.enter_async_context(
                    visit(url, "classroom", store=store, room=code)
                )
                await phone.first_of("nickname")
                return phone

            delays = (ARRIVAL_SECONDS * number / students for number in range(students))
            phones = await asyncio.gather(*map(arrive, delays))
            store = {"rooms": json.dumps({code: self.instructor.secret})}
            store["voting"] = f"{code} {time.time():.0f}"
            projector = await visits.enter_async_context(visit(url, "lessons", store=store))
            for _ in range(QUESTIONS):
                poll = await self.showing(Step.VOTING, other_than=self.tally)
                now = time.monotonic()
                await asyncio.gather(*(self.vote(phone, poll, now) for phone in phones))
                for step in (Step.COUNTED, Step.ANSWERED):
                    await projector.click("next")
                    await self.showing(step)
                    await asyncio.sleep(DISCUSSION_SECONDS)
                await projector.click("next")


def measure(url, students):
    with closing(Database(url)) as database:
        hall = Hall(instructor := Instructor.open_room(database, 100))
        with AppServer(FAKECOIN_DATABASE_URL=url) as app:
            asyncio.run(hall.run(app.url, students))
            cpu_seconds = sum(psutil.Process(app.process.pid).cpu_times()[:2])
        held = {
            poll: Counter(dict(enumerate(votes.count(instructor, poll).counts)))
            for poll in hall.tally
        }
        instructor.delete_room()
    return {
        "counted": sum(counts.total() for counts in held.values()),
        "lost": sum((hall.tally[poll] - held[poll]).total() for poll in held),
        "extra": sum((held[poll] - hall.tally[poll]).total() for poll in held),
        "p95_ms": p95_ms(hall.vote_seconds),
        "question_p95_ms": p95_ms(hall.question_seconds),
        "app_cpu_seconds": round(cpu_seconds, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--database", help="a database URL; default: a temporary SQLite file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/rooms.db"
        print(json.dumps(measure(url, options.students)))


if __name__ == "__main__":
    main()
