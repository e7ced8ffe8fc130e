import pytest
from playwright.sync_api import expect

from tests.chromium import CHROMIUM, LAPTOP, chromium
from tests.server import AppServer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def app(browser, tmp_path_factory):
    database = tmp_path_factory.mktemp("app") / "rooms.db"
    with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{database}") as server:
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
