"""What a visitor does: touches at places on the screen, and the ways to each pad."""

import csv
import json

from playwright.sync_api import expect

MAIN_RESULTS = {
    "Play": "Your move",
    "Compare": "beats every other method",
    "Simulator": "Changes side",
    "Filter": "A simulated faker switches",
    "Lessons": "Round 1 of",
    "Classroom": "Open a room",
    "Toss study": "landed same side up",
    "Record": "Start recording",
    "Collect": "Open a study room",
    "Audit": "tosses in",
}
"""Words of what each page opens on."""


def pad(page):
    return page.get_by_test_id("flip-pad")


def button(page, name):
    return page.get_by_role("button", name=name).first


def expect_flips(page, flips):
    expect(pad(page)).to_have_attribute("data-flips", flips)


def expect_connection(page, *, connected=True):
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(int(connected))


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def place_of(page, name):
    """The middle of one of the pad's buttons, where a finger would go."""
    box = button(pad(page), name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, *moments):
    """Each moment is where the fingers are that are down, as `{finger: (x, y)}`. Then all lift."""
    screen, before = page.context.new_cdp_session(page), {}

    def send(kind, fingers):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    for fingers in (*moments, {}):
        if lifted := {finger: at for finger, at in before.items() if finger not in fingers}:
            send("touchEnd", lifted)
        else:
            send("touchMove" if fingers.keys() == before.keys() else "touchStart", fingers)
        before = fingers
    screen.detach()


def scroll_from(page, place):
    """Drag the page up from this place and back, so that it ends where it was."""
    x, y = place
    touch(page, *({0: (x, y - way)} for way in (0, 20, 40, 60, 40, 20, 0, -20, -40, -40)))
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop === 0")


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def downloaded_rows(page, name):
    return list(csv.DictReader(downloaded(page, name).splitlines()))


def recorded_keys(page):
    return "".join(row["sequence"] for row in downloaded_rows(page, "Download the file")).upper()


def storage(url, texts):
    """For `visit(url, **storage(url, {name: text}))`: a browser that already holds these."""
    items = [{"name": f"fakecoin.{name}", "value": text} for name, text in texts.items()]
    return {"storage_state": {"origins": [{"origin": url, "localStorage": items}]}}


def start_recording(page):
    page.get_by_label("Tosser").fill("Tosser A")
    button(page, "Start recording").click()
    expect_flips(page, "")
    return page


def join(page, nickname="Student 1"):
    page.get_by_label("Nickname").fill(nickname)
    button(page, "Join").click()
    expect_flips(page, "")
    return page


def join_study(page, name="Tosser A", coin="", side="Heads"):
    page.get_by_label("Your name").fill(name)
    button(page, "Join").click()
    return pick_up_coin(page, coin, side)


def pick_up_coin(page, coin="", side="Heads"):
    page.get_by_role("textbox", name="Coin").fill(coin)
    page.get_by_role("radio", name=side).click()
    button(page, "Start recording").click()
    expect_flips(page, "")
    expect(page.get_by_role("dialog")).to_have_count(0)
    return page


def projector(visit, url, instructor):
    keys = storage(url, {"rooms": json.dumps({instructor.code: instructor.secret})})
    return visit(f"{url}/classroom?teach={instructor.code}", reduced_motion="reduce", **keys)
