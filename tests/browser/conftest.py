from contextlib import closing

import pytest
from playwright.sync_api import expect

from fakecoin.classroom import Database, Instructor
from tests.chromium import CHROMIUM, LAPTOP, chromium
from tests.line import Line
from tests.server import AppServer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def database_url(tmp_path_factory):
    return f"sqlite:///{tmp_path_factory.mktemp('app') / 'rooms.db'}"


@pytest.fixture(scope="session")
def app(browser, database_url):
    with AppServer(FAKECOIN_DATABASE_URL=database_url) as server:
        yield server


@pytest.fixture
def visit(browser):
    """`visit(url, **PHONE)` opens the address as a new visitor."""
    visitors = []

    def open_page(url, **options):
        visitors.append(browser.new_context(**LAPTOP | options))
        page = visitors[-1].new_page()
        page.goto(url)
        return page

    yield open_page
    for visitor in visitors:
        visitor.close()


@pytest.fixture
def line(app):
    with Line(app) as opened:
        yield opened


@pytest.fixture
def framed(visit):
    """`framed(site, address)` gives a page of that site, and its frame that shows the address."""

    def open_in_frame(site, address, fragment=""):
        page = visit("about:blank")
        # Any document of the site will do as the host.
        page.goto(f"{site}/_stcore/health{fragment}")
        page.set_content(f'<iframe src="{address}" style="width: 99vw; height: 97vh"></iframe>')
        return page, page.frame_locator("iframe")

    return open_in_frame


@pytest.fixture
def instructor(database_url):
    """Of a new room on the app, in which everyone fakes 20 flips."""
    with closing(Database(database_url)) as database:
        yield Instructor.open_room(database, 20, everyone_fakes=True)
