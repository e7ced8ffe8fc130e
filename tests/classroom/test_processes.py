"""Real app processes, driven over their websockets."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.classroom import Typist, take_seat
from benchmarks.websocket_client import visit
from fakecoin.classroom import Database, Instructor
from tests.server import AppServer


def run(coroutine):
    """In a thread of its own: after a browser test, Playwright's event loop occupies this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def enter(app, code, typist, count):
    """Sit down, send the first flips, and return what the pad was told the server held before."""
    async with visit(app.url, "classroom", store=typist.store, room=code) as visitor:
        pad = await take_seat(visitor, typist)
        assert (await visitor.ask_pad(flips=typist.flips[:count]))["saved"] == count
    return pad["known"]


def test_killing_the_server_in_mid_round_loses_no_acknowledged_flip(tmp_path):
    url = f"sqlite:///{tmp_path / 'rooms.db'}"
    typists = [Typist(f"Student {n}", ("HHTHT" + "T" * n) * 50) for n in range(4)]
    with closing(Database(url)) as database:
        instructor = Instructor.open_room(database, 500)

    async def type_until_killed(app, typist):
        async with visit(app.url, "classroom", store=typist.store, room=instructor.code) as visitor:
            await take_seat(visitor, typist)
            while True:
                reply = await visitor.ask_pad(flips=typist.flips[: typist.acknowledged + 1])
                typist.acknowledged = reply["saved"]
                if min(each.acknowledged for each in typists) == 5:
                    app.kill()

    async def play(app):
        rounds = (type_until_killed(app, typist) for typist in typists)
        await asyncio.gather(*rounds, return_exceptions=True)

    with AppServer(FAKECOIN_DATABASE_URL=url) as app:
        run(play(app))
    with closing(database):
        for typist, entry in zip(typists, instructor.look()[1], strict=True):
            assert len(entry.flips) >= typist.acknowledged >= 5
            assert typist.flips.startswith(entry.flips)


def test_two_processes_on_one_postgres_serve_the_same_room(postgres):
    url = postgres.new_database()
    first, second = Typist("Student 1", "HHTHTTHTTT"), Typist("Student 2", "TTTHHTHTHH")

    async def play(one, two, code):
        await asyncio.gather(enter(one, code, first, 4), enter(two, code, second, 6))
        one.kill()
        assert await enter(two, code, first, 10) == "HHTH"

    with (
        closing(Database(url)) as database,
        AppServer(FAKECOIN_DATABASE_URL=url) as one,
        AppServer(FAKECOIN_DATABASE_URL=url) as two,
    ):
        instructor = Instructor.open_room(database, 20)
        run(play(one, two, instructor.code))
        assert [entry.flips for entry in instructor.look()[1]] == ["HHTHTTHTTT", "TTTHHT"]


def test_a_stale_tab_that_reconnects_overwrites_nothing(tmp_path):
    url = f"sqlite:///{tmp_path / 'rooms.db'}"
    typist = Typist("Student 1", "HTHTTTT")

    async def use_two_tabs(app, code):
        async with visit(app.url, "classroom", store=typist.store, room=code) as stale:
            await take_seat(stale, typist)
            await stale.ask_pad(flips="HTH")
        await enter(app, code, typist, 7)
        async with visit(
            app.url, "classroom", store=typist.store, resuming=stale, room=code
        ) as woken:
            await woken.redraw()

    with closing(Database(url)) as database, AppServer(FAKECOIN_DATABASE_URL=url) as app:
        instructor = Instructor.open_room(database, 20)
        run(use_two_tabs(app, instructor.code))
        assert instructor.look()[1][0].flips == "HTHTTTT"


def test_without_a_database_the_game_plays_and_the_classroom_says_why_and_recovers(tmp_path):
    folder = tmp_path / "data"
    folder.write_text("A file stands where the folder should be.")
    url = f"sqlite:///{folder / 'rooms.db'}"

    async def look_around(app):
        async with visit(app.url) as player:
            assert await player.data("view-game")
        async with visit(app.url, "classroom", room="BCDFGH") as student:
            assert "database cannot be created or opened" in await student.alert()
            folder.unlink()
            await student.first_of("find-room")
            assert "No room has the code" in await student.alert()

    with AppServer(FAKECOIN_DATABASE_URL=url) as app:
        run(look_around(app))
