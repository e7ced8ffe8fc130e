"""Every page, hand-off and download reads the store as it is now."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.visitor import (
    button,
    downloaded_rows,
    expect_connection,
    expect_flips,
    recorded_keys,
    second_tab,
    start_recording,
    storage,
)

TESTS = Path(__file__).parents[1]
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError"); } });
}"""
COUNT_FILES = """new Promise((resolve) => {
  indexedDB.open("fakecoin").onsuccess = ({ target }) => {
    const count = target.result.transaction("files").objectStore("files").count();
    count.onsuccess = () => resolve(count.result);
  };
})"""
NOTE_PERSIST = "navigator.storage.persist = async () => (window.askedToPersist = true)"


def test_two_tabs_record_into_one_notebook(app, visit):
    page = start_recording(visit(f"{app.url}/record"))
    page.keyboard.type("hhtth")
    tab = second_tab(page)
    expect_flips(tab, "HHTTH")
    tab.keyboard.type("ht" * 10)
    expect(page.get_by_text("25 not yet downloaded")).to_be_visible()
    assert recorded_keys(page) == "HHTTH" + "HT" * 10
    expect(tab.get_by_text("Nothing new to download")).to_be_visible()

    button(page, "Another tosser or coin").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Coin").fill("Quarter")
    tab.keyboard.type("tt")
    expect_flips(page, "HHTTH" + "HT" * 10 + "TT")
    rows = downloaded_rows(page, "Download, then start")
    assert [row["sequence"] for row in rows] == ["hhtth" + "ht" * 10 + "tt"]
    expect(tab.get_by_text("Quarter")).to_be_visible()
    expect_flips(page, "")

    button(tab, "Analyse now").click()
    expect(tab.get_by_text("of 27 tosses").first).to_be_visible()
    page.keyboard.type("hhh")
    expect(tab.get_by_text("of 30 tosses").first).to_be_visible()
    tab.reload()
    expect(tab.get_by_text("of 30 tosses").first).to_be_visible()


def test_a_button_pressed_straight_after_a_key_has_that_key(line, visit):
    page = visit("about:blank")
    page.add_init_script(NOTE_PERSIST)
    page.goto(f"{line.url}/record")
    start_recording(page)
    assert page.evaluate("window.askedToPersist")
    with page.expect_download() as download, line.stalled():
        page.keyboard.type("htx")
        button(page, "Download the file").click()
    assert ",htx," in download.value.path().read_text()
    page.keyboard.type("hh")
    expect(page.get_by_text("2 not yet downloaded")).to_be_visible()
    with line.cut():
        expect_connection(page, connected=False)
    expect(button(page, "Download the file")).to_be_enabled()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_text("Recorded: 4 tosses")).to_be_visible()

    page.get_by_role("link", name="Play").click()
    expect(page.get_by_text("Survive 100 flips")).to_be_visible()
    with line.stalled():
        page.keyboard.type("hht" * 7)
        page.get_by_role("link", name="See what every detector says").click()
    expect(page.locator(".still-tape")).to_have_attribute("aria-label", "HHT" * 7)
    page.reload()
    expect(page.locator(".still-tape")).to_have_attribute("aria-label", "HHT" * 7)


def test_a_hand_off_outlasts_a_refresh_and_back_finds_the_settings(app, visit):
    address = f"{app.url}/simulator?b1=0.2&length=50"
    page = visit(address)
    flips = page.locator(".still-tape").get_attribute("aria-label")
    button(page, "Send to Compare").click()
    expect(page.get_by_text("Sequences measured: 100")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Sequences measured: 100")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(address)
    expect(page.locator(".still-tape")).to_have_attribute("aria-label", flips)


def test_a_recording_of_the_first_release_opens_whole(app, visit):
    """That release could leave a finished sitting's last tosses out of its notebook."""
    notebook = json.loads((TESTS / "audit" / "notebook-v1.json").read_text())
    (first,) = notebook["sittings"]
    notebook["sittings"] += [first | {"id": "b", "entry": "H"}, first | {"id": "c", "entry": ""}]
    texts = {
        "notebook": json.dumps(notebook),
        "entry.record-b": '{"flips":"HTT","unsent":false}',
        "entry.record-c": '{"flips":"TXH","unsent":true}',
    }
    page = visit(f"{app.url}/record", **storage(app.url, texts))
    expect_flips(page, "TXH")
    page.keyboard.type("jk ")
    rows = downloaded_rows(page, "Download the file")
    assert [row["sequence"] for row in rows] == ["hxht", "htt", "txhhtx"]
    # The button that was clicked does not take the space bar.
    page.keyboard.type(" ")
    expect_flips(page, "TXHHTXX")


def test_with_storage_blocked_the_game_plays_and_record_says_what_to_do(app, visit):
    page = visit("about:blank")
    page.add_init_script(BLOCK_STORAGE)
    page.goto(app.url)
    expect_flips(page, "")
    page.keyboard.type("hht")
    expect(page.locator("[data-scored='3']")).to_be_visible()

    page.get_by_role("link", name="Tosses", exact=True).click()
    page.get_by_role("link", name="Record", exact=True).click()
    expect(page.get_by_text("Allow this site to store data")).to_be_visible()
    start_recording(page).keyboard.type("tth")
    expect(page.get_by_text("Not saved")).to_be_visible()
    assert recorded_keys(page) == "TTH"


def test_uploads_and_corrections_outlast_a_refresh_a_cut_and_a_second_tab(line, visit):
    address = f"{line.url}/study?data=upload&view=Evidence"
    page = visit(address)
    page.locator("input[type=file]").set_input_files(TESTS / "samples" / "other-letters.csv")
    button(page, "K is heads, M is tails").click()
    read = "other-letters.csv: 160 tosses kept"
    expect(page.get_by_text(read)).to_be_visible()
    # The words can be drawn a moment before the browser keeps the answer.
    page.wait_for_function("Object.values(localStorage).some((text) => text.includes('--heads K'))")
    page.reload()
    expect(page.get_by_text(read)).to_be_visible()
    with line.cut():
        expect_connection(page, connected=False)
    tab = second_tab(page)
    expect(tab.get_by_text(read)).to_be_visible()
    expect(page.get_by_role("tab", name="Evidence", selected=True)).to_be_enabled()
    assert page.url == address

    stranger = visit(address)
    expect(button(stranger, "Download a template")).to_be_visible()
    assert tab.evaluate(COUNT_FILES) == 1
    button(tab, "Remove this file").click()
    expect(button(page, "Download a template")).to_be_visible()
    assert tab.evaluate(COUNT_FILES) == 0
