import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from fakecoin.detect.paper import PaperFilter
from fakecoin.flips import to_text
from fakecoin.simulate import Correlated
from fakecoin.wording import chance_text
from tests.browser.visitor import button, expect_flips, pad, second_tab
from tests.chromium import PHONE


def expect_step(page, step):
    expect(pad(page)).to_have_attribute("data-step", str(step))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_lecturer_steps_drags_plays_and_turns_resampling_off_on_one_screen(app, visit):
    page = visit(f"{app.url}/filter", viewport={"width": 1024, "height": 768})
    expect_step(page, 600)
    expect(button(page, "Resample")).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-part=cloud] .point")).to_have_count(1002)  # With coin and truth.
    assert "Who is flipping?" in downloaded_chart(page)
    for key, step, words in (("p", 0, "Predict."), ("w", 1, "Weigh. It is"), ("r", 2, "No need")):
        press(page, key)
        expect_step(page, step)
        expect(page.locator(".sentence")).to_contain_text(words)

    page.get_by_role("slider", name="Flip").click()  # Its middle is flip 100.
    expect_step(page, 299)
    page.get_by_role("radio", name="Off").click()
    expect(page.locator(".sentence")).to_contain_text("Resampling is off")
    expect_step(page, 299)
    expect(page).to_have_url(re.compile("resampling=Off"))

    press(page, "Space")
    page.wait_for_function("root => root.dataset.step > 310", arg=pad(page).element_handle())
    press(page, "Space", "s")
    expect_step(page, 0)


def downloaded_chart(page):
    with page.expect_download() as download:
        page.locator(".timeline").get_by_role("button", name="as SVG").click()
    return download.value.path().read_text()


def test_typed_flips_get_the_filters_posterior_and_outlive_a_refresh(app, visit):
    page = visit(f"{app.url}/filter?flips=Typed+here", **PHONE)
    expect_step(page, 0)
    for side in ("Heads", "Tails") * 5:
        button(page, side).tap()
    button(page, "Undo").tap()
    tab = second_tab(page)
    expect_flips(tab, "HTHTHTHTH")
    press(tab, "t")
    coin = chance_text(1 - PaperFilter(lags=2).judge("HT" * 5).p_faker)
    for one in (page, tab):
        expect_flips(one, "HT" * 5)
        expect(one.locator(".classes b").last).to_have_text(coin)
    press(tab, *"h" * 60)  # By now p is the most telling habit, but the axes stay put.
    expect_step(tab, 3 * 69 + 1)
    expect(tab.locator("[data-part=cloud] .xtitle")).to_contain_text("β₁")
    expect(tab.locator("[data-part=cloud] .ytitle")).to_contain_text("β₂")


def test_the_settings_go_into_the_game_and_its_flips_come_back(app, visit):
    page = visit(f"{app.url}/filter?particles=200&filter_lags=2&epsilon=0.035")
    button(page, "Play against a filter").click()
    expect(page.get_by_text("200 particles and 2 lags")).to_be_visible()
    page.go_back()
    expect_step(page, 600)
    expect(page).to_have_url(re.compile("particles=200"))
    page.go_forward()
    button(page, "Inside the filter").click()
    press(page, *"hthth")
    expect(pad(page)).to_have_attribute("data-scored", "5")
    page.reload()
    expect(button(page, "Practice filter")).to_be_visible()
    page.get_by_role("link", name="Step through it").click()
    expect_step(page, 15)
    expect_flips(page, "HTHTH")
    wanted = {"particles": ["200"], "filter_lags": ["2"], "epsilon": ["0.035"]}
    assert wanted.items() <= parse_qs(urlsplit(page.url).query).items()


def test_the_simulators_own_sequence_opens_here(app, visit):
    page = visit(f"{app.url}/simulator?b1=0.45&seed=7&length=50")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Watch the filter").click()
    page = opened.value
    expect_step(page, 150)
    expect_flips(page, to_text(Correlated(covariances=[0.45]).sample(50, 100, rng=7)[0]))
