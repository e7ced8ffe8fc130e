"""Keys, taps, scrolls, refreshes, second tabs, cuts and restarts, in a seeded mix on each pad.

Set FAKECOIN_SEED for another mix.
"""

import os
import random
from contextlib import closing

import pytest
from playwright.sync_api import expect

from fakecoin.classroom import Brief, Database, Instructor, Owner
from tests.browser.visitor import (
    button,
    downloaded,
    downloaded_rows,
    expect_connection,
    expect_flips,
    join,
    join_study,
    pad,
    place_of,
    projector,
    recorded_keys,
    scroll_from,
    second_tab,
    start_recording,
    touch,
)
from tests.chromium import PHONE
from tests.line import Line
from tests.server import AppServer

BUTTONS = {"H": "Heads", "T": "Tails", "X": "Failed toss", "undo": "Undo"}


class RoughUser:
    """Finds the buttons once, and from then on taps the same places whatever is there."""

    def __init__(self, page, line, sides):
        self.page, self.line, self.sides = page, line, sides
        self.random = random.Random(f"{os.environ.get('FAKECOIN_SEED')} {sides} {page.title()}")
        self.places = {name: place_of(page, BUTTONS[name]) for name in (*sides, "undo")}
        self.entered = ""

    def use(self, app):
        troubles = [self.scroll, self.refresh, self.second_tab, self.cut, lambda: self.restart(app)]
        for trouble in self.random.sample(troubles, len(troubles)):
            self.enter(self.page)
            trouble()
            expect_flips(self.page, self.entered)
        self.enter(self.page)
        return self.entered

    def enter(self, page):
        for _ in range(self.random.randint(3, 7)):
            undoes = self.entered and self.random.random() < 0.15
            name = "undo" if undoes else self.random.choice(self.sides)
            if self.random.random() < 0.5:
                touch(page, {0: self.places[name]})
            else:
                page.keyboard.press("Backspace" if undoes else name.lower())
            self.entered = self.entered[:-1] if undoes else self.entered + name

    def scroll(self):
        for name in self.random.sample(sorted(self.places), 2):
            scroll_from(self.page, self.places[name])

    def refresh(self):
        self.page.reload()

    def second_tab(self):
        tab = second_tab(self.page)
        expect_flips(tab, self.entered)
        self.enter(tab)
        tab.close()

    def cut(self):
        with self.line.cut():
            self.enter(self.page)
            expect_connection(self.page, connected=False)
            self.enter(self.page)
        expect_connection(self.page)

    def restart(self, app):
        app.kill()
        self.enter(self.page)
        app.start()
        self.enter(self.page)
        expect_connection(self.page)


@pytest.fixture(scope="module")
def rough(browser, tmp_path_factory):
    """An app of its own, to be killed; the line to it; and its database."""
    url = f"sqlite:///{tmp_path_factory.mktemp('rough') / 'rooms.db'}"
    with (
        AppServer(FAKECOIN_DATABASE_URL=url) as app,
        Line(app) as line,
        closing(Database(url)) as database,
    ):
        yield app, line, database


def test_the_game_holds_exactly_what_was_entered(rough, visit):
    app, line, _ = rough
    page = visit(line.url, **PHONE)
    expect(page.get_by_text("Survive 100 flips")).to_be_visible()
    entered = RoughUser(page, line, "HT").use(app)
    assert downloaded(page, "Download") == f"{entered}\n"
    expect(pad(page)).to_have_attribute("data-scored", str(len(entered)))


def test_a_recording_holds_exactly_what_was_entered(rough, visit):
    app, line, _ = rough
    page = start_recording(visit(f"{line.url}/record", **PHONE))
    entered = RoughUser(page, line, "HTX").use(app)
    assert recorded_keys(page) == entered


def test_a_study_room_holds_exactly_what_was_entered(rough, visit):
    app, line, database = rough
    owner = Owner.open_study(database, Brief("Spring study", tossers=1, target=100))
    page = join_study(visit(f"{line.url}/collect?room={owner.code}", **PHONE))
    entered = RoughUser(page, line, "HTX").use(app)
    expect(pad(page).get_by_text("Saved")).to_be_visible()
    assert [sitting.entry for sitting in owner.notebook().sittings] == [entered]


def test_a_room_holds_exactly_what_was_entered(rough, visit):
    app, line, database = rough
    instructor = Instructor.open_room(database, 100, everyone_fakes=True)
    page = join(visit(f"{line.url}/classroom?room={instructor.code}", **PHONE))
    entered = RoughUser(page, line, "HT").use(app)
    expect(pad(page).get_by_text("Saved")).to_be_visible()
    assert instructor.look()[1][0].flips == entered

    teacher = projector(visit, app.url, instructor)
    button(teacher, "Manage").click()
    assert [row["flips"] for row in downloaded_rows(teacher, "Download as CSV")] == [entered]
