"""What counts as a key or a press."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import (
    button,
    expect_flips,
    pad,
    place_of,
    scroll_from,
    start_recording,
    touch,
)
from tests.chromium import PHONE

CONTROLS = """pad => [...pad.querySelectorAll(".sides button, .tools button")].map(button => {
  const { x, y, width, height } = button.getBoundingClientRect();
  return [x, y, width, height].map(Math.round);
})"""


def press_on_layout(page, label, place):
    """A key with this label, in the place that has this name on a US keyboard."""
    keyboard = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, "key": label, "code": place})


def test_a_scroll_is_no_flip_and_thumbs_that_overlap_count_in_the_order_they_land(app, visit):
    page = visit(app.url, **PHONE)
    expect(page.get_by_text("Survive 100 flips")).to_be_visible()
    heads, tails = place_of(page, "Heads"), place_of(page, "Tails")
    touch(page, {0: heads}, {0: heads, 1: tails}, {1: tails})
    touch(page, {0: tails}, {0: tails, 1: heads}, {0: tails})
    scroll_from(page, heads)
    touch(page, {0: heads}, {0: (heads[0] + 4, heads[1] + 4)})
    expect_flips(page, "HTTHH")


def test_other_alphabets_and_the_number_pad_work_on_pads_and_in_lessons(app, visit):
    page = visit(app.url)
    expect_flips(page, "")
    russian_h, greek_t, french_1 = "\N{CYRILLIC SMALL LETTER ER}", "τ", "&"
    for label, place in [
        *((russian_h, "KeyH"), (greek_t, "KeyT"), (french_1, "Digit1"), ("Insert", "Numpad0")),
        *(("d", "KeyH"), ("h", "KeyJ")),  # Dvorak
    ]:
        press_on_layout(page, label, place)
    expect_flips(page, "HTHTH")

    page.goto(f"{app.url}/lessons?lesson=Evening+out")
    expect(button(page, "About 80")).to_be_visible()
    press_on_layout(page, "3", "Numpad3")
    expect(button(page, "Next lesson")).to_be_visible()
    press_on_layout(page, "\N{CYRILLIC SMALL LETTER TE}", "KeyN")
    page.wait_for_url("**lesson=Real+tosses")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_no_control_moves_for_a_slow_server_or_the_end_of_a_round(line, visit, screen):
    page = visit(line.url, reduced_motion="reduce", **screen)
    expect(page.get_by_text("Survive 100 flips")).to_be_visible()
    controls, heads = pad(page).evaluate(CONTROLS), place_of(page, "Heads")
    press = page.touchscreen.tap if screen else page.mouse.click
    button(page, "50").click()
    button(page, "Longest-run rule").click()
    expect(page.get_by_text("Survive 100 flips")).to_be_hidden()
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    with line.stalled():
        page.keyboard.type("ht" * 24 + "t")
        expect(page.get_by_text("Waiting for the server")).to_be_visible()
        assert pad(page).evaluate(CONTROLS) == controls
        press(*heads)
    expect(page.get_by_test_id("result")).to_be_visible()
    assert pad(page).evaluate(CONTROLS) == controls
    press(*heads)
    expect_flips(page, "HT" * 24 + "TH")
    press(*place_of(page, "Undo"))
    expect_flips(page, "HT" * 24 + "T")


def test_a_dialog_has_the_keyboard_from_the_click_that_asks_for_it(line, visit):
    page = start_recording(visit(f"{line.url}/record"))
    page.keyboard.type("hth")
    with line.stalled():
        button(page, "Another tosser or coin").click()
        page.keyboard.type("th")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Tosser")).to_be_visible()
    page.keyboard.press("Backspace")
    page.keyboard.type("the thrower")
    expect(dialog.get_by_label("Tosser")).to_have_value("the thrower")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    page.keyboard.type("t")
    expect_flips(page, "HTHT")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same site", "another site"])
def test_keys_reach_the_app_in_a_frame(app, framed, host):
    page, frame = framed(app.url.replace("127.0.0.1", host), f"{app.url}/")
    expect_flips(frame, "")
    page.keyboard.type("htt")
    expect_flips(frame, "HTT")
