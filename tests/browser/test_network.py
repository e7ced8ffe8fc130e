"""What goes over the network: its size, its compression, and what a shared link shows."""

import asyncio
import gzip
import http.client
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html.parser import HTMLParser
from unittest import mock

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from fakecoin.classroom import Stage
from fakecoin.game.replay import to_code
from fakecoin.game.round import Game
from fakecoin.ui import patches
from fakecoin.ui.front_end import FrontEnd
from fakecoin.ui.sitemap import PAGES
from tests.browser.visitor import MAIN_RESULTS, button, join, pad, start_recording
from tests.chromium import PHONE

PHONE_BYTES = 1_200_000
CHART_BYTES = 2_000_000
OPENING_BYTES = 850_000
"""A little less than the game takes to open. A page with charts may add CHART_BYTES to it."""
ANDROID = PHONE | {"user_agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0 Mobile Safari"}


def get(app, address, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", app.port)) as connection:
        connection.request("GET", address, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def preview(app, address, **headers):
    """The page as a messenger reads it, without running anything: its Open Graph tags."""
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda _, attributes: tags.append(dict(attributes))
    parser.feed(get(app, address, **headers)[1].decode())
    return {tag["property"]: tag["content"] for tag in tags if "property" in tag}


def expect_finished(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.evaluate("document.fonts.ready")


def watched(visit, url, **options):
    """A new visitor's page, and the addresses that it asks for."""
    page, requested = visit("about:blank", **options), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)
    return page, requested


@pytest.mark.parametrize("name", PAGES)
def test_a_link_has_its_pages_title_before_any_script_runs(app, name):
    _, page = get(app, f"/{PAGES[name].address}")
    assert re.findall("<title>(.*?)</title>", page.decode()) == [f"{name} · fakecoin"]
    assert preview(app, f"/{PAGES[name].address}")["og:title"] == PAGES[name].question


def test_a_preview_describes_a_replay_or_a_room_and_has_a_picture(app):
    replay = preview(app, f"/?game={to_code(Game('HT' * 25, 50, 'paper'))}")
    assert "50 flips did against the paper's filter" in replay["og:description"]
    assert "fool the learned filter" in preview(app, f"/?game={to_code(Game())}")["og:description"]
    assert "Join the class" in preview(app, "/classroom?room=NOROOM")["og:description"]
    assert preview(app, "/?game=%22%3E%3Cb%3E") == preview(app, "/")
    assert get(app, replay["og:image"].removeprefix(app.url))[1].startswith(b"\x89PNG")


@pytest.mark.parametrize("host", ['a"><meta property="og:title" content="b', "[", "a:port"])
def test_a_host_header_adds_nothing_to_a_preview(app, host):
    tags = preview(app, "/", Host=host)
    assert tags["og:title"] == "Can you fake a coin?"
    assert tags["og:image"].endswith("/preview.png")


def test_a_script_comes_compressed_only_to_those_who_ask(app):
    address, path = next(one for one in patches.front_end_files().items() if "/index." in one[0])
    plain, content = get(app, f"/{address}")
    packed, compressed = get(app, f"/{address}", **{"Accept-Encoding": "gzip, deflate"})
    assert gzip.decompress(compressed) == content == path.read_bytes()
    assert (plain.headers["Content-Encoding"], packed.headers["Content-Encoding"]) == (None, "gzip")
    assert packed.headers["Vary"] == "Accept-Encoding"
    for header in ("Content-Type", "Cache-Control"):
        assert packed.headers[header] == plain.headers[header]


def test_a_class_that_arrives_together_costs_one_compression():
    front_end, send = FrontEnd(mock.AsyncMock(), "/"), mock.AsyncMock()
    scope = {"type": "http", "method": "GET", "headers": [(b"accept-encoding", b"gzip")]}
    scope["path"] = f"/{next(iter(patches.front_end_files()))}"

    async def arrive():
        await asyncio.gather(*(front_end(scope, None, send) for _ in range(200)))
        await front_end(scope, None, send)

    # In a thread, since Playwright may hold this one's event loop.
    with mock.patch("gzip.compress", return_value=b"") as compress, ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, arrive()).result()
    assert (compress.call_count, send.call_count) == (1, 2 * 201)


def test_a_whole_round_of_the_game_fits_its_budget(visit, line):
    page = visit(line.url, **ANDROID)
    for flips in range(2, 101, 2):
        expect(pad(page)).to_have_attribute("data-scored", str(flips - 2))
        page.keyboard.type("ht")
    expect(page.get_by_test_id("result")).to_be_visible()
    expect_finished(page)
    assert 500_000 < line.downloaded <= PHONE_BYTES


def test_a_student_fits_the_budget_from_code_to_result_without_plotly(visit, line, instructor):
    page, requested = watched(visit, f"{line.url}/classroom", **ANDROID)
    page.get_by_label("Room code").fill(instructor.code)
    button(page, "Find the room").click()
    join(page).keyboard.type("ht" * 10)
    expect(page.get_by_text("All 20 are in")).to_be_visible()
    instructor.go_to(Stage.TRUTH)
    expect(button(page, "Replay your flips")).to_be_visible()
    expect_finished(page)
    assert line.downloaded <= PHONE_BYTES
    assert not any("Plotly" in url for url in requested)


def test_no_message_counts_on_the_browser_having_kept_an_earlier_one(app, visit):
    page, frames = visit("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda one: frames.append(one)))
    page.goto(f"{app.url}/record")
    start_recording(page)
    assert max(map(len, frames)) > 10_000  # Streamlit would keep a message of this size.
    assert not any(ForwardMsg.FromString(frame).metadata.cacheable for frame in frames)


def test_a_phone_fetches_no_plotly_for_a_lesson_without_a_chart(app, visit):
    page, requested = watched(visit, f"{app.url}/lessons", **ANDROID)
    expect(page.get_by_text(MAIN_RESULTS["Lessons"])).to_be_visible()
    expect_finished(page)
    assert not any("Plotly" in url for url in requested)


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if page.opens_on_a_chart])
def test_a_page_gives_its_result_before_plotly_arrives_and_fits_its_budget(visit, line, name):
    page, held = visit("about:blank"), []
    page.route("**/PlotlyChart.*", lambda route: held.append(route))
    page.goto(f"{line.url}/{PAGES[name].address}", wait_until="commit")
    expect(page.get_by_text(MAIN_RESULTS[name]).first).to_be_in_viewport()
    (plotly,) = held
    plotly.continue_()
    expect(page.locator(".main-svg").first).to_be_attached()
    expect_finished(page)
    assert PHONE_BYTES < line.downloaded <= OPENING_BYTES + CHART_BYTES
