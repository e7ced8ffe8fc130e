from playwright.sync_api import expect

from fakecoin.files import File, read_study
from fakecoin.flips import to_text


def test_a_recording_survives_a_refresh_and_a_change_of_coin(app, visit):
    page = visit(f"{app.url}/record")
    pad = page.get_by_test_id("flip-pad")
    page.get_by_role("button", name="Start recording").click()
    expect(page.get_by_text("Give the tosser's name.")).to_be_visible()
    page.get_by_label("Tosser").fill("*Tosser A*")
    page.get_by_label("Coin").fill("1 euro")
    page.get_by_role("combobox", name="Heads key").fill("J")
    page.get_by_role("option", name="J", exact=True).click()
    page.get_by_role("button", name="Start recording").click()

    expect(pad).to_have_attribute("data-flips", "")
    page.keyboard.type("jt" * 50 + "xjj")
    page.keyboard.press("Backspace")
    page.reload()
    expect(pad).to_have_attribute("data-flips", "HT" * 50 + "XH")
    expect(page.get_by_text("101 tosses in 2 trials")).to_be_visible()

    page.get_by_role("button", name="Another tosser or coin").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Coin").fill("Quarter")
    dialog.get_by_role("radio", name="Tails").click()
    dialog.get_by_role("button", name="Start recording").click()
    expect(pad).to_have_attribute("data-flips", "")
    expect(pad).to_contain_text("Trial 3: 0 of 100")
    page.keyboard.type("ttj")
    page.reload()
    expect(page.get_by_text("104 tosses in 3 trials")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the file").click()
    trials = read_study([File("tosses.csv", download.value.path().read_bytes())]).study.trials
    assert [
        (t.tosser, t.number, t.coin, to_text(t.starts)[0], to_text(t.landings)) for t in trials
    ] == [
        ("*Tosser A*", "1", "1 euro", "H", "HT" * 50),
        ("*Tosser A*", "2", "1 euro", "T", "H"),
        ("*Tosser A*", "3", "Quarter", "T", "TTH"),
    ]

    page.get_by_role("button", name="Analyse now").click()
    expect(page.get_by_text("Your recorded tosses")).to_be_visible()

    page.goto(f"{app.url}/record")
    page.get_by_role("button", name="Erase").click()
    page.get_by_role("button", name="Erase everything").click()
    expect(page.get_by_text("How to toss")).to_be_visible()
    page.wait_for_function("!JSON.stringify(localStorage).includes('HTHT')")
