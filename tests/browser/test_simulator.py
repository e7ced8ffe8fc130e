from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from fakecoin.flips import to_text
from fakecoin.simulate import PRESETS, Correlated
from tests.server import AppServer


def shown(source, seed=1):
    """The page shows the first of the 100 sequences that it draws."""
    return to_text(source.sample(200, 100, rng=seed)[0])


def expect_flips(page, flips):
    expect(page.locator(".still-tape")).to_have_attribute("aria-label", flips)


def test_presets_and_sliders_make_a_link_that_opens_the_same_flips(app, visit):
    page = visit(f"{app.url}/simulator?show=Habits&b2=0.3&drift=0.05")
    page.get_by_text("Changes tactics").click()
    expect_flips(page, shown(PRESETS["changes-tactics"].source))
    page.reload()
    expect_flips(page, shown(PRESETS["changes-tactics"].source))

    page.get_by_text("Streaky").click()
    expect_flips(page, shown(PRESETS["streaky"].source))
    page.get_by_role("slider", name="Chance of heads").press("ArrowRight")
    expect_flips(page, shown(Correlated(0.51, [0.3])))
    page.get_by_role("button", name="New flips").click()
    page.wait_for_url("**seed=**")
    link = dict(parse_qsl(urlsplit(page.url).query))
    flips = shown(Correlated(0.51, [0.3]), int(link.pop("seed")))
    assert link == {"show": "Habits", "p": "0.51", "b1": "0.3"}
    expect_flips(page, flips)

    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button").click()
    assert flips in download.value.path().read_text().splitlines()[1]
    page.get_by_role("button", name="Open in the game").click()
    expect(page.get_by_test_id("flip-pad")).to_have_attribute("data-flips", flips)


def test_a_damaged_link_and_an_impossible_setting_are_explained(app, visit):
    page = visit(f"{app.url}/simulator?lags=2&b1=-0.8&p=nan&length=9999999")
    expect(page.get_by_text("This link is damaged")).to_have_count(2)
    expect(page.get_by_text("tails after TT would need a chance below zero")).to_be_visible()
    page.get_by_role("button", name="Use the nearest possible").click()
    expect_flips(page, shown(Correlated(0.5, [-0.56, 0.12])))
    expect(page.locator(".race")).to_contain_text("Learned filter")
    page.get_by_role("button", name="Send to Compare").click()
    expect(page.get_by_text("Fixed habits (simulated)").first).to_be_visible()


SLOW_CONNECTION = """
window.WebSocket = class extends WebSocket {
  send(message) { setTimeout(() => super.send(message), 400); }
};
"""


def test_quick_presses_on_a_slider_leave_a_preset_for_good(app, visit):
    page = visit("about:blank")
    page.add_init_script(SLOW_CONNECTION)
    page.goto(f"{app.url}/simulator")
    page.get_by_text("Streaky").click()
    expect_flips(page, shown(PRESETS["streaky"].source))
    for _ in range(10):
        page.get_by_role("slider", name="Chance of heads").press("ArrowRight", delay=100)
    expect_flips(page, shown(Correlated(0.6, [0.3])))
    expect(page.get_by_role("slider", name="Chance of heads")).to_have_value("0.6")


def test_the_download_works_after_the_server_has_forgotten_the_page(visit):
    with AppServer() as app:
        page = visit(f"{app.url}/simulator?b1=0.2&show=Replication")
        idle = page.locator("[data-test-script-state=notRunning]")
        expect(page.get_by_text("Recompute the tables")).to_be_visible()
        expect(idle).to_be_attached()
        app.kill()
        with page.expect_websocket() as reconnection:
            app.start()
        reconnection.value.wait_for_event("framereceived", lambda frame: b"Download" in frame)
        expect(idle).to_be_attached()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert shown(Correlated(0.5, [0.2])) in download.value.path().read_text()


def test_going_back_to_a_damaged_link_mends_it_again(app, visit):
    page = visit(f"{app.url}/simulator?b1=0.2&seed={'9' * 5_000}")
    expect(page.get_by_text("This link is damaged")).to_be_visible()
    expect(page.locator(".race[aria-busy=false]")).to_be_visible()
    with page.expect_event("framenavigated", lambda frame: "seed" not in frame.url):
        page.go_back()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_test_id("stException")).to_have_count(0)
    expect_flips(page, shown(Correlated(0.5, [0.2])))


def test_copy_link_copies_the_settings_on_screen(app, visit):
    page = visit(f"{app.url}/simulator", permissions=["clipboard-read"])
    page.get_by_label("Seed", exact=True).fill("77")
    page.keyboard.press("Enter")
    page.wait_for_url("**seed=77*")
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
