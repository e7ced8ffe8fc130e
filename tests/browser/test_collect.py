"""A study room, from an empty start to its analysis, and when its tossers come and go."""

import json
import re
from collections import Counter
from contextlib import closing

import pytest
from playwright.sync_api import expect

from fakecoin.classroom import Brief, Database, Owner, Stage
from tests.browser.test_network import ANDROID, PHONE_BYTES
from tests.browser.visitor import (
    button,
    downloaded,
    downloaded_rows,
    expect_connection,
    expect_flips,
    join_study,
    pad,
    pick_up_coin,
    place_of,
    storage,
    touch,
)
from tests.chromium import PHONE

AGE_THE_SITTINGS = """for (const [name, text] of Object.entries(localStorage)) {
  localStorage[name] = text.replace(/"began": "..../, '"began": "2020');
}"""
LOSE_THE_ENTRIES = """for (const name of Object.keys(localStorage)) {
  if (name.startsWith("fakecoin.entry.")) localStorage.removeItem(name);
}"""


@pytest.fixture
def owner(database_url):
    with closing(Database(database_url)) as database:
        yield Owner.open_study(database, Brief("Spring study", tossers=2, target=100))


def toss(page, keys):
    page.keyboard.type(keys)
    expect(pad(page).get_by_text("Saved")).to_be_visible()


def same_sides(start, keys):
    """Counted here, with none of the product's code."""
    sides = start + keys.replace("x", "")
    return sum(map(str.__eq__, sides, sides[1:]))


def test_a_study_from_an_empty_start_equals_a_count_made_separately(app, visit):
    researcher = visit(f"{app.url}/record")
    researcher.get_by_role("link", name="Join a study, or run one").click()
    expect(researcher.get_by_placeholder("2,100")).to_be_visible()
    researcher.get_by_label("Title").fill("*Spring* <b>study</b>")
    researcher.get_by_label("Target for each").fill("120")
    button(researcher, "Open a study room").click()
    expect(researcher.get_by_role("heading", name="*Spring* <b>study</b>")).to_be_visible()
    code = researcher.url[-6:]
    expect(button(researcher, "Copy the invitation link")).to_be_visible()
    expect(button(researcher, "Copy the secret link")).to_be_hidden()
    button(researcher, "Save the key").click()
    assert f"teach={code}#key=" in downloaded(researcher, "Download the room's key")
    researcher.keyboard.press("Escape")
    tossed = [
        ("Tosser A", "1 euro", "h", "hhtxthtt" * 15),
        ("Tosser A", "Quarter", "t", "tthxh"),
        ("Tosser A", "Quarter", "h", "hhhthhhhtt"),
        ("Tosser B", "2p", "t", "hthhtx" * 4),
    ]

    phone = visit(f"{app.url}/classroom", **PHONE)
    phone.get_by_label("Room code").fill(code.lower())
    button(phone, "Find the room").click()
    toss(join_study(phone, "Tosser A", "1 euro"), tossed[0][3])
    button(phone, "Another coin").click()
    pick_up_coin(phone, "Quarter", "Tails")
    expect(pad(phone)).to_contain_text("Trial 3: 0 of 100")
    button(phone, "Your personal link").click()
    link = downloaded(phone, "Save it as a file").strip()

    laptop = visit(link)
    expect(laptop.get_by_text("105 of 120 tosses")).to_be_visible()
    assert "#" not in laptop.url
    pick_up_coin(laptop, "Quarter")
    laptop.keyboard.type(tossed[2][3][:5])
    toss(phone, tossed[1][3])
    toss(laptop, tossed[2][3][5:])
    expect(laptop.get_by_text("119 of 120 tosses")).to_be_visible()
    other = join_study(visit(f"{app.url}/collect?room={code}", **PHONE), "Tosser B", "2p", "Tails")
    toss(other, tossed[3][3])
    assert not re.search("%|same.side|Tosser A", other.locator("body").inner_text())

    expect(researcher.get_by_role("heading", name="139 of 2,400 tosses")).to_be_visible()
    expect(researcher.get_by_role("row", name="Tosser A")).to_contain_text(re.compile("119162"))
    kept, wanted = Counter(), Counter()
    for row in downloaded_rows(researcher, "Download the tosses"):
        kept[row["person"], row["coin"]] += same_sides(row["start"], row["sequence"])
        kept[row["person"]] = kept.get(row["person"], "") + row["sequence"]
    for name, coin, start, keys in tossed:
        wanted[name, coin] += same_sides(start, keys)
        wanted[name] = wanted.get(name, "") + keys
    assert dict(kept) == dict(wanted)

    button(researcher, "Open in Toss study").click()
    same = sum(same_sides(start, keys) for *_, start, keys in tossed)
    expect(researcher.get_by_text(f"{same} of 139 tosses").first).to_be_visible()
    other.goto(researcher.url)
    expect(other.get_by_text("does not hold that room's key")).to_be_visible()
    researcher.go_back()
    button(researcher, "Audit the tosses").click()
    expect(researcher.get_by_text("139 tosses in 5 trials").first).to_be_visible()


def test_tosses_left_on_a_device_arrive_on_a_later_day_or_after_a_reopening(line, visit, owner):
    address = f"{line.url}/collect?room={owner.code}"
    phone = join_study(visit(address, **ANDROID))
    heads = place_of(phone, "Heads")
    toss(phone, "tt")
    assert line.downloaded <= PHONE_BYTES
    with line.cut():
        expect_connection(phone, connected=False)
        touch(phone, {0: heads})
        expect_flips(phone, "TTH")
        expect(phone.get_by_text("No connection")).to_be_in_viewport(ratio=1)
        assert phone.get_by_text("No connection").bounding_box()["y"] > heads[1]
        phone.evaluate(AGE_THE_SITTINGS)
        phone.goto("about:blank")
    phone.goto(f"{line.url}/record")
    phone.get_by_role("link", name="Carry on there").click()
    expect(phone.get_by_text("Welcome back")).to_be_visible()
    assert [sitting.entry for sitting in owner.notebook().sittings] == ["TTH"]

    toss(pick_up_coin(phone), "h")
    phone.evaluate(LOSE_THE_ENTRIES)
    owner.go_to(Stage.CLOSED)
    with line.stalled():
        phone.keyboard.type("ht")
    expect(phone.get_by_text("2 tosses did not reach the study")).to_be_visible()
    owner.go_to(Stage.OPEN)
    phone.reload()
    expect_flips(phone, "HHT")
    assert [sitting.entry for sitting in owner.notebook().sittings] == ["TTH", "HHT"]


def test_the_owner_replaces_a_link_removes_a_tosser_and_deletes_the_room(app, visit, owner):
    address = f"{app.url}/collect?room={owner.code}"
    phone = join_study(visit(address, **PHONE))
    toss(phone, "hht")
    keys = storage(app.url, {"rooms": json.dumps({owner.code: owner.secret})})
    researcher = visit(f"{app.url}/collect", permissions=["clipboard-read"], **keys)
    button(researcher, "Spring study").click()

    def manage(action):
        button(researcher, "Manage").click()
        researcher.get_by_role("combobox").click()
        researcher.get_by_role("option", name="Tosser A").click()
        button(researcher, action).click()

    manage("Make a new personal link")
    button(researcher, "Copy the new link").click()
    link = researcher.evaluate("navigator.clipboard.readText()")
    shared = visit(link[:-3])
    expect(shared.get_by_text("That personal link is incomplete")).to_be_visible()
    toss(join_study(shared, "Tosser B"), "tttt")
    shared.goto(link)
    expect(shared.get_by_text("3 of 100 tosses")).to_be_visible()
    button(shared, "Your personal link").click()
    shared.get_by_text("Sharing this device?").click()
    button(shared, "Forget me").click()
    expect(shared.get_by_label("Your name")).to_be_visible()

    researcher.keyboard.press("Escape")
    manage("Remove")
    button(researcher, "Remove them for good").click()
    expect(researcher.get_by_role("heading", name="4 of 200 tosses")).to_be_visible()
    phone.keyboard.type("h")
    expect(phone.get_by_text("The owner has removed you")).to_be_visible()
    assert downloaded_rows(phone, "Download the 4 tosses")[0]["sequence"] == "hhth"

    button(researcher, "Manage").click()
    button(researcher, "Delete the room").click()
    button(researcher, "Delete it for good").click()
    expect(button(researcher, "Open a study room")).to_be_visible()
    phone.goto(f"{app.url}/collect")
    expect(phone.get_by_text("has been deleted")).to_be_visible()
